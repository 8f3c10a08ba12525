"""Evaluating files: a matcher's scores, or a blocking pass."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from ....core.evaluation.blocking import Blocking, keep_blocking
from ... import jobs
from .. import widgets
from ..blocks import BlockView, ink
from ..desk import Desk
from ..widgets import Choice, button, line
from .form import FileField, Form
from .importing import SCALES, read_threshold
from .working import WorkingForm


class ResultDialog(Form):
    def __init__(
        self, parent: QWidget, desk: Desk, found: Any, blocks: list[Any], inputs: tuple[Path, ...]
    ) -> None:
        super().__init__(
            parent, "Blocking" if isinstance(found, Blocking) else "Evaluation", "Close", lambda: None
        )
        self.desk, self.found, self._inputs, self.view = desk, found, inputs, BlockView(lambda _: None)
        self.view.show_blocks(blocks)
        self.body.insertWidget(2, self.view, 1)
        self.leave.hide()
        self.buttons.insertWidget(0, button("Save as PDF…", self._save))
        if isinstance(found, Blocking):
            self.keep = button(f"Keep for the report on {desk.period.label}", self._keep)
            self.buttons.insertWidget(1, self.keep)
        self.enlarge(980, 700)

    def _save(self) -> None:
        if path := widgets.ask_save(self, "Save as PDF", f"{self.windowTitle()}.pdf", widgets.PDF_FILES):
            self.desk.run(
                jobs.write_analysis,
                self.found,
                path,
                self._inputs,
                title="Writing",
                done=lambda _, desk=self.desk: desk.said.emit(f"Saved {path.name}."),
            )

    def _keep(self) -> None:
        keep_blocking(self.desk.workspace, self.desk.period, self.found)
        self.keep.setEnabled(False)
        self.desk.changed.emit()


class _AnalysisDialog(WorkingForm):
    file: FileField
    truth: FileField

    def succeed(self, result: Any) -> None:
        if not self.closed:
            parent: Any = self.parent()
            inputs = tuple(filter(None, (self.file.given, self.truth.given)))
            self.accept()
            ResultDialog(parent, self.desk, result[0], result[1], inputs).open()


class EvaluateDialog(_AnalysisDialog):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        about = "Judges a matcher's scored pairs against a file of known answers. Neither is imported."
        super().__init__(parent, desk, "Evaluate a file", "Evaluate", about)
        self.file, self.truth = (
            FileField("Scored pairs"),
            FileField("Truth", hint="An entity id a record, or a verdict a pair"),
        )
        self.threshold, self.scale = (
            line("Threshold", hint="0.5, or even odds"),
            Choice("Score scale", SCALES),
        )
        for name, field in (
            ("Scored pairs", self.file),
            ("Truth", self.truth),
            ("Threshold", self.threshold),
            ("The score is a", self.scale),
        ):
            self.add(name, field)

    def work(self) -> object:
        return self.run(
            jobs.evaluate,
            self.file.path,
            self.truth.path,
            read_threshold(self.threshold.text()),
            self.scale.value,
            ink(),
        )


class BlockingDialog(_AnalysisDialog):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        about = "Shows how many comparisons a blocking pass saves, and how many true pairs it loses."
        super().__init__(parent, desk, "Evaluate blocking", "Evaluate", about)
        self.file, self.truth = (
            FileField("Blocks", hint="x, y and block, or id and block"),
            FileField("Truth file"),
        )
        self.basis = Choice(
            "Truth",
            [
                ("file", "A truth file"),
                ("verdicts", "This workspace's verdicts"),
                ("none", "None: only count comparisons"),
            ],
        )
        self.basis.currentIndexChanged.connect(lambda: self.truth.setEnabled(self.basis.value == "file"))
        self.sizes = line("Records", hint="One number, or two for linkage: 25343,24613")
        for name, field in (
            ("Blocks", self.file),
            ("Truth", self.basis),
            ("Truth file", self.truth),
            ("Records in all", self.sizes),
        ):
            self.add(name, field)

    def work(self) -> object:
        truth = self.truth.path if self.basis.value == "file" else None
        return self.run(
            jobs.blocking, self.file.path, truth, self.basis.value == "verdicts", self.sizes.text(), ink()
        )
