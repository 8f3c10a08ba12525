"""Reporting a pair that the EMPI did not list."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from ....core.importing.reporting import known_versions, report_duplicate
from ....core.model import FIELDS, Record
from ..days import DayBox
from ..desk import Desk
from ..widgets import label, line
from .working import WorkingForm

_ASKED = ("last_name", "first_name", "birth_date", "sex", "facility")


class DuplicateDialog(WorkingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        about = (
            "For two records that a patient, clinician or clerk believes are one person. Once "
            "confirmed, the pair counts as a duplicate that the EMPI missed. Only the ids are needed."
        )
        super().__init__(parent, desk, "Report a duplicate", "Add and review", about)
        sourced = not desk.workspace.state.per_facility and any(
            desk.workspace.details.coded("source")[1].to_pylist()
        )
        names = (
            {"id": "ID (MRN)"}
            | ({"source": "Source"} if sourced else {})
            | {name: FIELDS[name] for name in _ASKED}
        )
        grid = QGridLayout()
        grid.setSpacing(8)
        self.sides: list[dict[str, QLineEdit]] = [{}, {}]
        for across, (title, side) in enumerate(
            zip(("One record", "The other record"), self.sides, strict=True), 1
        ):
            grid.addWidget(label(title, "strong"), 0, across)
            for down, (name, text) in enumerate(names.items(), 1):
                side[name] = line(f"{title}: {text}", hint="YYYY-MM-DD" if name == "birth_date" else "")
                grid.addWidget(side[name], down, across)
                if across == 1:
                    grid.addWidget(label(text, wrap=False), down, 0)
            side["id"].editingFinished.connect(lambda side=side: self._look_up(side))
        self.day, self.note = DayBox("Reported on"), line("Note", hint="Who raised it, and why")
        for down, (text, field) in enumerate(
            (("Reported on", self.day), ("Note", self.note)), len(names) + 1
        ):
            grid.addWidget(label(text, wrap=False), down, 0)
            grid.addWidget(field, down, 1, 1, 2)
        self.fields.addRow(grid)
        self.setTabOrder(self.sides[0]["id"], self.sides[1]["id"])
        self.sides[0]["id"].setFocus()

    def _look_up(self, side: dict[str, QLineEdit]) -> None:
        """A known record fills itself in, which also shows a mistyped id."""
        workspace = self.desk.workspace
        found = known_versions(workspace, side["id"].text())
        record = workspace.details.version(found[0]) if len(found) == 1 else None
        values = record.fields | {"source": record.source} if record else {}
        for name, field in side.items():
            if name != "id" and (record or not field.isModified()):
                field.setText(values.get(name, ""))
                # Another source or facility may have the same id, so those two stay open.
                field.setEnabled(record is None or name in ("source", "facility"))

    def work(self) -> object:
        typed = [{name: field.text().strip() for name, field in side.items()} for side in self.sides]
        a, b = (
            Record(side.pop("source", ""), side.pop("id"), {n: v for n, v in side.items() if v})
            for side in typed
        )
        return self.run(
            partial(report_duplicate, **self.questions.answers), a, b, self.day.text(), self.note.text()
        )

    def succeed(self, result: Any) -> None:
        if not self.closed:
            self.desk.go("Review", result[0])
        super().succeed(result)

    def describe(self, result: Any) -> str:
        _, new = result
        return (
            "The pair is added."
            if new
            else "That pair was already known. It keeps its first date and origin."
        )
