"""The import wizard: one screen, which asks only what the file does not settle."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QProgressBar,
    QTabWidget,
    QWidget,
)

from ....core.compare.differences import compare
from ....core.compare.lists import site_lists
from ....core.importing.previewing import Preview, end_preview, import_previewed, preview_import
from ....core.importing.request import Outcome, Request
from ....core.intake.faults import BadRows
from ....core.intake.sheet import BadRow
from ....core.model import ORIGIN_LABELS, Scale
from ....core.problems import Problem, Question
from ....core.review.selection import TO_REVIEW
from ....core.wording import counted, listed
from ..comparison import Comparison
from ..days import DayBox
from ..desk import Desk
from ..tables import BadRowTable
from ..widgets import Choice, button, guarded, holding, label, line, row, scrolling
from .asking import Questions
from .form import WORKING, FileField, Form
from .mapping import ColumnTable

SCALES = (
    (None, "As the file suggests"),
    (Scale.PROBABILITY, "Probability, 0 to 1"),
    (Scale.PERCENT, "Percent, 0 to 100"),
    (Scale.WEIGHT, "Match weight (log2 odds)"),
    (Scale.RANK, "Only ranks the pairs"),
)
_DATES = (
    (None, "As in the file"),
    ("day", "On this day:"),
    ("backlog", "Before we began: it is our opening backlog"),
)


def read_threshold(text: str) -> float | None:
    try:
        return float(text.replace(",", ".").rstrip("% ")) if text.strip() else None
    except ValueError:
        raise Problem("The threshold must be a number, in the units of the score column.") from None


class ImportDialog(Form):
    def __init__(self, parent: QWidget, desk: Desk, path: Path) -> None:
        super().__init__(parent, "Import pairs", "Import", self._import, f"Reading {path.name}…")
        self.desk, self.path = desk, path
        self.preview = Preview()
        self._skip = self._importing = False
        self.comparison, self.mapping = Comparison(), ColumnTable()
        self.bad_rows = BadRowTable()
        self.tabs = QTabWidget()
        self.tabs.addTab(scrolling(self.comparison), "First pair")
        self.tabs.addTab(self.mapping, "Columns and rows")
        self.tabs.addTab(self._more_options(), "More options")
        self.tabs.addTab(self.bad_rows, "Rows with faults")
        self.tabs.setTabVisible(3, False)
        self.unknown, self.closing = label(role="note"), label(role="notice")
        self.body.insertWidget(2, self.unknown)
        self.body.insertWidget(3, self.tabs, 1)
        self.when, self.day = Choice("When the EMPI listed these pairs", _DATES), DayBox("Day")
        self.when.setMinimumContentsLength(32)
        self.complete = QCheckBox("The file lists every pair that was still open in the EMPI on that day")
        self.questions, self.outcome = Questions(), label(role="strong")
        self.add("The EMPI listed these pairs", row(self.when, self.day, None))
        self.add("", self.complete)
        self.fields.addRow(self.questions)
        self.fields.addRow(self.outcome)
        self.fields.addRow(self.closing)
        self.skip, self.bar = (
            button("Leave those rows out", self._skip_bad_rows),
            QProgressBar(maximum=100, textVisible=False),
        )
        self.buttons.insertWidget(0, self.bar)
        self.buttons.insertWidget(2, self.skip)
        self._clear()
        self.unknown.hide()
        self._waiting = QTimer(self, singleShot=True, interval=200)
        self._waiting.timeout.connect(guarded(self, self._try))
        for signal in (
            self.when.activated,
            self.day.typed.textChanged,
            self.questions.answered,
            self.mapping.corrected,
            self.origin.activated,
            self.scale.activated,
        ):
            signal.connect(self._changed)
        for field in (self.threshold, self.records.text):
            field.textChanged.connect(self._changed)
        self.complete.toggled.connect(self._changed)
        desk.runner.progressed.connect(self._show_progress)
        self.finished.connect(self._stop)
        self.enlarge(980, 680)
        self._changed()

    def _more_options(self) -> QWidget:
        self.origin, self.scale = Choice("Origin", ORIGIN_LABELS.items()), Choice("Score scale", SCALES)
        self.threshold = line(
            "Threshold", hint="Only if the file includes pairs that scored too low for the EMPI to list"
        )
        self.records = FileField("Records file", hint="Only if the list has ids without names")
        options = QFormLayout()
        options.addRow("Where these pairs come from", self.origin)
        options.addRow("The score is a", self.scale)
        options.addRow("The EMPI's threshold", self.threshold)
        options.addRow("Patient details are in", self.records)
        options.addRow(
            label(
                "To mark some rows as auto-linked, set their column to Status under Columns and rows.", "note"
            )
        )
        return holding(options)

    @property
    def request(self) -> Request:
        date = self.day.text() if self.when.value == "day" else self.when.value
        options = (
            self.origin.value,
            date,
            self.complete.isChecked(),
            read_threshold(self.threshold.text()),
            self.scale.value,
        )
        return Request(
            self.path,
            self.records.given,
            *options,
            dict(self.mapping.corrections),
            self._skip,
            **self.questions.answers,
        )

    def _changed(self) -> None:
        if self.complete.isChecked() and self.when.value is None:
            self.when.choose("day")
        self.day.setVisible(self.when.value == "day")
        self.go.setEnabled(False)
        self.desk.runner.drop(self)
        self._waiting.start()

    def _try(self) -> None:
        request = self.request
        self.bar.setRange(0, 0)
        self.bar.show()
        self.desk.run(
            preview_import,
            request,
            title="Reading the file",
            topic=self,
            done=self._show,
            failed=self.fail,
        )

    def _show_progress(self, _: str, share: float) -> None:
        self.bar.setRange(0, 100)
        self.bar.setValue(round(100 * share))

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        self.about.setText(
            f"{self.path.name}: {counted(preview.rows, 'row')}." if preview.samples else self.path.name
        )
        self.mapping.show_preview(preview)
        self._name_unknown_columns()
        self.comparison.setVisible(preview.first_pair is not None)
        self.tabs.setTabEnabled(0, preview.first_pair is not None)
        if preview.first_pair:
            self.comparison.show_pair(
                *preview.first_pair, compare(*preview.first_pair, site_lists(self.desk.workspace.settings))
            )
        if preview.scale is not None and self.scale.value is None:
            self.scale.setItemText(0, f"{SCALES[0][1]}: {dict(SCALES)[preview.scale].lower()}")
        self.when.setItemText(0, _DATES[0][1] if "date" in preview.columns else "Choose…")
        self._clear()
        if preview.problem:
            self.fail(preview.problem)
        elif preview.outcome:
            self._list_bad_rows(preview.outcome.bad_rows)
            self.outcome.setText(
                "The first rows read well." if preview.partial else " ".join(preview.outcome.sentences())
            )
            self.closing.setText(
                f"This will close {counted(preview.outcome.closed, 'earlier pair')}, which the file lacks. "
                "If it holds only the latest pairs, clear the box above."
            )
            self.closing.setVisible(preview.outcome.closed > 0 and self.complete.isChecked())
            self.go.setEnabled(not preview.outcome.repeated)
            if self.focusWidget() is not self.day.typed and self.tabs.currentIndex() != 2:
                self.go.setFocus()

    def _clear(self) -> None:
        for widget in (self.bar, self.problem, self.skip, self.closing):
            widget.hide()
        self.outcome.clear()
        self._list_bad_rows([])

    def _list_bad_rows(self, rows: list[BadRow]) -> None:
        if not rows and self.tabs.currentIndex() == 3:
            self.tabs.setCurrentIndex(0)
        self.bad_rows.show_bad_rows(rows)
        self.tabs.setTabVisible(3, bool(rows))

    def _name_unknown_columns(self) -> None:
        others = [heading for heading in self.preview.samples if heading not in self.preview.columns.values()]
        named = listed(others[:5], among=len(others))
        self.unknown.setText(
            f"Not recognized, and shown as they are: {named}. Say what they hold under Columns and rows."
        )
        self.unknown.setVisible(bool(others))

    def _skip_bad_rows(self) -> None:
        self._skip = True
        self._changed()

    def fail(self, problem: Problem) -> None:
        if self.closed:
            self.desk.failed.emit(str(problem))
            return
        self._set_importing(False)
        self._clear()
        if isinstance(problem, Question) and problem.choices:
            self.questions.ask(problem)
        elif isinstance(problem, Question):
            self.outcome.setText(problem.text)
            self.when.setFocus()
        else:
            self.show_problem(str(problem))
            if isinstance(problem, BadRows):
                self._list_bad_rows(problem.rows)
                self.skip.show()
                self.tabs.setCurrentIndex(3)
        self.go.setEnabled(self.preview.problem is None and not isinstance(problem, Question | BadRows))

    def _set_importing(self, importing: bool) -> None:
        self._importing = importing
        for widget in (self.tabs, self.when, self.day, self.complete, self.questions):
            widget.setEnabled(not importing)

    def _import(self) -> object:
        self._task = self.desk.run(
            import_previewed, self.request, title="Importing", done=self._imported, failed=self.fail
        )
        self._set_importing(True)
        self.bar.show()
        return WORKING

    def _imported(self, outcome: Outcome) -> None:
        self._importing = False
        summary = " ".join(outcome.sentences())
        self.desk.said.emit(f"Imported. {summary}")
        self.desk.go("Review", None if self.desk.session.selection == TO_REVIEW else TO_REVIEW)
        if self.closed:
            return
        if not outcome.bad_rows or (
            self.preview.outcome and outcome.bad_rows == self.preview.outcome.bad_rows
        ):
            self.accept()
            return
        self._clear()
        self._list_bad_rows(outcome.bad_rows)
        self.tabs.setEnabled(True)
        self.tabs.setCurrentIndex(3)
        self.outcome.setText(f"Imported. {summary}")
        self.go.hide()
        self.leave.setText("Done")
        self.leave.setDefault(True)

    def _stop(self) -> None:
        self._waiting.stop()
        self.desk.runner.drop(self)
        if self._importing:
            self.desk.runner.cancel(self._task)
        self.desk.run(end_preview)
