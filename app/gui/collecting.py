"""Garbage collection, on the window's thread only."""

import gc

from PySide6.QtCore import QObject, QTimer


class Collector(QTimer):
    """Python collects on whichever thread is running, and a Qt object destroyed on another one can crash."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=100)
        self.timeout.connect(self._collect)
        gc.disable()
        self.start()

    def _collect(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else int(due[1]))

    def retire(self) -> None:
        self.stop()
        gc.enable()
