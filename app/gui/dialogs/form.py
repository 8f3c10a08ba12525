"""A dialog with labelled fields, one main button, and a place for what went wrong."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QWidget

from ....core.problems import Problem
from .. import widgets
from ..widgets import button, column, holding, label, line, row, scrolling

WORKING = object()  # an action returns this to keep its dialog open until `finish` or `fail`
STAY = object()  # or this, to leave it open for another try


class Form(QDialog):
    def __init__(
        self, parent: QWidget, title: str, verb: str, action: Callable[[], object], about: str = ""
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setMinimumWidth(min(1000, 70 * self.fontMetrics().horizontalAdvance("0")))
        self._action, self.closed = action, False
        self.fields, self.about, self.problem = QFormLayout(), label(about), label(role="problem")
        self.fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.fields.setVerticalSpacing(8)
        self.go, self.leave = button(verb, self._submit, "primary"), button("Cancel", self.reject)
        self.go.setDefault(True)
        self.buttons = row(None, self.leave, self.go)
        self.body = column(
            label(title, "heading"), self.about, self.fields, self.problem, self.buttons, margin=18
        )
        self.body.setSpacing(12)
        self._content, self._sized = holding(self.body), False
        self._content.installEventFilter(self)
        self.setLayout(column(scrolling(self._content)))
        self.about.setVisible(bool(about))
        self.problem.hide()
        self._last: QWidget | None = None
        self.finished.connect(self._dispose)

    def _dispose(self) -> None:
        self.closed = True
        self.deleteLater()

    def add(self, name: str, field: QWidget | QLayout) -> None:
        self.fields.addRow(name, field)
        if isinstance(field, QWidget) and field.focusPolicy() != Qt.FocusPolicy.NoFocus:
            self.setTabOrder(self._last, field) if self._last else field.setFocus()
            self._last = field

    def showEvent(self, event: QShowEvent) -> None:
        # The buttons were made first, and belong last.
        last = self.previousInFocusChain()
        if last and last not in (self.go, self.leave):
            self.setTabOrder(last, self.go)
            self.setTabOrder(self.go, self.leave)
        self._fit()
        super().showEvent(event)

    def eventFilter(self, arg__1: QObject, arg__2: QEvent) -> bool:
        if arg__2.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self._fit()
        return False

    def _fit(self) -> None:
        """Grows to hold its contents, as far as the screen allows. Beyond that they scroll."""
        start = self.size() if self._sized else QSize(self.minimumWidth(), 0)
        width = max(start.width(), self._content.minimumSizeHint().width() + 4)
        height = (
            self.body.heightForWidth(width - 4)
            if self.body.hasHeightForWidth()
            else self.body.sizeHint().height()
        )
        self.enlarge(width, max(start.height(), height + 4))

    def enlarge(self, width: int, height: int) -> None:
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() - QSize(20, 50)))
        self._sized = True

    def _submit(self) -> None:
        self.problem.hide()
        result = self._action()
        if result is WORKING:
            self.go.setEnabled(False)
        elif result is not STAY and not self.closed:
            self.accept()

    def show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()

    def finish(self) -> None:
        if not self.closed:
            self.accept()

    def fail(self, problem: Problem) -> None:
        if not self.closed:
            self.go.setEnabled(True)
            self.show_problem(str(problem))


class FileField(QWidget):
    def __init__(
        self,
        name: str,
        choose: Callable[[QWidget], Path | None] | None = None,
        text: str = "",
        hint: str = "",
    ) -> None:
        super().__init__()
        self.name, self.text = name, line(name, text, hint)
        self._choose = choose or (lambda parent: widgets.ask_open(parent, name))
        self.setLayout(row(self.text, button("Browse…", self._browse)))
        self.setFocusProxy(self.text)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _browse(self) -> None:
        if path := self._choose(self):
            self.text.setText(str(path))
            self.text.editingFinished.emit()

    @property
    def given(self) -> Path | None:
        return Path(self.text.text().strip()).expanduser() if self.text.text().strip() else None

    @property
    def path(self) -> Path:
        if self.given is None:
            raise Problem(f"{self.name}: choose one first.")
        return self.given
