"""Issued reports, and how their figures have moved since."""

import uuid
from typing import Any, NamedTuple

from ..metrics.catalog import KPIS
from ..period import Period
from ..store.events import Event, Kind
from ..team.roles import require_supervisor
from ..workspace import Workspace
from .kpis import Kpis, kpis_of


class Restatement(NamedTuple):
    period: Period
    metric: str
    was: float | None
    now: float | None


def issued_reports(workspace: Workspace) -> list[Event]:
    return workspace.register.events[Kind.ISSUE]


def restatements(workspace: Workspace, only: Period | None = None) -> list[Restatement]:
    """Each KPI that is no longer what the committee was last told."""
    told: dict[Period, dict[str, Any]] = {}
    for event in issued_reports(workspace):
        for period, metric, value in event.body["restated"]:
            told[Period.parse(period)][metric] = value
        figures = event.body["figures"]["kpis"]
        told[Period.parse(event.body["period"])] = {name: figures[name]["value"] for name in KPIS}
    return [
        Restatement(period, name, was, now[name].value)
        for period, values in sorted(told.items())
        if only in (None, period)
        for now in [kpis_of(workspace, period, brief=True).kpis]
        for name, was in values.items()
        if was != now[name].value
    ]


def issue(workspace: Workspace, kpis: Kpis, restated: list[Restatement], pdf: bytes, head: str) -> None:
    require_supervisor(workspace, "issue a report")
    batch = uuid.uuid4().hex
    body = {"period": kpis.period.text, "figures": kpis.as_json(), "head": head, "batch": batch}
    body["digest"] = workspace.store.write_batch(batch, [("pdf", 0, pdf)])
    workspace.record(Kind.ISSUE, body | {"restated": [[r.period.text, r.metric, r.now] for r in restated]})


def issued_pdf(workspace: Workspace, event: Event) -> bytes:
    return workspace.store.piece(event.body["batch"], "pdf", 0)
