"""The window's one bridge to background work."""

import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from ...core.problems import Cancelled, Problem
from ..crashes import describe_bug
from ..worker import Worker


@dataclass(eq=False)
class Task:
    work: Callable[[Worker, Callable[[str, float], None]], Any]
    done: Callable[[Any], object]
    failed: Callable[[Problem], object]
    title: str = ""  # with one, the window shows progress and offers to cancel
    topic: object = None  # a newer task on the same topic makes this one stale
    gives_way: bool = False  # nobody waits for it, so any other task cancels it
    stale: bool = False
    cancelled: bool = False


class Runner(QObject):
    progressed = Signal(str, float)
    changed = Signal()
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self._worker = Worker()
        self._queue: queue.Queue[Task | None] = queue.Queue()
        self._running: Task | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def visible(self) -> Task | None:
        return next((task for task in self.tasks if task.title and not task.stale), None)

    def start(self, task: Task) -> None:
        if task.topic is not None:
            self.drop(task.topic)
        for other in self.tasks:
            if other.gives_way and not other.cancelled:
                self.cancel(other)
        self.tasks.append(task)
        self._queue.put(task)
        self.changed.emit()

    def drop(self, topic: object) -> None:
        for task in self.tasks:
            if task.topic == topic:
                task.stale = True
                self.cancel(task)

    def cancel(self, task: Task | None) -> None:
        if task:
            task.cancelled = True
            if task is self._running:
                self._worker.cancel()

    def drop_all(self) -> None:
        for task in self.tasks:
            task.stale = True
            self.cancel(task)

    def stop(self) -> None:
        self.drop_all()
        self._queue.put(None)
        self._thread.join()

    def _serve(self) -> None:
        while task := self._queue.get():
            self._running, result, problem = task, None, None
            try:
                if task.cancelled:
                    raise Cancelled
                result = task.work(
                    self._worker, lambda stage, share, task=task: self._report(task, stage, share)
                )
            except Exception as error:
                problem = error if isinstance(error, Problem) else Problem(describe_bug(error))
            self._running = None
            self._finished.emit(task, result, problem)
        self._worker.stop()

    def _report(self, task: Task, stage: str, share: float) -> None:
        if task.cancelled:
            self._worker.cancel()
        elif task.title:
            self.progressed.emit(stage, share)

    def _deliver(self, task: Task, result: Any, problem: Problem | None) -> None:
        self.tasks.remove(task)
        self.changed.emit()
        if task.stale:
            return
        try:
            task.failed(problem) if problem else task.done(result)
        except Problem as later:
            task.failed(later)
