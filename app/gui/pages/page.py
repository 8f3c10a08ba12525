"""What every page has."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from ....core.review.selecting import check_warnings
from ....core.review.selection import Selection
from ..desk import Desk
from ..widgets import Part, column, guarded, label, row


class Page(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        desk.changed.connect(self._on_change)
        desk.restyled.connect(self._on_change)

    def lay_out(self, title: str, about: str, actions: list[Part], *body: Part, stretch: int = -1) -> None:
        """`stretch` is the part of the body that takes the spare height."""
        top: list[Part] = [
            row(label(title, "title", wrap=False), None, *actions),
            *([label(about, "note")] if about else []),
        ]
        layout = column(*top, *body, margin=16)
        layout.setStretch(len(top) + stretch % len(body), 1)
        self.setLayout(layout)

    def _on_change(self) -> None:
        if self.isVisible():
            guarded(self, self.refresh)()

    def refresh(self) -> None:
        """Called whenever the page is shown, or the log moves while it is."""

    def present(self, subject: Any) -> None:
        """Another page sends something to show."""

    def open_pairs(self, selection: Selection) -> None:
        self.desk.go("Pairs", selection)

    def await_warnings(self, selection: Selection, then: Callable[[], object]) -> None:
        """A filter on warnings needs its pairs compared once, which is the worker's job."""
        self.desk.run(
            check_warnings, selection, title="Checking for warnings", topic=self, done=lambda _: then()
        )
