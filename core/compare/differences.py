"""Two records, field by field, as plain data."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..model import DEMOGRAPHICS, FIELDS, REGISTRATION, Record
from .levels import Level, level_of, marks
from .lists import Lists

Fields = Mapping[str, str]
_SSN_HEADING = re.compile(r"(?i)ssn|social.?sec|soc.?sec")
_ALIGNED = (Level.TYPO, Level.TRANSPOSED, Level.SOUNDS_ALIKE, Level.PART, Level.DAY_MONTH_SWAPPED)
_CLOSE = (Level.SAME, Level.FORMATTING, Level.TYPO, Level.NICKNAME)


class Difference(NamedTuple):
    field: str
    label: str
    a: str
    b: str
    level: Level
    marks_a: frozenset[int]
    marks_b: frozenset[int]

    @property
    def is_evidence(self) -> bool:
        """Where and when two records were made says nothing of whose they are."""
        return self.field not in REGISTRATION


def name_levels(a: Fields, b: Fields, lists: Lists) -> dict[str, Level]:
    """Names are judged together, since they can be swapped or be a stand-in such as John Doe."""

    def level(mine: str, theirs: str) -> Level:
        return level_of(mine, a.get(mine, ""), b.get(theirs, ""), lists)

    levels = {name: level(name, name) for name in ("first_name", "middle_name", "last_name")}
    if any(lists.unidentified(side.get("first_name", ""), side.get("last_name", "")) for side in (a, b)):
        return levels | {
            n: Level.PLACEHOLDER for n in ("first_name", "last_name") if levels[n] > Level.MISSING
        }
    for other in ("last_name", "middle_name"):
        apart = levels["first_name"] > Level.TYPO and levels[other] > Level.TYPO
        if apart and level("first_name", other) in _CLOSE and level(other, "first_name") in _CLOSE:
            return levels | dict.fromkeys(("first_name", other), Level.NAMES_SWAPPED)
    return levels


def levels_of(
    a: Fields, b: Fields, lists: Lists, fields: Sequence[str] = tuple(DEMOGRAPHICS)
) -> dict[str, Level]:
    names = name_levels(a, b, lists)
    return {f: names[f] if f in names else level_of(f, a.get(f, ""), b.get(f, ""), lists) for f in fields}


def is_ssn(field: str) -> bool:
    return bool(_SSN_HEADING.search(field))


def masked(ssn: str) -> str:
    """All digits but the last four are hidden, and each stays in its place."""
    return re.sub(r"\d(?=(?:\D*\d){4})", "•", ssn)


def compare(
    a: Record, b: Record, lists: Lists, order: Sequence[str] = (), reveal: bool = False
) -> list[Difference]:
    """Every field of `order`, so that rows keep their places, and then any other that has a value."""
    present = a.fields | b.fields
    fields = list(dict.fromkeys((*order, *(name for name in FIELDS if name in present), *present)))
    rows = []
    for field, level in levels_of(a.fields, b.fields, lists, fields).items():
        x, y = a.fields.get(field, ""), b.fields.get(field, "")
        marked = marks(x, y) if level in _ALIGNED else (frozenset(), frozenset())
        if is_ssn(field) and not reveal:
            x, y = masked(x), masked(y)
        rows.append(Difference(field, FIELDS.get(field) or _label(field), x, y, level, *marked))
    return rows


def _label(heading: str) -> str:
    words = heading.replace("_", " ")
    return words.capitalize() if words.islower() or (words.isupper() and len(words) > 4) else words
