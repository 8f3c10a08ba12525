"""The two counts that are of records, not pairs."""

import numpy as np

from ..arrays import Array
from ..clock import midnight
from ..model import Origin, Verdict
from ..period import Period
from ..workspace import Workspace


def standing_pairs(workspace: Workspace, period: Period) -> Array:
    """Possible duplicates as they stood in the period's last month, before its validation."""
    pairs = workspace.state.pairs
    standing = (pairs.day <= period.last) & (pairs.of(Origin.ALGORITHM) | pairs.confirmed())
    if period.is_backlog:
        return standing
    start = Period.month_of(period.last).first
    dismissed = pairs.judged(Verdict.FALSE) & (pairs.settled < midnight(start, workspace.zone))
    return standing & (pairs.closed >= start) & ~dismissed


def standing_surplus(workspace: Workspace, standing: Array) -> int:
    return workspace.state.surplus("standing", standing)


def records_in(workspace: Workspace, chosen: Array) -> int:
    state = workspace.state
    rows = np.flatnonzero(chosen)
    present = np.zeros(len(state.records), bool)
    present[state.pairs.a[rows]] = present[state.pairs.b[rows]] = True
    return int(np.count_nonzero(present))


def confirmed_duplicate_records(workspace: Workspace, period: Period) -> int:
    state = workspace.state
    true = state.pairs.confirmed()
    by_end = state.surplus("confirmed by the end", true & (state.pairs.day <= period.last))
    return by_end - state.surplus("confirmed before", true & (state.pairs.day < period.first))
