"""A table that asks for a row only when the row is on screen."""

import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY = Qt.ItemDataRole.DisplayRole


class Rows(QAbstractTableModel):
    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__()
        self.headings, self.count = headings, 0
        self.fetch: Callable[[int], Sequence[str]] = lambda _: ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        try:
            return self.fetch(index.row())[index.column()] if role == _DISPLAY else None
        except Exception as error:  # one that reached Qt in the middle of painting would crash it
            self.fetch = lambda _: [""] * len(self.headings)
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return (
            self.headings[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None
        )


class Table(QTableView):
    opened = Signal(int)
    typed = Signal(str)

    def __init__(
        self, name: str, headings: Sequence[str], widths: Sequence[int] = (), empty: str = ""
    ) -> None:
        """`widths` are in characters. `empty` is shown when there are no rows."""
        super().__init__()
        self.rows, self.empty = Rows(headings), empty
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._widths = widths
        self._fit()
        self.doubleClicked.connect(lambda index: self.opened.emit(index.row()))

    def _fit(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width * self.fontMetrics().horizontalAdvance("0") + 14)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def show_rows(self, count: int, fetch: Callable[[int], Sequence[str]], keep_place: bool = False) -> None:
        place = self.currentIndex().row() if keep_place else 0
        top = self.verticalScrollBar().value()
        self.rows.beginResetModel()
        self.rows.count, self.rows.fetch = count, lru_cache(512)(fetch)
        self.rows.endResetModel()
        if count:
            self.setCurrentIndex(self.rows.index(max(0, min(place, count - 1)), 0))
        if keep_place:
            self.verticalScrollBar().setValue(top)

    def show_list(self, rows: Sequence[Sequence[str]]) -> None:
        self.show_rows(len(rows), rows.__getitem__, keep_place=True)

    @property
    def chosen(self) -> list[int]:
        spans = self.selectionModel().selection()
        runs = sorted((spans.at(at).top(), spans.at(at).bottom() + 1) for at in range(spans.size()))
        return [row for run in runs for row in range(*run)]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.opened.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every one of a million rows."""
        self.typed.emit(search)

    def paintEvent(self, e: QPaintEvent) -> None:
        super().paintEvent(e)
        if not self.rows.count:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(30, 0, -30, 0), flags, self.empty)


class BadRowTable(Table):
    def __init__(self) -> None:
        super().__init__("Rows with faults", ("Row", "Column", "Cause"), (7, 18), "No row has a fault.")

    def show_bad_rows(self, rows: Sequence[tuple[int, str, str]]) -> None:
        self.show_list([(f"{row:,}", column, cause) for row, column, cause in rows])
