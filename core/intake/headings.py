"""What a heading means, and which of a pair's two records it is about."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from ..bundled import word_lists

SIDES = ("a", "b")
# Ways of marking the two sides. In these, the first mark always means the first record.
ORDINAL = (
    ("a", "b"),
    ("l", "r"),
    ("left", "right"),
    ("1", "2"),
    ("x", "y"),
    ("one", "two"),
    ("first", "second"),
)
_KEPT = ("primary", "original", "master", "existing", "survivor", "surviving", "target", "keep", "to")
_DROPPED = ("duplicate", "dup", "secondary", "new", "candidate", "retired", "source", "merge", "from")
# Of those, the marks that name the outcome of a merge, and do not only say which record came first.
SURVIVING, RETIRED = {"survivor", "surviving", "keep"}, {"retired"}
# "" is a heading with no mark, as in MRN and Duplicate MRN. A heading's second use is marked "repeat".
_BESIDE_UNMARKED = (
    "repeat",
    "2",
    "1",
    "b",
    "duplicate",
    "dup",
    "candidate",
    "match",
    "matched",
    "other",
    "original",
)
MARKS = (
    *ORDINAL,
    *product(_KEPT, _DROPPED),
    ("old", "new"),
    ("source", "candidate"),
    *product([""], _BESIDE_UNMARKED),
)
_FILLER = {"patient", "pat", "pt", "record", "rec", "person", "potential", "possible", "s"}
_SHORT = {"no": "number", "nbr": "number", "num": "number", "dt": "date", "dttm": "date"}


class Meaning(NamedTuple):
    field: str
    rank: int  # lower is a better heading for the field


def words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=MRN|DOB|SSN)(?=[AB]$)", " ", heading)
    found = re.findall(r"[^\W\d_]+|\d+", spaced.replace("#", " number ").replace("%", " percent ").lower())
    return [_SHORT.get(word) or word for word in found]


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
def record_fields(heading: str) -> frozenset[str]:
    """What the heading could mean, with or without a side's mark."""
    parts = words(heading[:80])
    marks = {mark for two in MARKS for mark in two}.intersection(parts) | {""}
    stems = (stem for mark in marks for stem in unmarked(parts, mark))
    return frozenset(meant.field for stem in stems if (meant := meaning("record", stem)))


def heading_weight(heading: str) -> int:
    """How sure a sign of the heading row this cell is."""
    if fields := record_fields(heading):
        return 2 if "id" in fields else 1
    return int(any(meaning(section, words(heading[:80])) for section in ("row", "other")))


def names_a_patient(heading: str) -> bool:
    return any(field.endswith("name") for field in record_fields(heading))
