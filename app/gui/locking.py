"""Hiding the workspace when nobody is at the computer."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QWindow
from PySide6.QtWidgets import QWidget

from .widgets import button, centred, column, label, line, row

DEFAULT_MINUTES = 15
_ACTIVITY = frozenset(
    (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.Wheel)
)


class IdleWatch(QObject):
    """Watches the native windows. A filter on the application would see every paint too, and slow it."""

    idle = Signal()

    def __init__(self, parent: QObject, minutes: Callable[[], float | None]) -> None:
        super().__init__(parent)
        self.last_activity, self._minutes = time.time(), minutes  # the wall clock also runs during sleep
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self.check)
        timer.start()

    def check(self) -> None:
        window: QWindow | None = QGuiApplication.focusWindow()
        if window:
            window.installEventFilter(self)
        minutes = self._minutes()
        if not minutes:
            self.last_activity = time.time()
        elif time.time() - self.last_activity > 60 * minutes:
            self.last_activity = time.time()
            self.idle.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _ACTIVITY:
            self.last_activity = time.time()
        return False


class LockScreen(QWidget):
    def __init__(self, unlock: Callable[[str], object], leave: Callable[[], object]) -> None:
        super().__init__()
        self.secret = line("Passphrase", secret=True)
        go = button("Unlock", lambda: unlock(self.secret.text()), "primary")
        self.secret.returnPressed.connect(go.click)
        told = label("Enter the passphrase to carry on where you left off.")
        self.setLayout(
            column(
                centred(
                    label("Locked", "title"),
                    told,
                    self.secret,
                    row(None, button("Close the workspace", leave), go),
                    width=460,
                )
            )
        )
