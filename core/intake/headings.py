"""What a heading means, and which of a pair's two records it is about."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..bundled import word_lists

SIDES = ("a", "b")
# Ways of marking the two sides. "" is a heading with no mark, as in MRN and Duplicate MRN.
MARKS = (
    ("a", "b"),
    ("l", "r"),
    ("left", "right"),
    ("1", "2"),
    ("x", "y"),
    ("one", "two"),
    *((first, second) for first in ("primary", "original", "master", "existing", "survivor", "surviving", "target")
      for second in ("duplicate", "dup", "secondary", "new", "candidate", "retired", "source")),
    ("old", "new"),
    ("source", "candidate"),
    *(("", second) for second in ("2", "1", "b", "duplicate", "dup", "candidate", "match", "matched", "other")),
)  # fmt: skip
_FILLER = {"patient", "pat", "pt", "record", "rec", "person", "potential", "possible", "s"}
_NUMBER = {"no", "nbr", "num"}


class Meaning(NamedTuple):
    field: str
    rank: int  # lower is a better heading for the field


def words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=MRN|DOB|SSN)(?=[AB]$)", " ", heading)
    found = re.findall(r"[^\W\d_]+|\d+", spaced.replace("#", " number ").replace("%", " percent ").lower())
    return ["number" if word in _NUMBER else word for word in found]


@cache
def _meanings(section: str) -> dict[str, Meaning]:
    table: dict[str, Meaning] = {}
    for field, headings in word_lists("headings")[section].items():
        for rank, heading in enumerate(headings):
            table.setdefault(heading.replace(" ", ""), Meaning(field, rank))
    return table


def meaning(section: str, parts: list[str]) -> Meaning | None:
    table = _meanings(section)
    if found := table.get("".join(parts)):
        return found
    if section != "record" or not parts:
        return None
    # "Patient A" alone heads a name, and "Record 1" an id.
    bare = "".join(part for part in parts if part not in _FILLER)
    return table.get(bare) if bare else Meaning("id", len(table)) if parts[0].startswith("rec") else None


def unmarked(parts: list[str], mark: str) -> Iterator[list[str]]:
    """The heading without the mark, for each place where a mark may stand."""
    if not mark:
        yield parts
        return
    lead = next((place for place, part in enumerate(parts) if part not in _FILLER), 0)
    for place in dict.fromkeys((len(parts) - 1, lead)):
        if len(parts) > 1 and parts[place] == mark:
            yield parts[:place] + parts[place + 1 :]


@lru_cache(4096)
def recognised(heading: str) -> bool:
    parts = words(heading[:80])
    marks = {mark for two in MARKS for mark in two}.intersection(parts) | {""}
    stems = (stem for mark in marks for stem in unmarked(parts, mark))
    return any(meaning("record", stem) for stem in stems) or any(meaning(s, parts) for s in ("row", "other"))
