"""The numbers that only the site knows, by month."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from ....core import clock, facts
from ....core.facts import import_facts
from ....core.metrics.catalog import COUNTS, ENTERED_COUNTS, FACTS
from ....core.model import UNITS
from ....core.period import Period
from ....core.problems import Problem
from ....core.summary.places import values_of
from ....core.wording import counted
from .. import actions, widgets
from ..desk import Desk
from ..widgets import Choice, Part, button, guarded, label, row
from .page import Page

MONTHS = 36
MOST_UNITS = 200


class FactsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        views = [
            ("facts", "Database size and registrations"),
            ("counts", "Counts for months before MatchDesk"),
        ]
        self.which = Choice("What to enter", [*views, *((by, f"Registrations by {by}") for by in UNITS)])
        self.which.setMinimumContentsLength(28)
        self.which.activated.connect(guarded(self, self.refresh))
        self.about, self.table = label(), QTableWidget()
        self.table.setAccessibleName("Totals by month")
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setMinimumSectionSize(130)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        self.table.itemChanged.connect(guarded(self, self._save, 1))
        for key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            QShortcut(key, self.table, self._clear_cell, context=Qt.ShortcutContext.WidgetShortcut)
        self._extra: list[Period] = []
        self._wanted: tuple[Period, str] | None = None
        buttons: list[Part] = [
            button("Save a template…", lambda: actions.save_template(self, desk, "facts")),
            button("Import a table…", self._import),
        ]
        self.lay_out(
            "Monthly totals",
            "Type a number and press Enter. Each is saved at once.",
            buttons,
            row(self.which, None),
            self.about,
            self.table,
        )
        self.setFocusProxy(self.table)

    def present(self, subject: Any) -> None:
        period, fact = subject
        self.which.choose("facts")
        known = self.desk.workspace.register.facts
        needed = period.months if fact == "TRP" else period.months[-1:]
        month = next((m for m in needed if fact not in known.get(m, {})), period)
        self._extra.append(month)
        self._wanted = month, fact

    def _columns(self) -> dict[str, str]:
        which = self.which.value
        if which == "facts":
            self.about.setText("\n".join(f"{name}: {text}" for name, text in FACTS.items()))
            return {name: f"{COUNTS[name]} ({name})" for name in FACTS}
        if which == "counts":
            meanings = "; ".join(
                f"{name}: {COUNTS[name].lower().replace('empi', 'EMPI')}" for name in ENTERED_COUNTS
            )
            self.about.setText(
                "For months with no imported pairs, so that your first report "
                f"has a trend. A month is saved once it has all six. {meanings}."
            )
            return {name: name for name in ENTERED_COUNTS}
        units = sorted(filter(None, values_of(self.desk.workspace, which)[1]))[:MOST_UNITS]
        self.about.setText(
            f"With these, the report gives each {which} a rate and not just a count."
            if units
            else f"No imported record has a {which}."
        )
        return {facts.registrations_key(which, unit): unit for unit in units}

    def refresh(self) -> None:
        if self.table.state() == QTableWidget.State.EditingState:
            return
        workspace = self.desk.workspace
        known, span = workspace.register.facts, facts.whole_span(workspace)
        recent = Period.month_of(clock.today(workspace.zone)).trailing_months(MONTHS)
        self._periods = sorted({*recent, *span.months, *known, *self._extra}, reverse=True)
        self._names, place = self._columns(), (self.table.currentRow(), self.table.currentColumn())
        self.table.blockSignals(True)
        self.table.setRowCount(len(self._periods))
        self.table.setColumnCount(len(self._names))
        self.table.setHorizontalHeaderLabels(list(self._names.values()))
        self.table.setVerticalHeaderLabels([period.label for period in self._periods])
        for down, period in enumerate(self._periods):
            closed = self.which.value == "counts" and facts.has_pairs(workspace, period)
            for across, name in enumerate(self._names):
                value = known.get(period, {}).get(name)
                item = QTableWidgetItem("from pairs" if closed else "" if value is None else f"{value:,}")
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                if closed:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                self.table.setItem(down, across, item)
        self.table.blockSignals(False)
        if self._wanted:
            place, self._wanted = (
                (self._periods.index(self._wanted[0]), list(self._names).index(self._wanted[1])),
                None,
            )
        self.table.setCurrentCell(*(place if min(place) >= 0 else (self._row_of(self.desk.period), 0)))

    def _clear_cell(self) -> None:
        if (item := self.table.currentItem()) and item.flags() & Qt.ItemFlag.ItemIsEditable:
            item.setText("")

    def _row_of(self, period: Period) -> int:
        return self._periods.index(period) if period in self._periods else 0

    def _text(self, down: int, across: int) -> str:
        item = self.table.item(down, across)
        return item.text() if item else ""

    def _save(self, item: QTableWidgetItem) -> None:
        period, names = self._periods[item.row()], list(self._names)
        name = names[item.column()]
        try:
            places = range(len(names)) if self.which.value == "counts" else [item.column()]
            values = {names[across]: facts.read_count(self._text(item.row(), across)) for across in places}
            missing = [name for name, value in values.items() if value is None]
            if 0 < len(missing) < len(values):
                self.desk.said.emit(f"{period.label} is not saved yet: it still needs {', '.join(missing)}.")
                return
            facts.enter(self.desk.workspace, {period: values})
        except Problem as problem:
            self._show(item, period, name)
            raise Problem(f"Not saved: {str(problem).rstrip('.')}.") from None
        self._show(item, period, name)
        self.desk.said.emit(f"Saved for {period.label}.")

    def _show(self, item: QTableWidgetItem, period: Period, name: str) -> None:
        value = self.desk.workspace.register.facts.get(period, {}).get(name)
        self.table.blockSignals(True)
        item.setText("" if value is None else f"{value:,}")
        self.table.blockSignals(False)

    def _import(self) -> None:
        if path := widgets.ask_open(self, "Import totals"):
            self.desk.run(
                import_facts,
                path,
                title="Importing",
                done=lambda count: self.desk.said.emit(f"Entered the totals of {counted(count, 'period')}."),
            )
