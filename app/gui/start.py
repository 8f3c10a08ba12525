"""The first screen."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from ...core.store.server import is_server
from .widgets import button, centred, column, label, row


class StartScreen(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.recent, self._heading = QListWidget(), label("Recent workspaces", "heading")
        self.recent.setAccessibleName("Recent workspaces")
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for signal in (self.recent.itemActivated, self.recent.itemClicked):
            signal.connect(lambda item: self.chosen.emit(item.data(Qt.ItemDataRole.UserRole)))
        self.new = button("&New workspace…", role="primary")
        self.open = button("&Open…")
        self.demo = button("Try the &demo")
        card = centred(
            label("MatchDesk", "title"),
            label("Review possible duplicate patient records, and report on them to your committee."),
            label(
                "A workspace is one encrypted file that keeps your pairs and decisions, month after month. "
                "To begin, create one or drop your EMPI's list of duplicates on this window. "
                "If you were given a work packet, open it.",
                "note",
            ),
            row(self.new, self.open, self.demo, None, margin=4),
            self._heading,
            self.recent,
            width=600,
        )
        self.setLayout(column(card))

    def show_recent(self, addresses: list[str]) -> None:
        self.recent.clear()
        for address in addresses:
            path = Path(address)
            item = QListWidgetItem(
                address if is_server(address) else f"{path.stem}\n{path.parent}", self.recent
            )
            item.setData(Qt.ItemDataRole.UserRole, address)
        self.recent.setFixedHeight(min(5, len(addresses)) * (2 * self.fontMetrics().height() + 4) + 8)
        self.recent.setVisible(bool(addresses))
        self._heading.setVisible(bool(addresses))
        (self.recent if addresses else self.new).setFocus()
