"""Which column holds which field."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..bundled import word_lists
from ..model import FIELDS
from ..problems import Problem
from .headings import MARKS, ORDINAL, RETIRED, SIDES, SURVIVING, meaning, unmarked, words

RECORD_FIELDS = tuple(word_lists("headings")["record"])
ROW_FIELDS = tuple(word_lists("headings")["row"])
SCORE_FIELDS = ("probability", "weight", "score")
ALL_FIELDS = (*ROW_FIELDS, *RECORD_FIELDS, *(f"{name}_{side}" for name in RECORD_FIELDS for side in SIDES))
# In a row with two records, only these can speak for both. One SSN for both would look like agreement.
SHARED = ("source", "facility")
# One record can have two of these, so a 1 and a 2 do not make them sides.
_OFTEN_NUMBERED = {"address", "phone", "email"}


_LABELS = FIELDS | {
    "id": "ID",
    "name": "Whole name",
    "group": "Group or set",
    "date": "Date listed",
    "status": "Status (auto-linked?)",
    "weight": "Match weight",
    "closed": "Date merged or closed",
    "decided": "Date decided",
}


def field_label(name: str) -> str:
    side = {"_a": ", first record", "_b": ", second record"}.get(name[-2:], "")
    stem = name[:-2] if side else name
    return _LABELS.get(stem, stem.replace("_", " ").capitalize()) + side


@dataclass
class Layout:
    """`columns` maps fields to headings. `others` holds the unknown headings that come in twos."""

    columns: dict[str, str] = field(default_factory=dict)
    others: dict[str, tuple[str, str]] = field(default_factory=dict)
    repeated_groups: str | None = None

    @property
    def two_sided(self) -> bool:
        both = [name for name in RECORD_FIELDS if all(f"{name}_{side}" in self.columns for side in SIDES)]
        return "id" in both or ("group" not in self.columns and len(set(both) - _OFTEN_NUMBERED) > 0)

    @property
    def retired_side(self) -> str | None:
        """If the ids' headings say which record is to go, as Survivor MRN and Retired MRN do."""
        a, b = (set(words(self.columns.get(f"id_{side}", ""))) for side in SIDES)
        b_goes, a_goes = (bool(kept & SURVIVING or gone & RETIRED) for kept, gone in ((a, b), (b, a)))
        return None if a_goes == b_goes else "a" if a_goes else "b"

    @property
    def offered(self) -> list[str]:
        """The fields that a column of this file could hold."""
        sided = [f"{name}_{side}" for name in RECORD_FIELDS for side in SIDES]
        if self.two_sided:
            return [*sided, *SHARED, *(name for name in ROW_FIELDS if name != "group")]
        return [*RECORD_FIELDS, *ROW_FIELDS, *sided * ("group" not in self.columns)]

    def side(self, side: str) -> dict[str, str]:
        """A record's fields. A column with no side, such as one Facility, speaks for both records."""
        found = {name: self.columns.get(f"{name}_{side}") or self.columns.get(name) for name in RECORD_FIELDS}
        return {name: heading for name, heading in found.items() if heading}

    def unused(self, headings: Iterable[str]) -> list[str]:
        used = {*self.columns.values(), *(heading for two in self.others.values() for heading in two)}
        return [heading for heading in headings if heading not in used]


def best_columns(section: str, headings: Iterable[str]) -> dict[str, str]:
    found = [(meant, heading) for heading in headings if (meant := meaning(section, words(heading)))]
    columns: dict[str, str] = {}
    # Beside an MRN, a column called just ID is likelier a row number.
    for meant, heading in sorted(found, key=lambda entry: (words(entry[1]) == ["id"], entry[0].rank)):
        columns.setdefault(meant.field, heading)
    return columns


def guess_layout(headings: list[str], chosen: Mapping[str, str], file: str) -> Layout:
    """`chosen` holds the user's own choices, which come first; an empty heading leaves a field out."""
    chosen = {_field(name): _heading(heading, headings, file) for name, heading in chosen.items()}
    chosen = _partners(chosen, headings) | chosen
    free = [heading for heading in headings if heading not in chosen.values()]
    layout = _sided_layout(free)
    layout.columns |= best_columns("row", layout.unused(free))
    _choose(layout, chosen)
    if layout.two_sided:
        _follow_the_ids(layout, headings, set(chosen.values()))
        if "group" not in chosen:
            layout.columns.pop("group", None)
        shared = best_columns("record", layout.unused(free))
        # A lone Source beside a pair is as likely to say who raised it, so only a Facility is shared.
        if "facility" in shared and "facility_a" not in layout.columns:
            layout.columns["facility"] = shared["facility"]
        undated = words(layout.columns.get("date", "")) in ([], ["run", "date"], ["report", "date"])
        if "created" in shared and undated and "created_a" not in layout.columns:
            layout.columns["date"] = shared["created"]
    else:
        layout = Layout(best_columns("row", free) | best_columns("record", free))
        if words(layout.columns.get("score", "")) == ["weight"]:  # of a record, it is the patient's
            del layout.columns["score"]
    _choose(layout, chosen)
    _settle_birth_day(layout.columns)
    return layout


def _partners(chosen: dict[str, str], headings: list[str]) -> dict[str, str]:
    """Saying what Soc Sec 1 holds says it of Soc Sec 2 too."""
    free, found = set(headings) - set(chosen.values()), {}
    for _, *two in (twin for marks in ORDINAL for twin in _twins(headings, marks)) if chosen else ():
        for name, heading in chosen.items():
            if heading in two and name[-2:] in ("_a", "_b") and (other := two[heading == two[0]]) in free:
                found[name[:-1] + "ab"[name[-1] == "a"]] = other
    return found


def _direction(a: str, b: str) -> tuple[object, bool]:
    """The marks that tell two headings apart, and whether they are the wrong way round."""
    for marks in MARKS:
        for _, first, _ in _twins([a, b], marks):
            return "ordinal" if marks in ORDINAL else marks, first != a
    return None, False


def _follow_the_ids(layout: Layout, headings: list[str], chosen: set[str]) -> None:
    """Columns marked in another way than the ids belong to them by position: the left one to the left id."""
    if "id_a" not in layout.columns or "id_b" not in layout.columns:
        return
    ids = layout.columns["id_a"], layout.columns["id_b"]
    marks, backwards = _direction(*ids)

    def ordered(a: str, b: str) -> tuple[str, str]:
        if a in chosen or b in chosen:
            return a, b
        if _direction(a, b)[0] == marks:
            return (b, a) if backwards else (a, b)
        alike = (headings.index(a) < headings.index(b)) == (headings.index(ids[0]) < headings.index(ids[1]))
        return (a, b) if alike else (b, a)

    for a, b in ((f"{name}_a", f"{name}_b") for name in RECORD_FIELDS if name != "id"):
        if a in layout.columns and b in layout.columns:
            layout.columns[a], layout.columns[b] = ordered(layout.columns[a], layout.columns[b])
    layout.others = {label: ordered(*two) for label, two in layout.others.items()}


def _choose(layout: Layout, chosen: dict[str, str]) -> None:
    if any(chosen.get(name) for name in SCORE_FIELDS):
        layout.columns = {n: h for n, h in layout.columns.items() if n not in SCORE_FIELDS}
    layout.columns = {name: heading for name, heading in (layout.columns | chosen).items() if heading}


def _field(name: str) -> str:
    field_name = name.strip().lower()
    if field_name not in ALL_FIELDS:
        raise Problem(
            f"There is no field called {name}. A pair has {', '.join(ROW_FIELDS)}. A record has "
            f"{', '.join(RECORD_FIELDS)}; add _a or _b where a row holds two records."
        )
    return field_name


def _heading(wanted: str, headings: list[str], file: str) -> str:
    if not wanted or wanted in headings:
        return wanted
    for heading in headings:
        if words(heading) == words(wanted):
            return heading
    raise Problem(f"{file} has no column called {wanted}. Check its spelling against the file's headings.")


def _twins(headings: list[str], marks: tuple[str, str]) -> list[tuple[list[str], str, str]]:
    """Each two headings that differ only in these marks, with what is left of them."""
    sides: list[dict[str, tuple[list[str], str]]] = [{}, {}]
    for heading in headings:
        for side, mark in zip(sides, marks, strict=True):
            for stem in unmarked(words(heading), mark):
                side.setdefault(str(meaning("record", stem) or "".join(stem)), (stem, heading))
    return [
        (stem, left, sides[1][key][1])
        for key, (stem, left) in sides[0].items()
        if key in sides[1] and sides[1][key][1] != left
    ]


def _sided_layout(headings: list[str]) -> Layout:
    def weight(marks: tuple[str, str]) -> int:
        fields = {meant.field for stem, *_ in _twins(headings, marks) if (meant := meaning("record", stem))}
        return len(fields - _OFTEN_NUMBERED) + 2 * ("id" in fields)

    present = {word for heading in headings for word in words(heading)} | {""}
    possible = sorted((marks for marks in MARKS if present.issuperset(marks)), key=weight, reverse=True)
    layout = Layout()
    for place, marks in enumerate(possible):
        twins = _twins(layout.unused(headings), marks)
        known = [(meant, a, b) for stem, a, b in twins if (meant := meaning("record", stem))]
        for meant, a, b in sorted(known, key=lambda entry: entry[0].rank):
            doubtful = place > 0 and meant.field in _OFTEN_NUMBERED and marks[1].isdigit()
            if f"{meant.field}_a" not in layout.columns and not doubtful and len(layout.unused((a, b))) == 2:
                layout.columns |= {f"{meant.field}_a": a, f"{meant.field}_b": b}
        if place == 0:
            for stem, a, b in twins:
                if len(layout.unused((a, b))) == 2:
                    layout.others.setdefault(_stem_label(a, marks[0], stem), (a, b))
    return layout


def _stem_label(heading: str, mark: str, stem: list[str]) -> str:
    label = re.sub(rf"(?i)[\W_]*{mark}\W*$|^{mark}[\W_]+", "", heading, count=1) if mark else heading
    return label if words(label) == stem else " ".join(stem)


def _settle_birth_day(columns: dict[str, str]) -> None:
    """Birth Day is the day of the month beside a month and a year, and else the whole date."""
    for suffix in ("", "_a", "_b"):
        date, day = f"birth_date{suffix}", f"birth_day{suffix}"
        split = f"birth_month{suffix}" in columns and f"birth_year{suffix}" in columns
        if split and day not in columns and "day" in "".join(words(columns.get(date, ""))):
            columns[day] = columns.pop(date)
        elif not split and day in columns and date not in columns:
            columns[date] = columns.pop(day)
        if date in columns or not (split and day in columns):
            for part in ("day", "month", "year"):
                columns.pop(f"birth_{part}{suffix}", None)
