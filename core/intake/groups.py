"""Files with one row a record, in which a group of records stands for every pair among them."""

import numpy as np
import pyarrow as pa

from ..arrays import Array, encoded, filled, firsts, highest, numbers, pairs_within, pc
from ..clock import NEVER
from ..problems import Problem, Question
from .cells import Cells
from .faults import Faults
from .limits import LARGEST_GROUP, MOST_PAIRS, require_within
from .sheet import Sheet
from .values import NO_ORIGIN, no_value

REPEATED = {"separate": "The numbering starts again: they are separate groups", "same": "They are one group"}


def group_numbers(sheet: Sheet, columns: dict[str, str], repeated: str | None, faults: Faults) -> Array:
    """Each row's group, numbered from 0. `repeated` answers whether a name used again is the same group."""
    heading = columns["group"]
    column = sheet.columns[heading]
    blank = ~filled(column)
    named = ~no_value(column) & ~numbers(pc.equal(column, "-1"))
    codes, _ = encoded(column)
    alone = -1 - np.arange(len(codes))
    starts = np.append(True, codes[1:] != codes[:-1])[: len(codes)]
    lone = named & starts & np.append(starts[1:], True)  # a name on one row of its own
    heads = lone & np.append(blank[1:], False)
    once = np.bincount(codes)[codes] == 1
    if (heads & once).any() or (heads.any() and (heads == lone).all() and not blank[0]):
        # The group is written on its first row only, and each name opens a new one.
        run = np.cumsum(starts & ~blank)
        under_a_head = np.isin(run, run[heads])
        cause = "it is not clear which group this record is in; write the group on every row"
        faults.add(blank & ~under_a_head, heading, cause)
        return encoded(pa.array(np.where(named | (blank & under_a_head), run, alone)))[0]

    # Every member names its group, so a record that names none stands alone.
    if "date" in columns:
        days = encoded(sheet.columns[columns["date"]])[0]
        starts |= np.append(True, days[1:] != days[:-1])[: len(codes)] & filled(
            sheet.columns[columns["date"]]
        )
    run = np.cumsum(starts)
    if (np.bincount(run)[run[named]] > 1).all() and np.bincount(codes[named & starts]).max(initial=0) > 1:
        if repeated is None:
            text = (
                f"In {sheet.name}, column {heading}, a number is used again "
                "further down or on another date. What does that mean?"
            )
            raise Question(text, "repeated-groups", REPEATED)
        codes = run if repeated == "separate" else codes
    return encoded(pa.array(np.where(named, codes, alone)))[0]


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
    # The surviving record's row may have no merge date.
    all_retired = np.bincount(group, cells.merged == NEVER)[group[left]] <= 1
    last = np.maximum(pair.merged, other.merged)
    pair.merged = np.where(all_retired & (last == NEVER), np.minimum(pair.merged, other.merged), last)
    pair.decided = np.maximum(pair.decided, other.decided)
    pair.score = np.fmin(pair.score, other.score)
    pair.score = np.where(np.isnan(pair.score), cells.score[firsts(group)[group[left]]], pair.score)
    return pair
