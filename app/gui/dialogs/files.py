"""Dialogs that read a file other than a list of pairs."""

from PySide6.QtWidgets import QSpinBox, QWidget

from ....core.finding.finding import find_duplicates
from ....core.importing.deciding import import_verdicts
from ....core.importing.request import Request
from ....core.intake.faults import BadRows
from ....core.model import Origin
from ....core.problems import Problem
from ..days import DayBox
from ..desk import Desk
from ..widgets import Choice, button, row
from .form import FileField
from .working import WorkingForm


class VerdictsDialog(WorkingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        about = (
            "For verdicts made elsewhere on pairs that are already "
            "here. The file needs the two ids and a verdict."
        )
        super().__init__(parent, desk, "Import verdicts", "Import", about)
        self.file, self._skip = FileField("File"), False
        self.add("File", self.file)
        self.skip = button("Leave such rows out", self._skip_bad_rows)
        self.buttons.insertWidget(0, self.skip)
        self.skip.hide()

    def work(self) -> object:
        return self.run(
            import_verdicts, Request(self.file.path, skip_bad_rows=self._skip, **self.questions.answers)
        )

    def _skip_bad_rows(self) -> None:
        self._skip = True
        self.go.click()

    def fail(self, problem: Problem) -> None:
        super().fail(problem)
        if not self.closed:
            self.skip.setVisible(isinstance(problem, BadRows))


class FindDialog(WorkingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        about = (
            "Searches a patient extract, with one row a record, "
            "for duplicates that are not yet in this workspace. "
            "It learns from the extract itself, and queues the likeliest pairs first."
        )
        super().__init__(parent, desk, "Find missed duplicates", "Search", about)
        self.file, self.day = FileField("Patient extract"), DayBox("Day")
        self.origin = Choice(
            "Purpose",
            [(Origin.AUDIT, "To audit our EMPI"), (Origin.ALGORITHM, "We have no EMPI: this is our list")],
        )
        self.when = Choice("Date", [("backlog", "The opening backlog"), ("day", "This day:")])
        self.limit = QSpinBox(maximum=10_000_000, singleStep=100)
        self.limit.setSpecialValueText("No limit")
        self.when.currentIndexChanged.connect(lambda: self.day.setEnabled(self.when.value == "day"))
        self.day.setEnabled(False)
        self.add("Patient extract", self.file)
        self.add("Purpose", self.origin)
        self.add("Without creation dates, count in", row(self.when, self.day))
        self.add("Most pairs to queue", self.limit)

    def work(self) -> object:
        date = self.day.text() if self.when.value == "day" else "backlog"
        request = Request(self.file.path, origin=self.origin.value, date=date, **self.questions.answers)
        return self.run(find_duplicates, request, self.limit.value() or None)
