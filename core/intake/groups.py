"""Files with one row a record, in which a group of records stands for every pair among them."""

import numpy as np
import pyarrow as pa

from ..arrays import Array, encoded, filled, firsts, highest, pairs_within, pc
from ..clock import NEVER
from ..problems import Problem
from .cells import Cells
from .faults import Faults
from .limits import LARGEST_GROUP, MOST_PAIRS, require_within
from .sheet import Sheet
from .values import NO_ORIGIN, no_value


def group_numbers(sheet: Sheet, heading: str, faults: Faults) -> Array:
    """Each row's group, numbered from 0."""
    column = sheet.columns[heading]
    named = filled(column) & ~no_value(column)
    codes, _ = encoded(column)
    if named.all():
        return codes
    times_named = np.bincount(codes[named])
    blank_follows = np.append(~named[1:], False)
    heads = named & blank_follows
    if (times_named > 1).sum() * 2 < max(1, heads.sum()):
        # The group is written on its first row only. A name seen again opens a group of its own,
        # as when numbering restarts; the worst that can do is to miss a pair, not to invent one.
        group = np.cumsum(named & ~np.append(False, named[:-1] & (codes[1:] == codes[:-1])))
        faults.add(group == 0, heading, "the record is in no group; fill the group in, or delete the row")
        return encoded(pa.array(group))[0]
    # Here every member names its group, so a record that names none stands alone.
    return encoded(pa.array(np.where(named, codes, -1 - np.arange(len(codes)))))[0]


def fill_from_first_rows(cells: Cells, group: Array, heading: str, faults: Faults) -> Cells:
    first = firsts(group)[group]
    groups = int(group.max(initial=-1)) + 1
    # In a group of two, a verdict on either row can only be about the one pair.
    two = np.bincount(group)[group] == 2
    speaker = np.where(
        two & (cells.verdict[first] == 0), highest(group, groups, np.arange(len(group)), 0)[group], first
    )
    top = cells.take(first)
    own = np.where(cells.verdict > 0, np.arange(len(group)), speaker)
    decision = cells.take(own)
    split = highest(group, groups, decision.verdict, 0) != -highest(group, groups, -decision.verdict, -9)
    cause = "the rows of this group have different verdicts; give it one, or list its pairs one a row"
    faults.add(split[group], heading, cause)
    return Cells(
        np.where(cells.day == NEVER, top.day, cells.day),
        np.where(cells.origin == NO_ORIGIN, top.origin, cells.origin),
        cells.score,
        np.where(cells.merged == NEVER, top.merged, cells.merged),
        decision.verdict,
        np.maximum(decision.decided, top.decided),
        *(pc.if_else(filled(mine), mine, theirs) for mine, theirs in _remarks(decision, top)),
    )


def _remarks(mine: Cells, theirs: Cells) -> list[tuple[pa.Array, pa.Array]]:
    return [(getattr(mine, name), getattr(theirs, name)) for name in ("reviewer", "reason", "note")]


def pairs_in_groups(sheet: Sheet, group: Array, record: Array, usable: Array) -> tuple[Array, Array]:
    """The rows of each pair. A record that is listed twice in a group counts once."""
    rows = np.flatnonzero(usable)
    rows = rows[firsts(encoded(pa.array(group[rows].astype(np.int64) << 32 | record[rows]))[0])]
    rows = rows[np.argsort(group[rows], kind="stable")]
    sizes = np.bincount(group[rows]).astype(np.int64)
    if sizes.max(initial=0) > LARGEST_GROUP:
        row = sheet.rows[np.argmax(group == sizes.argmax())]
        raise Problem(
            f"{sheet.name}, row {row:,}: this group has {sizes.max():,} records, and the limit is "
            f"{LARGEST_GROUP:,}. Check that the right column is taken for the group, or split the group."
        )
    require_within(int((sizes * (sizes - 1) // 2).sum()), MOST_PAIRS, sheet.name, "pairs")
    left, right = pairs_within(sizes)
    return rows[left], rows[right]


def pair_cells(cells: Cells, group: Array, left: Array, right: Array) -> Cells:
    """A pair exists once both its records are listed, and is as sure as the less sure of them."""
    pair, other = cells.take(left), cells.take(right)
    later = np.maximum(pair.day, other.day)
    pair.day = np.where(later == NEVER, np.minimum(pair.day, other.day), later)
    pair.origin = np.maximum(pair.origin, other.origin)  # auto-linked only if neither row says otherwise
    pair.merged = np.maximum(pair.merged, other.merged)
    two = np.bincount(group)[group[left]] == 2
    pair.merged = np.where(two & (pair.merged == NEVER), other.merged, pair.merged)
    pair.decided = np.maximum(pair.decided, other.decided)
    pair.score = np.fmin(pair.score, other.score)
    pair.score = np.where(np.isnan(pair.score), cells.score[firsts(group)[group[left]]], pair.score)
    return pair
