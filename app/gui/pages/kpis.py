"""The KPIs, and the dashboard behind the report."""

from typing import Any

from PySide6.QtWidgets import QTabBar

from ....core.clock import time_text
from ....core.files import replacing
from ....core.metrics.catalog import FACTS
from ....core.period import Period
from ....core.store.events import Event
from ....core.summary import issuing
from ....core.summary.kpis import kpis_of
from ....reports.document import SECTIONS, Cell, Grid, Text
from ....reports.sections.indicators import kpi_grid, restatement_blocks
from ... import jobs
from .. import actions, widgets
from ..blocks import BlockView, ink
from ..desk import Desk
from ..filters import PeriodBox
from ..widgets import button, guarded
from .page import Page

TABS = {
    "kpis": "KPIs",
    "summary": "Summary",
    "trends": "Trends",
    "sources": "Where",
    "causes": "Why",
    "workload": "Workload",
    "quality": "Quality",
    "methods": "Methods",
    "issued": "Issued reports",
}
_NEEDS = {"EDAR": "EDS", "EDDR": "EDS", "DUPLICATE_RECORD_RATE": "EDS", "DCR": "TRP", "CONFIRMED_DCR": "TRP"}


class KpisPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.period, self.tabs, self.view = PeriodBox(), QTabBar(), BlockView(self._follow_link)
        self._showing: object = None
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        for title in TABS.values():
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(guarded(self, self.refresh))
        self.period.picked.connect(guarded(self, self._pick))
        self.export = button("Export PDF…", lambda: actions.export_report(self, desk), "primary")
        self.lay_out("KPIs", "", [self.period, self.export], self.tabs, self.view)
        self.setFocusProxy(self.tabs)

    def _pick(self) -> None:
        self.desk.period = self.period.value
        self.refresh()

    def present(self, subject: Any) -> None:
        self.tabs.setCurrentIndex(list(TABS).index(subject))

    def refresh(self) -> None:
        period, key = self.desk.period, list(TABS)[self.tabs.currentIndex()]
        if not self.period.view().isVisible():
            self.period.fill(self.desk.workspace, period)
        self.desk.runner.drop(self)
        if key not in SECTIONS:
            self._show_section(self._kpis(period) if key == "kpis" else self._issued())
        else:
            if self._showing != (period, key):
                self.view.show_blocks([Text("Working it out…", "note")])
            self.desk.run(
                jobs.dashboard,
                period,
                key,
                ink(),
                topic=self,
                done=self._show_section,
            )
        self._showing = period, key

    def _show_section(self, blocks: list[Any]) -> None:
        self.view.show_blocks(blocks)
        if not self.desk.runner.visible:  # the other tabs are drawn while this one is read
            keys = [key for key in TABS if key in SECTIONS]
            self.desk.run(
                jobs.prepare_dashboard,
                self.desk.period,
                keys,
                ink(),
                topic=self,
                gives_way=True,
                failed=lambda _: None,
            )

    def _kpis(self, period: Period) -> list[Any]:
        workspace = self.desk.workspace
        kpis = kpis_of(workspace, period)

        def offer_fact(name: str, cells: list[Cell]) -> list[Cell]:
            fact = _NEEDS.get(name)
            if fact in FACTS and kpis.counts[fact] is None:
                cells[3] = Cell(
                    "Enter records" if fact == "EDS" else "Enter registrations", link=(period, fact)
                )
            return cells

        notes = [Text(note, "notice") for note in kpis.notes()]
        changed = restatement_blocks(issuing.restatements(workspace, period))
        return [
            *notes,
            *changed,
            *kpi_grid(kpis, offer_fact),
            Text("Choose any blue number to see the pairs behind it.", "note"),
        ]

    def _issued(self) -> list[Any]:
        workspace = self.desk.workspace
        rows: list[list[Cell | str]] = [
            [
                Period.parse(e.body["period"]).label,
                time_text(e.at, workspace.zone),
                workspace.register.person(e.actor),
                e.body["head"],
                Cell("Save a copy", link=e),
            ]
            for e in reversed(issuing.issued_reports(workspace))
        ]
        if not rows:
            return [
                Text(
                    "No report has been issued. Choose Export PDF, "
                    "and tick “Issue” to keep a report of record.",
                    "note",
                )
            ]
        return [
            Grid(("Period", "Issued", "By", "Audit code", ""), rows, (22, 18, 16, 30, 14)),
            *restatement_blocks(issuing.restatements(workspace)),
        ]

    def _follow_link(self, target: Any) -> None:
        if isinstance(target, tuple):
            self.desk.go("Monthly totals", target)
        elif isinstance(target, Event):
            if path := widgets.ask_save(
                self,
                "Save the issued report",
                f"Patient matching {target.body['period']}.pdf",
                widgets.PDF_FILES,
            ):
                with replacing(path) as draft:
                    draft.write_bytes(issuing.issued_pdf(self.desk.workspace, target))
                self.desk.said.emit(f"Saved {path.name}.")
        else:
            self.open_pairs(target)
