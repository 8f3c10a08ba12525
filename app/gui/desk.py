"""An open workspace as the pages see it."""

import contextlib
import threading
from collections.abc import Callable
from typing import Any, Literal

from PySide6.QtCore import QObject, QTimer, Signal

from ...core import clock
from ...core.facts import has_pairs, whole_span
from ...core.period import Period
from ...core.problems import Cancelled, Problem
from ...core.progress import Progress
from ...core.review.selecting import check_warnings
from ...core.review.selection import Selection
from ...core.review.session import Session
from ...core.safety.upkeep import keep_up
from ...core.workspace import Workspace
from ..worker import Job, Worker
from .loading import load, prepare
from .preferences import Preferences
from .runner import Runner, Task

PageName = Literal[
    "Review",
    "Pairs",
    "Merges",
    "Follow-ups",
    "KPIs",
    "Monthly totals",
    "Imports",
    "Samples",
    "Algorithm",
    "Team",
    "Audit",
]
FOLLOW_EVERY = 1000  # milliseconds
UPKEEP_EVERY = 120_000


class Desk(QObject):
    changed = Signal()  # something in the log, from here or elsewhere
    reloaded = Signal()  # pairs came or went
    restyled = Signal()
    said = Signal(str)
    failed = Signal(str)
    page_wanted = Signal(str, object)
    closing_wanted = Signal()

    def __init__(self, parent: QObject, session: Session, runner: Runner, preferences: Preferences) -> None:
        super().__init__(parent)
        self.session, self.runner, self.preferences = session, runner, preferences
        self._period: Period | None = None
        self._reloading = self._warnings_due = self._unreachable = False
        self._after_reload: list[Callable[[], object]] = []
        self._preparing = threading.Thread(target=prepare, args=(session.workspace, self.period))
        soon = QTimer(self, singleShot=True, interval=200)
        self._timers = [soon, QTimer(self, interval=FOLLOW_EVERY), QTimer(self, interval=UPKEEP_EVERY)]
        for timer, action in zip(
            self._timers, (self._preparing.start, self._tick, self.keep_up), strict=True
        ):
            timer.timeout.connect(action)
            timer.start()

    @property
    def workspace(self) -> Workspace:
        return self.session.workspace

    @property
    def period(self) -> Period:
        """The one that the figures' pages show: at first, the latest finished month that has pairs."""
        if self._period:
            return self._period
        span = whole_span(self.workspace)
        today = clock.today(self.workspace.zone)
        months = [m for m in reversed(span.months) if m.last < today]
        return next((month for month in months if has_pairs(self.workspace, month)), span)

    @period.setter
    def period(self, period: Period) -> None:
        self._period = period

    def go(self, page: PageName, subject: object = None) -> None:
        self.page_wanted.emit(page, subject)

    def run(
        self,
        job: Job,
        *args: Any,
        title: str = "",
        topic: object = None,
        gives_way: bool = False,
        done: Callable[[Any], object] = lambda _: None,
        failed: Callable[[Problem], object] | None = None,
    ) -> Task:
        """Runs `job(workspace, *args)` in the worker. `done` is called once the window has what it logged."""
        access = self.workspace.access
        # Logged a moment later, they would outdate what the worker keeps. A failure shows at the next tick.
        with contextlib.suppress(Problem):
            self._log_views()

        def finish(result: Any) -> None:
            self.follow()
            self._after_reload.append(lambda: done(result)) if self._reloading else done(result)

        def work(worker: Worker, progress: Progress) -> Any:
            return worker.call(access, job, *args, on_progress=progress)

        task = Task(work, finish, failed or self._fail, title, topic, gives_way)
        self.runner.start(task)
        return task

    def _fail(self, problem: Problem) -> None:
        self.failed.emit(str(problem))

    def _log_views(self) -> None:
        if not self._reloading:
            self.session.log_views()

    def _tick(self) -> None:
        try:
            self.follow()
            self._log_views()
        except Problem as problem:
            self._unreachable = True
            self._fail(problem)
            return
        if self._unreachable:
            self._unreachable = False
            self.said.emit("The workspace can be reached again.")
        if self._warnings_due and not self.runner.tasks:
            self._check_warnings()

    def follow(self) -> None:
        far = self.workspace.is_far_behind()
        news = not far and self.workspace.catch_up()
        if far or self.workspace.stale:
            self._reload()
        elif news:
            self.changed.emit()

    def keep_up(self) -> None:
        self._warnings_due = True
        if not self.runner.tasks:
            self.run(keep_up, topic="upkeep")

    def _check_warnings(self) -> None:
        """Ahead of anyone filtering by them."""

        def interrupted(problem: Problem) -> None:
            self._warnings_due = isinstance(problem, Cancelled)

        self._warnings_due = False
        self.run(check_warnings, Selection(), gives_way=True, failed=interrupted)

    def _reload(self) -> None:
        if self._reloading:
            return
        self._reloading = True
        access, period, selection = self.workspace.access, self.period, self.session.selection

        def work(worker: Worker, progress: Progress) -> Session:
            worker.call(access, Workspace.tidy)  # so that there is a snapshot to load
            if selection.caution:
                worker.call(access, check_warnings, selection, on_progress=progress)
            session = load(access, selection)
            prepare(session.workspace, period)
            return session

        def give_up(problem: Problem) -> None:
            self._reloading = False  # the next tick tries again
            self._fail(problem)

        self.runner.start(Task(work, self._adopt, give_up, "Loading the pairs", "reload"))

    def _adopt(self, session: Session) -> None:
        old, self.session = self.session, session
        try:
            session.take_over(old)
        finally:
            old.workspace.close()
        self._warnings_due = True
        self.reloaded.emit()
        self.changed.emit()
        waiting, self._after_reload, self._reloading = self._after_reload, [], False
        for done in waiting:
            done()

    def close(self) -> None:
        for timer in self._timers:
            timer.stop()
        if self._preparing.is_alive():
            self._preparing.join()
        try:
            self.session.log_views()
            self.session.save_place()
        finally:
            self.workspace.close()
