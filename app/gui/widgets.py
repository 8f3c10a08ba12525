"""Small pieces that every page uses. Labels hold plain text, so that a name is never taken for HTML."""

import html
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QScrollArea,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from ...core.problems import Problem
from .theme import theme

Part = QWidget | QLayout | None  # None stretches
LIST_FILES = "Lists (*.csv *.tsv *.txt *.psv *.xlsx *.xlsm *.xls *.ods *.parquet);;All files (*)"
TABLE_FILES = "Excel workbook (*.xlsx);;CSV (*.csv)"
PDF_FILES = "PDF (*.pdf)"


def show_problem(widget: QWidget, problem: Exception | str) -> None:
    window: Any = widget.window()
    window.show_problem(str(problem))


def guarded(widget: QWidget, action: Callable[..., object], arguments: int = 0) -> Callable[..., None]:
    """A slot that shows a user's problem in the widget's window."""

    def slot(*given: Any) -> None:
        try:
            action(*given[:arguments])
        except Problem as problem:
            show_problem(widget, problem)

    return slot


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def escaped(text: str) -> str:
    return html.escape(text).replace("\n", "<br>")


def link(text: str, target: object) -> str:
    return f'<a href="{target}" style="color:{theme().accent}; text-decoration:none">{escaped(text)}</a>'


class RichText(QTextBrowser):
    """The caller passes every piece of text through `escaped` or `link`.

    A label would lay its text out again for each width that a layout tries, which costs several frames.
    """

    def __init__(self, name: str, on_link: Callable[[str], object], scrolls: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(guarded(self, lambda url: on_link(url.toString()), 1))
        if not scrolls:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(math.ceil(size.height()))


class Button(QPushButton):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A double click is one click, or it would decide two pairs."""


def button(text: str, action: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    made = Button(text)
    made.setProperty("role", role)
    made.setAutoDefault(False)
    if action:
        made.clicked.connect(guarded(made, action))
    return made


def line(name: str, text: str = "", hint: str = "", secret: bool = False) -> QLineEdit:
    made = QLineEdit(text)
    made.setAccessibleName(name)
    made.setPlaceholderText(hint)
    if secret:
        made.setEchoMode(QLineEdit.EchoMode.Password)
    return made


class Choice(QComboBox):
    """Its values are kept in Python, since Qt would turn a tuple into a list."""

    def __init__(self, name: str, options: Iterable[tuple[Any, str]] = (), value: Any = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._values: list[Any] = []
        self.offer(options)
        self.choose(value)

    def offer(self, options: Iterable[tuple[Any, str]]) -> None:
        was, options = self.value, list(options)
        self.blockSignals(True)
        self.clear()
        self._values = [value for value, _ in options]
        self.addItems([text for _, text in options])
        self.setMinimumContentsLength(min(22, max((len(text) * 7 // 8 for _, text in options), default=8)))
        self.view().setMinimumWidth(min(600, self.view().sizeHintForColumn(0) + 30))
        self.choose(was)
        self.blockSignals(False)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if 0 <= self.currentIndex() < len(self._values) else None

    def choose(self, value: Any, text: str = "") -> None:
        """With `text`, a value that is not offered is added."""
        if value not in self._values and text:
            self._values.append(value)
            self.addItem(text)
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))


class PageList(QListWidget):
    """The list down the side of a window."""

    def __init__(self, name: str, titles: list[str]) -> None:
        super().__init__()
        self.setObjectName("pages")
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._titles = titles
        self.addItems(titles)
        self.fit()

    def fit(self) -> None:
        metrics = QFontMetrics(QApplication.font())
        self.setFixedWidth(max(map(metrics.horizontalAdvance, self._titles)) + 52)
        for place in range(self.count()):
            self.item(place).setSizeHint(QSize(1, metrics.height() + 14))


def _filled(layout: QBoxLayout, parts: Iterable[Part], margin: int) -> Any:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(8)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin)


def holding(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def centred(*parts: Part, width: int = 560) -> QFrame:
    card = holding(column(*parts, margin=28), "card")
    card.setFixedWidth(width)
    return holding(column(None, row(None, card, None), None, None))


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    return area


def ask_open(parent: QWidget, title: str, kinds: str = LIST_FILES, folder: str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, folder, kinds)
    return Path(name) if name else None


def ask_save(parent: QWidget, title: str, suggested: str, kinds: str) -> Path | None:
    name, kind = QFileDialog.getSaveFileName(parent, title, suggested, kinds)
    if not name or f"*{Path(name).suffix.lower()})" in kinds:
        return Path(name) if name else None
    path = Path(name + (kind or kinds).split("*")[1].split(")")[0])
    if path.exists():  # the dialog asked about another name
        raise Problem(f"{path.name} already exists. Choose it by its full name to replace it.")
    return path


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None
