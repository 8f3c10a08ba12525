"""The order of a queue, and of a table of pairs."""

import numpy as np

from ..arrays import Array, first_with_value, ordered_by, scrambled
from ..compare.index import caution_index
from ..state.tables import Pairs
from ..team import double_review
from ..workspace import Workspace
from . import groups
from .selecting import described_by, ignoring_warnings, in_state
from .selection import Selection

Sort = tuple[str, bool]  # a column, and whether it descends


def queue(workspace: Workspace, selection: Selection) -> Array:
    """The pairs in working order, those that share a record together.

    The order rests on all the pairs described, decided or not, so it is the same after a restart.
    """
    pairs = workspace.state.pairs
    described, wanted = described_by(workspace, selection), in_state(workspace, selection)
    if selection.state == "sample" or not wanted.any():
        rows = np.flatnonzero(described & wanted)
        return rows[_by_preference(pairs, rows, "random")]
    rows = np.flatnonzero(described)
    rows = rows[_by_preference(pairs, rows, selection.order)]
    cluster, place = pairs.cluster[rows], np.flatnonzero(wanted[rows])
    # A sprawling cluster is no one patient, and keeping it together would undo the order asked for.
    together = np.bincount(cluster)[cluster[place]] <= groups.SPRAWLING
    return rows[ordered_by(np.where(together, first_with_value(cluster)[place], place), place)]


def _by_preference(pairs: Pairs, rows: Array, order: str) -> Array:
    """The places of these rows, with those to work on first in front. Equals stay as they came."""
    if order == "age":
        return ordered_by(pairs.day[rows], np.arange(len(rows)))
    key = scrambled(rows) if order == "random" else pairs.score[rows] * (1 if order == "low score" else -1)
    key[np.isnan(key)] = np.inf
    # NumPy's stable sort is several times slower than these two.
    places = np.argsort(key)
    key = key[places]
    return ordered_by(np.cumsum(np.append(False, key[1:] != key[:-1]), dtype=np.int32)[: len(key)], places)


def _sorted(workspace: Workspace, chosen: Array, column: str, descending: bool) -> Array:
    """`column` is one of the pairs' own, or an indexed field with _a or _b."""
    state = workspace.state
    if column == "score":
        return chosen[_by_preference(state.pairs, chosen, "score" if descending else "low score")]
    if column[-2:] in ("_a", "_b"):
        versions = state.records.version[getattr(state.pairs, column[-1])[chosen]]
        key = workspace.details.ranks(column[:-2])[versions]
    else:
        key = getattr(state.pairs, column)[chosen]
    if column == "verdict":
        key = np.where(double_review.concealed(workspace)[chosen], 0, key)
    return ordered_by(-key if descending else key, chosen)


def table_rows(workspace: Workspace, selection: Selection, sort: Sort | None) -> tuple[Array, bool]:
    """The pairs for a table, and whether that is all. The rest would take `check_warnings`."""
    pairs = ignoring_warnings(workspace, selection)
    pairs = _sorted(workspace, pairs, *sort) if sort else pairs
    if not selection.caution:
        return pairs, True
    index = caution_index(workspace)
    known = index.leading(pairs)
    return known[index.cautions[known] & selection.caution > 0], len(known) == len(pairs)
