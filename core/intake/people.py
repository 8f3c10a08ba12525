"""A row's cells become a record's fields."""

import re

import numpy as np
import pyarrow as pa
import xxhash

from ..arrays import (
    Array,
    Table,
    Texts,
    blanks,
    encoded,
    filled,
    in_parallel,
    matches,
    numbers,
    pc,
    texts,
    whole,
)
from ..model import DEMOGRAPHICS, FIELDS
from .dates import DateReader, joined_dates
from .faults import Faults
from .sheet import Sheet
from .values import without_point_zero

Fields = dict[str, Texts]
_SUFFIX = re.compile(r"(?i)(jr|sr|ii|iii|iv)\.?")
_NEWBORN = re.compile(r"(?i)(baby|infant|twin|newborn) ")
_PARTICLE = {"de", "del", "la", "van", "von", "der", "da", "di", "st", "st.", "mc", "bin", "al"}
_HASHED_AT_ONCE = 100_000
_NOT_IDS = {
    r"^\d([.,]\d+e\+?|e\+)\d+$": (
        "a spreadsheet has rounded the id to a form like 1.23E+11, which two patients could share; "
        "export the file again, and keep the id column as text"
    ),
    r"^([#?.-]+|#?n/a|#(ref!|value!|name\?)|(?-i:NULL|null|nan|NaN)|none|unknown)$": (
        "it holds a filler, not an id; fill the id in, or delete the row"
    ),
    r"^\w*\d([,;] ?\w*\d)+$": "it holds several ids, or a number with separators; write one plain id",
}


def read_people(sheet: Sheet, sides: list[dict[str, str]], dates: DateReader, faults: Faults) -> list[Fields]:
    """Each side maps fields to headings."""
    people = [{name: sheet.columns[heading] for name, heading in side.items()} for side in sides]
    for name in ("birth_date", "created"):
        having = [person for person in people if name in person]
        if having:
            heading = next(side[name] for side in sides if name in side)
            plain = dates.plain_dates([person[name] for person in having], heading, name == "birth_date")
            for person, column in zip(having, plain, strict=True):
                person[name] = column
    for side, person in zip(sides, people, strict=True):
        if "birth_day" in person:
            person["birth_date"] = joined_dates(*(person.pop(f"birth_{p}") for p in ("day", "month", "year")))
        if "name" in person and "last_name" not in person:
            person.update(_split_names(person.pop("name")) | person)
        if "id" in person:
            person["id"] = checked_ids(person["id"], side["id"], faults)
    return people


def checked_ids(ids: Texts, heading: str, faults: Faults) -> Texts:
    faults.add(~filled(ids), heading, "there is no id; fill it in, or delete the row")
    odd = np.flatnonzero(~numbers(pc.ascii_is_decimal(ids)))
    odd = odd[matches(ids.take(odd), r"^\D*$|[.,;+#]")]
    for pattern, cause in _NOT_IDS.items():
        faults.add(odd[matches(ids.take(odd), pattern)], heading, cause)
    return without_point_zero(ids)


def split_name(name: str) -> tuple[str, str, str, str]:
    """Last, first, middle and suffix, from LAST, FIRST M or else First M Last."""
    before, comma, after = name.replace("^", ",").partition(",")
    family, given = before.split(), after.replace(",", " ").split()
    suffixes = [word for word in (*family[1:], *given) if _SUFFIX.fullmatch(word)]
    family, given = ([word for word in part if word not in suffixes] for part in (family, given))
    if not comma or not given:
        start = next(
            (at for at, word in enumerate(family) if at and word.lower() in _PARTICLE), len(family) - 1
        )
        family, given = family[start:], family[:start]
    first = len(given) if _NEWBORN.match(" ".join(given)) else 1
    return " ".join(family), " ".join(given[:first]), " ".join(given[first:]), " ".join(suffixes)


def _split_names(names: Texts) -> Fields:
    codes, distinct = encoded(names)
    parts = [split_name(name) for name in distinct.to_pylist()]
    fields = ("last_name", "first_name", "middle_name", "suffix")
    return {name: texts(part[place] for part in parts).take(codes) for place, name in enumerate(fields)}


def other_name(heading: str) -> str:
    """The field name for one of the user's own columns. It never collides with ours."""
    return f"{heading} (other)" if heading in FIELDS or heading in ("id", "source") else heading


def stacked(people: list[Fields]) -> Table:
    """One table with a row a record, each side after the one before."""
    names = dict.fromkeys(("source", "id", *(name for person in people for name in person)))
    rows = max((len(column) for column in people[0].values()), default=0)
    return pa.table(
        {n: pa.chunked_array([p.get(n) or blanks(rows) for p in people], pa.string()) for n in names}
    )


def digests(table: Table, names: list[str]) -> Array:
    """A number for each row's values in these columns, or 0 if it has none.

    Empty cells and the columns' order do not count, so files with different columns can agree.
    """

    def hashed(start: int) -> Array:
        part = table.slice(start, _HASHED_AT_ONCE)
        theirs = [
            pc.if_else(filled(part[name]), pc.binary_join_element_wise(f"\x1e{name}=", part[name], ""), "")
            for name in sorted(set(names) - DEMOGRAPHICS.keys())
        ]
        rows = pc.binary_join_element_wise(*theirs, "") if theirs else blanks(part.num_rows)
        if len(theirs) < len(names):
            ours = (part[name] if name in names else "" for name in DEMOGRAPHICS)
            rows = pc.ascii_rtrim(pc.binary_join_element_wise(rows, *ours, "\x1f"), "\x1f")
        codes, rows = (
            encoded(rows) if len(names) < 4 else (slice(None), whole(rows))
        )  # few columns repeat a lot
        rows = rows.view(pa.binary())
        found = np.fromiter(map(xxhash.xxh3_64_intdigest, numbers(rows)), np.uint64, len(rows))
        return np.where(filled(rows), found, 0)[codes]

    if not names or not table.num_rows:
        return np.zeros(table.num_rows, np.uint64)
    return np.concatenate(in_parallel(hashed, range(0, table.num_rows, _HASHED_AT_ONCE)))


def invented_ids(table: Table, company: Array) -> Texts:
    """Ids for a file that has none, the same at each import. Equal records in one company are numbered."""
    digest = digests(table, [n for n in table.column_names if n in (*FIELDS, "source")])
    order = np.lexsort((digest, company))
    repeat = np.zeros(len(order), bool)
    repeat[1:] = (np.diff(digest[order]) == 0) & (np.diff(company[order]) == 0)
    places = np.arange(len(order))
    nth = np.empty_like(places)
    nth[order] = places - np.maximum.accumulate(np.where(repeat, 0, places))
    return texts(f"row-{d:016x}" + (f"-{n + 1}" if n else "") for d, n in zip(digest, nth, strict=True))
