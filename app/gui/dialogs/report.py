"""Exporting the PDF."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QPlainTextEdit, QWidget

from ....reports.document import SECTIONS, Options
from ....reports.publishing import write_report
from .. import widgets
from ..desk import Desk
from ..filters import PeriodBox
from ..widgets import Choice
from .form import STAY, Form


class ReportDialog(Form):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(
            parent,
            "Export PDF",
            "Save…",
            self._export,
            "The report names no patient. Keep patients out of your comments too.",
        )
        self.desk, self.period = desk, PeriodBox()
        self.period.fill(desk.workspace, desk.period)
        self.paper = Choice(
            "Paper", [("letter", "Letter"), ("a4", "A4")], desk.workspace.settings.get("paper")
        )
        self.comments = QPlainTextEdit(tabChangesFocus=True, placeholderText="Printed on the first page")
        self.comments.setMaximumHeight(80)
        self.sections, grid = {key: QCheckBox(title) for key, title in SECTIONS.items()}, QGridLayout()
        for place, box in enumerate(self.sections.values()):
            box.setChecked(True)
            grid.addWidget(box, place % 5, place // 5)
        self.names, self.workbook = (
            QCheckBox("Name reviewers and registrars"),
            QCheckBox("Also save the figures as an Excel workbook"),
        )
        self.issue = QCheckBox("Issue it: keep it as the report of record, and track later changes")
        for name, field in (
            ("Period", self.period),
            ("Paper", self.paper),
            ("Comments", self.comments),
            ("Sections", grid),
            ("Options", self.names),
            ("", self.workbook),
            ("", self.issue),
        ):
            self.add(name, field)

    def _export(self) -> Any:
        desk, period = self.desk, self.period.value
        path = widgets.ask_save(
            self, "Export PDF", f"Patient matching {period.text.replace('..', ' to ')}.pdf", widgets.PDF_FILES
        )
        if path is None:
            return STAY
        without = tuple(key for key, box in self.sections.items() if not box.isChecked())
        options = Options(
            self.paper.value,
            without,
            self.names.isChecked(),
            self.comments.toPlainText(),
            self.issue.isChecked(),
        )
        if options.paper != desk.workspace.settings.get("paper", "letter"):
            desk.workspace.configure({"paper": options.paper})
        told = f"{'Issued and saved' if options.issued else 'Saved'} {path}."
        desk.run(
            write_report,
            period,
            path,
            options,
            self.workbook.isChecked(),
            title="Writing the report",
            done=lambda _: desk.said.emit(told),
        )
        return None
