"""The main window: the start screen, an open workspace, or the lock."""

import contextlib
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QProgressBar, QStackedWidget

from ...core.files import is_workspace
from ...core.problems import Cancelled, Problem, WrongPassphrase
from . import menus
from .collecting import Collector
from .dialogs.form import Form
from .locking import DEFAULT_MINUTES, IdleWatch, LockScreen
from .opening import Opener, check_secret
from .preferences import Preferences
from .runner import Runner, Task
from .start import StartScreen
from .theme import apply_theme
from .widgets import button, column, guarded, holding, label, row

if TYPE_CHECKING:
    from ...core.review.session import Session
    from .shell import Shell


class Window(QMainWindow):
    _loaded = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._collector = Collector(self)
        self.preferences = Preferences.load()
        apply_theme(self.preferences)
        self.runner, self.opener = Runner(self), Opener(self)
        self.shell: Shell | None = None
        self.start, self.lock_screen = StartScreen(), LockScreen(self.unlock, self.close_when_free)
        self.screens = QStackedWidget()
        self.screens.addWidget(self.start)
        self.screens.addWidget(self.lock_screen)
        self.problem = label(role="problem")
        line = row(self.problem, button("Dismiss", self.clear_problem), margin=6)
        line.setStretch(0, 1)
        self._banner = holding(line)
        self._banner.hide()
        body = column(self._banner, self.screens)
        body.setSpacing(0)
        body.setStretch(1, 1)
        self.setCentralWidget(holding(body))
        self._build_status_bar()
        self._hidden: list[QDialog] = []
        self.start.chosen.connect(self.open)
        for signal, choose in (
            (self.start.new.clicked, self.opener.choose_new),
            (self.start.open.clicked, self.opener.choose_open),
            (self.start.demo.clicked, self.opener.choose_demo),
        ):
            signal.connect(guarded(self, choose))
        self.idle = IdleWatch(self, self._idle_minutes)
        self.idle.idle.connect(self.lock)
        self.setAcceptDrops(True)
        self.setWindowTitle("MatchDesk")  # never a file's or a patient's name
        self.resize(self.screen().availableSize().boundedTo(QSize(1340, 800)))
        self._show_start()
        # The libraries load while the passphrase is being typed.
        self._loading = threading.Thread(target=self._load_libraries)
        self._loaded.connect(self._load_pages, Qt.ConnectionType.QueuedConnection)
        QTimer.singleShot(0, self, self._loading.start)

    def _load_libraries(self) -> None:
        import_module(".loading", __package__)
        self._loaded.emit()

    def _load_pages(self) -> None:
        import_module(".shell", __package__)

    def _build_status_bar(self) -> None:
        self._stage, self._bar = (
            label(wrap=False),
            QProgressBar(maximum=100, textVisible=False),
        )
        self._bar.setFixedWidth(200)
        self.cancel = button("Cancel", lambda: self.runner.cancel(self.runner.visible))
        self.cancel.setStyleSheet("padding: 0 10px")
        self._busy = holding(row(self._stage, self._bar, self.cancel))
        self.statusBar().addPermanentWidget(self._busy)
        self.statusBar().setFixedHeight(self._busy.sizeHint().height() + 6)
        self._busy.hide()
        self.runner.changed.connect(self._show_busy)
        self.runner.progressed.connect(self._show_progress)

    def _show_busy(self) -> None:
        task = self.runner.visible
        if task and not self._busy.isVisible():
            self._stage.setText(f"{task.title}…")
            self._bar.setRange(0, 0)
        self._busy.setVisible(task is not None)

    def _show_progress(self, stage: str, share: float) -> None:
        self._stage.setText(f"{stage}…")
        self._bar.setRange(0, 100)
        self._bar.setValue(round(100 * share))

    def say(self, text: str) -> None:
        self.clear_problem()
        self.statusBar().showMessage(text, 20_000)

    def show_problem(self, text: str) -> None:
        if text == str(Cancelled()):
            self.say(text)
        else:
            self.statusBar().clearMessage()
            self.problem.setText(text)
            self._banner.show()

    def clear_problem(self) -> None:
        self.problem.clear()
        self._banner.hide()

    def in_thread(
        self,
        title: str,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Problem], object] | None = None,
    ) -> None:
        self.runner.start(
            Task(lambda *_: work(), done, failed or (lambda problem: self.show_problem(str(problem))), title)
        )

    def open(self, address: str) -> None:
        self.opener.open(address)

    def show_workspace(self, session: "Session") -> None:
        from .desk import Desk
        from .shell import Shell

        self.close_workspace()
        desk = Desk(self, session, self.runner, self.preferences)
        desk.said.connect(self.say)
        desk.failed.connect(self.show_problem)
        desk.closing_wanted.connect(self.close_workspace)
        self.shell = Shell(desk)
        self.screens.addWidget(self.shell)
        self.screens.setCurrentWidget(self.shell)
        self.shell.go("Review")
        menus.build(self)
        if not session.workspace.access.is_demo:
            self.preferences.opened(session.workspace.access.address)

    def import_pairs(self, path: Path) -> None:
        from . import actions

        if self.shell:
            guarded(self, actions.import_pairs, 3)(self, self.shell.desk, path)

    def _may_leave(self, way: Callable[[], object]) -> bool:
        """Asks first if that would cancel something that the user has asked to have saved."""
        task = next((t for t in self.runner.tasks if t.title and t.topic is None and not t.cancelled), None)
        if task is None or self.shell is None:
            return True

        def stop() -> None:
            self.runner.drop_all()
            QTimer.singleShot(0, self, way)

        about = (
            f"MatchDesk is still busy: {task.title.lower()}. Closing now cancels that. Saved work is safe."
        )
        form = Form(self, "Close now?", "Cancel it and close", stop, about)
        form.leave.setText("Wait")
        form.open()
        return False

    def close_when_free(self) -> None:
        if self._may_leave(self.close_workspace):
            self.close_workspace()

    def close_workspace(self) -> None:
        shell, self.shell = self.shell, None
        self.clear_problem()
        self.statusBar().clearMessage()
        if shell is None:
            return
        self._hidden = []
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.runner.drop_all()
        self.screens.removeWidget(shell)
        try:
            shell.desk.close()
        except Problem as problem:
            self.show_problem(str(problem))
        self.runner.start(Task(lambda worker, _: worker.stop(), lambda _: None, lambda _: None))
        shell.deleteLater()
        shell.desk.deleteLater()
        self._show_start()

    def _show_start(self) -> None:
        self.screens.setCurrentWidget(self.start)
        self.start.show_recent(self.preferences.recent)
        menus.build(self)

    @property
    def locked(self) -> bool:
        return self.screens.currentWidget() is self.lock_screen

    def _idle_minutes(self) -> float | None:
        if self.shell is None or self.locked or self.shell.desk.workspace.access.is_demo:
            return None
        return self.shell.desk.workspace.settings.get("idle_minutes", DEFAULT_MINUTES)

    def lock(self) -> None:
        self._hidden = [dialog for dialog in self.findChildren(QDialog) if dialog.isVisible()]
        for dialog in self._hidden:
            dialog.hide()
        self.screens.setCurrentWidget(self.lock_screen)
        self.lock_screen.secret.setFocus()
        self.statusBar().clearMessage()
        self.clear_problem()
        menus.build(self)

    def unlock(self, secret: str) -> None:
        self.lock_screen.secret.clear()
        if self.shell is None or not check_secret(self.shell.desk.workspace.access, secret):
            raise WrongPassphrase("That is not the passphrase. Try again.")
        self.clear_problem()
        self.screens.setCurrentWidget(self.shell)
        self.shell.desk.changed.emit()  # a hidden page does not follow the log
        menus.build(self)
        for dialog in self._hidden:
            with contextlib.suppress(RuntimeError):  # one that finished meanwhile is gone
                dialog.show()
        self._hidden = []

    def restyle(self) -> None:
        self.preferences.save()
        apply_theme(self.preferences)
        self.statusBar().setFixedHeight(self.fontMetrics().height() + 12)
        if self.shell:
            self.shell.desk.restyled.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.locked and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(event.mimeData().urls()[0].toLocalFile())
        if not path.is_file():
            self.show_problem(f"{path.name} is not a file. Drop a list of pairs, or a workspace.")
        elif is_workspace(path):
            self.open(str(path))
        elif self.shell:
            self.import_pairs(path)
        else:
            self.opener.choose_new(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_leave(self.close):
            event.ignore()
            return
        self.close_workspace()
        self.runner.stop()
        if self._loading.is_alive():
            self._loading.join()
        self._collector.retire()
        event.accept()
