"""The largest input that an import takes."""

from ..problems import Problem

MOST_BYTES = 4 * 1024**3
MOST_PAIRS = 5_000_000
MOST_ROWS = 10_000_000
MOST_COLUMNS = 500
LARGEST_GROUP = 1_000
MOST_WORKBOOK_BYTES = 2 * 1024**3  # once unzipped


def require_within(count: int, limit: int, file: str, things: str) -> None:
    if count > limit:
        raise Problem(
            f"{file} has {count:,} {things}, and the limit is {limit:,}. Export less, or split the file."
        )
