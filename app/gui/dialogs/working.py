"""Dialogs that run a job in the worker."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from ....core.problems import Problem, Question
from ...worker import Job
from ..desk import Desk
from .asking import Questions
from .form import WORKING, Form


class WorkingForm(Form):
    """Runs one job, which Cancel stops."""

    def __init__(self, parent: QWidget, desk: Desk, title: str, verb: str, about: str) -> None:
        super().__init__(parent, title, verb, self.work, about)
        self.desk, self.questions, self._task = desk, Questions(), None
        self.body.insertWidget(3, self.questions)
        self.rejected.connect(lambda: desk.runner.cancel(self._task))

    def work(self) -> object:
        raise NotImplementedError

    def run(self, job: Job, *args: Any) -> object:
        self._task = self.desk.run(job, *args, title="Working", done=self.succeed, failed=self.fail)
        return WORKING

    def succeed(self, result: Any) -> None:
        self.finish()
        self.desk.said.emit(self.describe(result))

    def describe(self, result: Any) -> str:
        return " ".join(result.sentences())

    def fail(self, problem: Problem) -> None:
        if self.closed:
            self.desk.failed.emit(str(problem))
        elif isinstance(problem, Question) and problem.choices:
            self.go.setEnabled(True)
            self.questions.ask(problem)
        else:
            super().fail(problem)


class JobForm(WorkingForm):
    """Confirms a job, and stays until it is done, so that nobody leaves in the belief that it is."""

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        title: str,
        verb: str,
        about: str,
        job: Callable[[], Job],
        told: Callable[[Any], str],
    ) -> None:
        super().__init__(parent, desk, title, verb, about)
        self._job, self._told = job, told

    def work(self) -> object:
        return self.run(self._job())

    def describe(self, result: Any) -> str:
        return self._told(result)
