"""An open workspace as the pages see it."""

import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ...core import clock
from ...core.facts import has_pairs, whole_span
from ...core.period import Period
from ...core.problems import Problem
from ...core.review.session import Session
from ...core.store.access import Access
from ...core.summary import standing
from ...core.workspace import Workspace
from ..worker import Job
from . import widgets
from .preferences import Preferences
from .runner import Runner, Task

FOLLOW_EVERY = 1000  # milliseconds
UPKEEP_EVERY = 120_000


def load(access: Access) -> Session:
    """Called off the window's thread."""
    workspace = Workspace(access)
    try:
        session = Session(workspace)
    except BaseException:
        workspace.close()
        raise
    workspace.interactive = True
    return session


def _prepare(workspace: Workspace, period: Period) -> None:
    """Off the window's thread, so that the first search or KPI does not wait for it."""
    import_module("scipy.sparse.csgraph")
    standing.standing_surplus(workspace, standing.standing_pairs(workspace, period))
    standing.confirmed_duplicate_records(workspace, period)
    workspace.prepare_lookups()
    import_module(".pages.kpis", __package__)


class Desk(QObject):
    changed = Signal()  # something in the log, from here or elsewhere
    reloaded = Signal()  # pairs came or went
    restyled = Signal()
    said = Signal(str)
    failed = Signal(str)
    page_wanted = Signal(str, object)

    def __init__(self, parent: QObject, session: Session, runner: Runner, preferences: Preferences) -> None:
        super().__init__(parent)
        self.session, self.runner, self.preferences = session, runner, preferences
        self._period: Period | None = None
        self._reloading = False
        self._preparing = threading.Thread(target=_prepare, args=(session.workspace, self.period))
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

    def go(self, page: str, subject: object = None) -> None:
        self.page_wanted.emit(page, subject)

    def run(
        self,
        job: Job,
        *args: Any,
        title: str = "",
        topic: object = None,
        done: Callable[[Any], object] = lambda _: None,
        failed: Callable[[Problem], object] | None = None,
        **options: Any,
    ) -> None:
        """Runs `job(workspace, *args)` in the worker, then follows whatever it logged."""
        access = self.workspace.access

        def finish(result: Any) -> None:
            self.follow()
            done(result)

        def work(worker: Any, progress: Any) -> Any:
            return worker.call(access, job, *args, on_progress=progress, **options)

        self.runner.start(
            Task(work, finish, failed or (lambda problem: self.failed.emit(str(problem))), title, topic)
        )

    def export(self, parent: QWidget, what: str, **options: Any) -> None:
        if path := widgets.ask_save(parent, f"Export {what}", f"{what}.xlsx", widgets.TABLE_FILES):
            self.run(
                "export",
                what,
                path,
                title="Exporting",
                done=lambda rows: self._exported(rows, path),
                **options,
            )

    def _exported(self, rows: int, path: Path) -> None:
        self.said.emit(f"Wrote {rows:,} rows to {path.name}. That file is not encrypted.")

    def _tick(self) -> None:
        try:
            self.session.log_views()
            self.follow()
        except Problem as problem:
            self.failed.emit(str(problem))

    def follow(self) -> None:
        news = self.workspace.catch_up()
        if self.workspace.stale:
            self._reload()
        elif news:
            self.changed.emit()

    def keep_up(self) -> None:
        if not self.runner.tasks:
            self.run("keep_up", topic="upkeep")

    def _reload(self) -> None:
        if self._reloading:
            return
        self._reloading = True
        self.session.save_place()
        access, period = self.workspace.access, self.period

        def work(worker: Any, _: Any) -> Session:
            worker.call(access, "tidy")  # so that there is a snapshot to load
            session = load(access)
            _prepare(session.workspace, period)
            return session

        def give_up(problem: Problem) -> None:
            self._reloading = False
            self.failed.emit(str(problem))

        self.runner.start(Task(work, self._adopt, give_up, "Loading the pairs"))

    def _adopt(self, session: Session) -> None:
        old, self.session, self._reloading = self.session, session, False
        try:
            old.log_views()
        finally:
            old.workspace.close()
        session.take_over(old)
        self.reloaded.emit()
        self.changed.emit()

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
