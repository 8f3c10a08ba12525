"""A date that is typed or picked. Qt's own box turns a date typed over another into a third."""

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QCalendarWidget, QLineEdit, QToolButton, QWidget

from ...core.clock import BACKLOG, day_text
from ...core.intake.cells import read_day
from ...core.problems import Problem
from .widgets import line, row


class DayBox(QWidget):
    def __init__(self, name: str, day: int | None = None) -> None:
        super().__init__()
        self.name, self._calendar = name, QCalendarWidget(self)
        shown = QDate.currentDate().toString(Qt.DateFormat.ISODate) if day is None else day_text(day)
        self.typed: QLineEdit = line(name, shown, "YYYY-MM-DD")
        self.typed.setMaximumWidth(self.fontMetrics().horizontalAdvance("0" * 16))
        self._calendar.setWindowFlags(Qt.WindowType.Popup)
        self._calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        self._calendar.clicked.connect(self._pick)
        self._calendar.activated.connect(self._pick)
        self.picker = QToolButton(arrowType=Qt.ArrowType.DownArrow)
        self.picker.setAccessibleName(f"{name}: calendar")
        self.picker.clicked.connect(self._offer)
        layout = row(self.typed, self.picker, None)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.setFocusProxy(self.typed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _offer(self) -> None:
        self._calendar.setSelectedDate(QDate.fromString(self.typed.text(), Qt.DateFormat.ISODate))
        self._calendar.move(self.mapToGlobal(self.rect().bottomLeft()))
        self._calendar.show()

    def _pick(self, date: QDate) -> None:
        self._calendar.hide()
        self.typed.setText(date.toString(Qt.DateFormat.ISODate))

    @property
    def day(self) -> int:
        if (day := read_day(self.typed.text(), "UTC")) == BACKLOG:
            raise Problem(f"{self.name}: write a date, like 2026-03-04.")
        return day

    def text(self) -> str:
        return day_text(self.day)
