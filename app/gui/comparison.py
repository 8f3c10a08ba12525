"""Two records side by side. One painted widget, because a label for each cell costs several frames."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QWidget

from ...core.compare.differences import Difference
from ...core.compare.levels import Level
from ...core.model import Record
from .theme import theme

PAD = 10
_WRAP = (
    Qt.AlignmentFlag.AlignLeft.value
    | Qt.AlignmentFlag.AlignAbsolute.value
    | Qt.AlignmentFlag.AlignVCenter.value
)
_LONGEST = 600  # characters of one value


def icon_of(level: Level) -> str:
    if level <= Level.PLACEHOLDER:
        return "?" if level == Level.PLACEHOLDER else "–"
    return "=" if level.agrees else "≠" if level == Level.DIFFERENT else "≈"


class Comparison(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The two records")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.rows: Sequence[Difference] = ()
        self._heads = ("", "")
        self._heights: list[int] = []
        self._layouts: dict[tuple[int, int], QTextLayout] = {}
        self._measure()

    def show_pair(self, a: Record, b: Record, rows: Sequence[Difference]) -> None:
        self._heads, self.rows = (a.label, b.label), rows
        spoken = (f"{row.label}: {row.a or 'empty'}, {row.b or 'empty'}, {row.level.label}." for row in rows)
        self.setAccessibleDescription(f"{a.label} and {b.label}. {' '.join(spoken)}")
        self._arrange()

    def _measure(self) -> None:
        self._value_font, self._bold = QFont(self.font()), QFont(self.font())
        self._value_font.setPointSizeF(self.font().pointSizeF() + 1)
        self._bold.setBold(True)
        self._icons = QFont(self.font())
        self._icons.setPointSizeF(self.font().pointSizeF() * 1.45)
        self._icon = QFontMetrics(self._icons).horizontalAdvance("≈") + PAD
        self._plain, self._values = self.fontMetrics(), QFontMetrics(self._value_font)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._measure()
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Only text that is marked, or too long for its cell, gets a layout of its own."""
        width = self.width()
        first = min(width // 5, self._plain.horizontalAdvance("Middle name") + 3 * PAD)
        last = min(width // 4, self._plain.horizontalAdvance("One is part of the other") + self._icon + PAD)
        middle = (width - first - last) // 2
        self._left, self._room = (
            (PAD, first, first + middle, width - last + self._icon),
            (first - PAD - 4, middle - PAD, middle - PAD, last - self._icon - 4),
        )
        self._layouts, self._heights = {}, []
        for place, (cells, marks) in enumerate(self._lines()):
            height = self._values.height()
            for at, text in enumerate(cells):
                font, metrics = (
                    (self._value_font, self._values) if at in (1, 2) else (self.font(), self._plain)
                )
                if marks[at] or metrics.horizontalAdvance(text) * (1 if place else 1.15) > self._room[at]:
                    layout = self._layouts[place, at] = _laid_out(
                        text, marks[at], font if place else self._bold, self._room[at]
                    )
                    height = max(height, round(layout.boundingRect().height()))
            self._heights.append(height + (7 if place else 12))
        self.setMinimumHeight(sum(self._heights))
        self.update()

    def _lines(self) -> list[tuple[tuple[str, ...], tuple[frozenset[int], ...]]]:
        none: frozenset[int] = frozenset()
        lines = [(("ID", *self._heads, ""), (none,) * 4)]
        for row in self.rows:
            a, b = (text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…" for text in (row.a, row.b))
            said = row.level.label if row.is_evidence else ""
            lines.append(((row.label, a, b, said), (none, row.marks_a, row.marks_b, none)))
        return lines

    def paintEvent(self, event: QPaintEvent) -> None:
        t, width, top = theme(), self.width(), 0
        text, muted, rule = QColor(t.text), QColor(t.muted), QColor(t.rule)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(t.paper))
            for place, ((cells, _), height) in enumerate(
                zip(self._lines() if self.rows else (), self._heights, strict=False)
            ):
                row = self.rows[place - 1] if place else None
                tone, value = muted, text
                if row and row.is_evidence:
                    if row.level.differs:
                        ink, wash = (
                            (t.differ, t.differ_wash)
                            if row.level == Level.DIFFERENT
                            else (t.close, t.close_wash)
                        )
                        tone = QColor(ink)
                        painter.fillRect(0, top, width, height, QColor(wash))
                        painter.fillRect(0, top, 3, height, tone)
                    elif row.level.agrees:
                        tone = QColor(t.agree)
                    painter.setFont(self._icons)
                    painter.setPen(tone)
                    painter.drawText(
                        QRect(self._left[3] - self._icon, top, self._icon, height), _WRAP, icon_of(row.level)
                    )
                for at, cell in enumerate(cells):
                    painter.setPen((muted, value, value, tone)[at])
                    if layout := self._layouts.get((place, at)):
                        layout.draw(
                            painter,
                            QPointF(self._left[at], top + (height - layout.boundingRect().height()) / 2),
                        )
                    elif cell:
                        painter.setFont(
                            self._bold if not place else self._value_font if at in (1, 2) else self.font()
                        )
                        painter.drawText(
                            QRect(self._left[at], top, self._room[at] + PAD, height), _WRAP, cell
                        )
                top += height
                painter.fillRect(0, top - 1, width, 1, rule)


def _laid_out(text: str, marks: frozenset[int], font: QFont, width: int) -> QTextLayout:
    layout, option = (
        QTextLayout(text, font),
        QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute),
    )
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    marked = QTextCharFormat()
    marked.setBackground(QColor(theme().mark))
    marked.setFontWeight(QFont.Weight.Bold)
    marked.setFontUnderline(True)
    spans = []
    for at in sorted(marks):
        span = QTextLayout.FormatRange()
        # Qt counts UTF-16 units, and a rare Chinese character takes two.
        span.start, span.length = (
            len(part.encode("utf-16-le")) // 2 for part in (text[:at], text[at : at + 1])
        )
        span.format = marked
        spans.append(span)
    layout.setFormats(spans)
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(max(20, width))
        line.setPosition(QPointF(0, top))
        top += line.height()
    layout.endLayout()
    return layout
