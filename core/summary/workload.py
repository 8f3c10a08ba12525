"""Pairs in and out, and what is left."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import clock
from ..arrays import Array
from ..model import VERDICTS, Origin
from ..period import BACKLOG_PERIOD, Period
from ..review import merging
from ..state.tables import IN_PROGRAM
from ..team.agreement import pace
from ..workspace import Workspace

WORKED = (Origin.ALGORITHM, Origin.REPORTED)
_AGES = (("Up to 7 days", 7), ("8 to 30 days", 30), ("31 to 90 days", 90), ("Over 90 days", 100_000))


class Age(NamedTuple):
    label: str
    period: Period
    pairs: int


@dataclass(frozen=True)
class Workload:
    came_in: int
    went_out: int
    today: int
    ages: list[Age]
    median_days: float | None
    slowest_tenth_days: float | None
    merges_ready: int
    merges_held: int
    per_hour: float | None

    @property
    def waiting(self) -> int:
        return sum(age.pairs for age in self.ages)

    @property
    def hours(self) -> float | None:
        return self.waiting / self.per_hour if self.per_hour else None


def cleared(workspace: Workspace, period: Period) -> Array:
    """The pairs that got their verdict, or else were closed, during the period."""
    pairs = workspace.state.pairs
    if period.is_backlog:
        return pairs.within(period) & ~pairs.pending()
    start, end = (clock.midnight(day, workspace.zone) for day in (period.first, period.last + 1))
    decided = (pairs.settled >= start) & (pairs.settled < end)
    return np.where(
        pairs.judged(*VERDICTS), decided, (pairs.closed >= period.first) & (pairs.closed <= period.last)
    )


def workload_of(workspace: Workspace, period: Period) -> Workload:
    state, today = workspace.state, clock.today(workspace.zone)
    pairs, decisions = state.pairs, state.decisions
    worked = pairs.of(*WORKED)
    inside, waiting = worked & pairs.within(period), worked & pairs.pending()
    spans, newest = [], today + 36_500
    for label, days in _AGES:
        spans.append((label, Period(today - days, newest)))
        newest = today - days - 1
    spans.append(("Opening backlog", BACKLOG_PERIOD))
    ages = [Age(label, span, int(np.count_nonzero(waiting & pairs.within(span)))) for label, span in spans]

    timed = np.flatnonzero(inside & pairs.judged(*VERDICTS) & (pairs.day != clock.BACKLOG))
    median = slowest = None
    if len(timed):
        offset = clock.midnight(period.first, workspace.zone) - period.first * clock.DAY
        # The spare hour absorbs a change to or from summer time within the period.
        waited = (pairs.settled[timed] - offset + clock.DAY // 24) // clock.DAY - pairs.day[timed]
        median, slowest = np.quantile(waited.clip(min=0), (0.5, 0.9)).tolist()
    work = merging.worklist(workspace)
    return Workload(
        int(inside.sum()),
        int(np.count_nonzero(worked & cleared(workspace, period))),
        today,
        ages,
        median,
        slowest,
        work.count(merging.Status.READY),
        work.count(merging.Status.HELD),
        pace(decisions.seconds[(decisions.batch == IN_PROGRAM) & decisions.live]),
    )
