"""A sheet in any layout becomes a list of pairs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..arrays import Array, Table, Texts, encoded, filled, firsts, pc, positions, whole
from ..model import Origin, Scale
from ..problems import Problem, UnknownColumns
from . import groups
from .cells import Cells, read_cells, read_scores, refine
from .dates import DateReader
from .faults import Faults
from .headings import SIDES, meaning, words
from .layout import RECORD_FIELDS, SHARED, Layout, best_columns, guess_layout
from .limits import MOST_PAIRS, require_within
from .people import digests, invented_ids, other_name, read_people, stacked
from .sheet import Sheet
from .values import NO_ORIGIN


@dataclass
class PairList:
    people: Table  # source, id and fields
    left: Array  # each pair's two rows of `people`
    right: Array
    place: Array  # each pair's row of the sheet
    cells: Cells
    scale: Scale
    others: dict[str, Texts]  # the columns that belong to neither record

    def only(self, keep: Array) -> "PairList":
        if keep.all():
            return self
        rows = np.flatnonzero(keep)
        others = {name: column.take(rows) for name, column in self.others.items()}
        sides = self.left[rows], self.right[rows], self.place[rows]
        return PairList(self.people, *sides, self.cells.take(rows), self.scale, others)


def layout_of(sheet: Sheet, chosen: Mapping[str, str]) -> Layout:
    layout = guess_layout(list(sheet.columns), chosen, sheet.name)
    refine(layout.columns, sheet, set(chosen))
    return layout


def read_pairs(
    sheet: Sheet, layout: Layout, origin: Origin, scale: Scale | None, dates: DateReader, faults: Faults
) -> PairList:
    ids = [name for name in ("id_a", "id_b") if name in layout.columns]
    if len(ids) == 1 or not (layout.two_sided or "group" in layout.columns):
        raise UnknownColumns(
            f"{sheet.name} does not show which records form a "
            "pair. It needs two id columns, such as MRN 1 and "
            "MRN 2, or an id and a group column. If it has them under other headings, say which they are."
        )
    score, scale = read_scores(sheet, layout.columns, scale, faults)
    cells = read_cells(sheet, layout.columns, score, origin, dates, faults)
    read = _side_by_side if layout.two_sided else _grouped
    pairs = read(sheet, layout, cells, scale, dates, faults)
    pairs.cells.origin[pairs.cells.origin == NO_ORIGIN] = origin
    return pairs


def _side_by_side(
    sheet: Sheet, layout: Layout, cells: Cells, scale: Scale, dates: DateReader, faults: Faults
) -> PairList:
    require_within(len(sheet), MOST_PAIRS, sheet.name, "pairs")
    for name, heading in layout.columns.items():
        if name in RECORD_FIELDS and name not in SHARED:
            raise UnknownColumns(
                f"{sheet.name} has two records a row, and column {heading} can belong to only one of them. "
                f"Say which: {name}_a for the first, or {name}_b for the second."
            )
    for heading in layout.unused(sheet.columns):
        *stem, mark = words(heading) or [""]
        meant = meaning("record", [word for word in stem if word != "repeat"])
        if mark in ("3", "c") and meant and meant.field == "id" and filled(sheet.columns[heading]).any():
            raise Problem(
                f"{sheet.name} has a third record on some rows, in {heading}. "
                "Export it with one row a pair, or one row a record."
            )
    sides = [
        layout.side(side) | {other_name(label): two[place] for label, two in layout.others.items()}
        for place, side in enumerate(SIDES)
    ]
    people = stacked(read_people(sheet, sides, dates, faults))
    rows = np.arange(len(sheet))
    if "id" not in sides[0]:
        people = _with(people, "id", invented_ids(people, np.tile(rows, 2)))
    others = {heading: sheet.columns[heading] for heading in layout.unused(sheet.columns)}
    if "status" in layout.columns and layout.columns["status"] != layout.columns.get("verdict"):
        others[layout.columns["status"]] = sheet.columns[layout.columns["status"]]
    return PairList(people, rows, rows + len(sheet), rows, cells, scale, others)


def _grouped(
    sheet: Sheet, layout: Layout, cells: Cells, scale: Scale, dates: DateReader, faults: Faults
) -> PairList:
    heading = layout.columns["group"]
    group = groups.group_numbers(sheet, layout.columns, layout.repeated_groups, faults)
    people = _people(sheet, layout, dates, faults)
    if "id" not in layout.columns:
        people = _with(people, "id", invented_ids(people, group))
    cells = groups.fill_from_first_rows(cells, group, layout.columns.get("verdict", ""), faults)
    # With the facility, since one id under two facilities may turn out to be two records.
    record, _ = encoded(_key(people, [n for n in ("source", "facility", "id") if n in people.column_names]))
    left, right = groups.pairs_in_groups(sheet, group, record, ~faults.bad)
    others = {heading: sheet.columns[heading].take(firsts(group)[group[left]])}
    return PairList(people, left, right, right, groups.pair_cells(cells, group, left, right), scale, others)


def _people(sheet: Sheet, layout: Layout, dates: DateReader, faults: Faults) -> Table:
    fields = layout.side("") | {other_name(heading): heading for heading in layout.unused(sheet.columns)}
    if not fields:
        raise Problem(f"{sheet.name} has no column that describes a record. It needs at least an id.")
    return stacked(read_people(sheet, [fields], dates, faults))


def read_records(sheet: Sheet, dates: DateReader, id_heading: str = "") -> Table:
    """A file with one row a record. Of several id columns it takes the one named like `id_heading`."""
    columns = best_columns("record", sheet.columns)
    ids = [heading for heading in sheet.columns if "id" in best_columns("record", [heading])]
    if alike := [heading for heading in ids if set(words(heading)) <= set(words(id_heading))]:
        columns["id"] = max(alike, key=len)
    layout = guess_layout(list(columns.values()), {}, sheet.name)
    if "id" not in layout.columns:
        raise Problem(f"{sheet.name} has no id column. Head it ID, MRN or Medical Record Number.")
    faults = Faults(sheet)
    people = _people(sheet, layout, dates, faults)
    faults.refuse()
    return people


def with_records(people: Table, records: Table, sheet: Sheet, per_facility: bool) -> tuple[Table, int]:
    """Fills in what `people` lacks from a records file. Also says how many records that file lacks."""

    def in_both(name: str) -> bool:
        return all(name in table.column_names and filled(table[name]).all() for table in (people, records))

    names = ["source", "id"] if in_both("source") else ["id"]
    if in_both("facility") and (per_facility or len(pc.unique(_key(records, names))) < records.num_rows):
        names.append("facility")
    known = _key(records, names)
    codes, distinct = encoded(known)
    if len(distinct) < len(codes):
        digest = digests(records, records.column_names)
        first = firsts(codes)[codes]
        if len(differing := np.flatnonzero(digest != digest[first])):
            rows = sheet.rows[first[differing[0]]], sheet.rows[differing[0]]
            raise Problem(
                f"{sheet.name}, rows {rows[0]:,} and {rows[1]:,}: one id has two different records. "
                "Keep one of them, or give both files a source or facility column."
            )
    wanted = _key(people, names)
    found = positions(wanted, known)
    if len(found) and (found < 0).all():
        raise Problem(
            f"{sheet.name} holds none of the pairs' ids. Check that it is the right file, "
            "and that neither file has lost its ids' leading zeros."
        )
    places = pa.array(found, mask=found < 0)
    for name in records.column_names:
        if name not in ("source", "id"):
            added = records[name].take(places).fill_null("")
            own = people[name] if name in people.column_names else added
            people = _with(people, name, pc.if_else(pc.equal(own, ""), added, own))
    return people, len(pc.unique(wanted.filter(found < 0)))


def _key(table: Table, names: list[str]) -> Texts:
    parts = (pc.utf8_lower(table[name]) if name != "id" else table[name] for name in names)
    return whole(pc.binary_join_element_wise(*parts, "\x1f"))


def _with(table: Table, name: str, column: Texts) -> Table:
    if name in table.column_names:
        return table.set_column(table.column_names.index(name), name, column)
    return table.append_column(name, column)
