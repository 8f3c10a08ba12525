"""Everything that is said about one period."""

import base64
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from .. import clock
from ..evaluation.blocking import Blocking, kept_blocking
from ..metrics.thresholds import Curve
from ..period import Period
from ..progress import Progress, silent
from ..safety.verifying import HEAD_DIGITS
from ..team.agreement import Teamwork, teamwork
from ..workspace import Workspace
from . import algorithm, issuing
from .causes import Causes, causes_of
from .findings import Finding, findings
from .kpis import Kpis, kpis_of
from .sources import Sources, sources_of
from .trends import Trend, trends
from .workload import Workload, workload_of


class ImportNote(NamedTuple):
    number: int
    made: str
    rows: int
    in_period: int
    kind: str


@dataclass(frozen=True)
class Summary:
    organization: str
    logo: bytes | None
    synthetic: bool
    made: str
    head: str
    kpis: Kpis
    previous: Kpis | None
    targets: dict[str, float]
    trends: dict[str, Trend]
    sources: Sources
    causes: Causes
    workload: Workload
    curve: Curve | None
    accepted_rate: float
    blocking: Blocking | None
    teamwork: Teamwork
    restatements: list[issuing.Restatement]
    imports: list[ImportNote]
    findings: list[Finding] = field(default_factory=list)

    @property
    def period(self) -> Period:
        return self.kpis.period


def summarise(workspace: Workspace, period: Period, progress: Progress = silent) -> Summary:
    workspace.catch_up()
    progress("Counting", 0)
    kpis = kpis_of(workspace, period)
    previous = kpis_of(workspace, period.previous, brief=True) if period.previous else None
    progress("Working out the trends", 0.2)
    monthly = trends(workspace, period)
    progress("Comparing the confirmed pairs", 0.5)
    causes = causes_of(workspace, period)
    progress("Adding up the workload", 0.8)
    logo = workspace.settings.get("logo")
    summary = Summary(
        workspace.organization,
        base64.b64decode(logo) if logo else None,
        workspace.access.is_demo,
        clock.time_text(clock.now(), workspace.zone),
        workspace.head[:HEAD_DIGITS],
        kpis,
        previous if previous and (previous.tally.any() or previous.entered_months) else None,
        workspace.settings.get("targets", {}),
        monthly,
        sources_of(workspace, period),
        causes,
        workload_of(workspace, period),
        algorithm.curve_of(workspace, period),
        algorithm.accepted_rate(workspace),
        kept_blocking(workspace, period),
        teamwork(workspace, workspace.state.pairs.within(period)),
        issuing.restatements(workspace),
        _imports(workspace, period),
    )
    return replace(summary, findings=findings(summary))


def _imports(workspace: Workspace, period: Period) -> list[ImportNote]:
    """By number and date only, because a file's name can be a patient's."""
    state = workspace.state
    inside, count = state.pairs.within(period), len(state.imports)
    rows = np.bincount(state.sightings.batch[inside[state.sightings.pair]], minlength=count)
    verdicts = state.decisions.batch[inside[state.decisions.pair]]
    verdicts = np.bincount(verdicts[verdicts >= 0], minlength=count)
    return [
        ImportNote(
            entry.number + 1,
            clock.time_text(entry.event.at, workspace.zone),
            entry.event.body["rows"],
            int(max(rows[entry.number], verdicts[entry.number])),
            entry.kind,
        )
        for entry in workspace.register.live_imports
        if rows[entry.number]
        or verdicts[entry.number]
        or period.first <= (entry.list_day or clock.NEVER) <= period.last
    ]
