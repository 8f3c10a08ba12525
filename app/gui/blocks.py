"""A report's blocks on screen, with every number a link to its pairs."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from ...core.review.selection import Selection
from ...reports.document import Cell, Grid, Ink, Text, Tile, Tiles
from ...reports.pictures import WIDTH, Picture
from .theme import theme
from .widgets import RichText, column, escaped, holding, label, link, row

WIDEST = 1240
Opener = Callable[[Any], object]


def ink() -> Ink:
    t = theme()
    return Ink(t.text, t.muted, t.rule, t.window, t.paper, t.accent, third="#4d6f8c") if t.dark else Ink()


class PictureView(QWidget):
    def __init__(self, picture: Picture, open_pairs: Opener) -> None:
        super().__init__()
        self.picture, self._open, self._pixmap = picture, open_pairs, QPixmap()
        self._pixmap.loadFromData(picture.png)
        self.setAccessibleName(picture.description)
        self.setMouseTracking(True)
        self.setMaximumWidth(WIDTH * 3 // 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(round(self.width() * self.picture.height / WIDTH))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            size = self.size() * self.devicePixelRatioF()
            painter.drawPixmap(
                self.rect(), self._pixmap.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            )

    def _link_at(self, point: QPointF) -> Selection | None:
        share = QPointF(point.x() / self.width(), point.y() / self.height())
        slack = 4 / self.height()  # so that a very low bar can be hit
        return next(
            (
                link
                for box, link in self.picture.hotspots
                if QRectF(*box).adjusted(0, -slack, 0, slack).contains(share)
            ),
            None,
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(
            Qt.CursorShape.PointingHandCursor
            if self._link_at(event.position())
            else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if selection := self._link_at(event.position()):
            self._open(selection)


class BlockView(QScrollArea):
    def __init__(self, open_pairs: Opener) -> None:
        super().__init__()
        self._open = open_pairs
        self.links: list[Any] = []
        self.blocks: Sequence[Any] = ()
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)

    def show_blocks(self, blocks: Sequence[Any]) -> None:
        if blocks == self.blocks:
            return
        place, self.links, self.blocks = self.verticalScrollBar().value(), [], blocks
        layout = column(*map(self._widget, blocks), None, margin=18)
        layout.setSpacing(12)
        card = holding(layout, "card")
        card.setMaximumWidth(WIDEST * self.font().pointSize() // 10)
        if old := self.takeWidget():
            old.deleteLater()  # a link in it may be in the middle of being clicked
        self.setWidget(holding(row(card)))
        self.verticalScrollBar().setValue(place)

    def _widget(self, block: Any) -> QWidget:
        if isinstance(block, Text):
            return label(f"•  {block.text}" if block.style == "finding" else block.text, block.style)
        if isinstance(block, Picture):
            return PictureView(block, self._open)
        if isinstance(block, Tiles):
            grid = QGridLayout()
            grid.setContentsMargins(0, 0, 0, 0)
            for place, tile in enumerate(block.tiles):
                grid.addWidget(
                    holding(column(self._rich(tile.label, self._tile(tile)), None, margin=10), "card"),
                    *divmod(place, 3),
                )
                grid.setColumnStretch(place % 3, 1)
            return holding(grid)
        return self._rich(block.titles[0], self._grid(block))

    def _rich(self, name: str, html: str) -> RichText:
        made = RichText(name, lambda number: self._open(self.links[int(number)]))
        made.setHtml(html)
        return made

    def _cell(self, cell: Cell) -> str:
        text = escaped(cell.text)
        if cell.link:
            text = link(cell.text, len(self.links))
            self.links.append(cell.link)
        note = f'<br><span style="color:{theme().muted}">{escaped(cell.note)}</span>' if cell.note else ""
        return (f"<b>{text}</b>" if cell.strong else text) + note

    def _tile(self, tile: Tile) -> str:
        t = theme()
        lines = "".join(f'<div style="color:{t.muted}">{escaped(line)}</div>' for line in tile.lines)
        target = (
            f'<div style="color:{ {True: t.agree, False: t.differ, None: t.muted}[tile.met] }">'
            f"{escaped(tile.target)}</div>"
        )
        return (
            f'{escaped(tile.label)}<div style="font-size:{2 * self.font().pointSize()}pt">'
            f"{self._cell(tile.value)}</div><div>{escaped(tile.meaning)}</div>{lines}{target}"
        )

    def _grid(self, grid: Grid) -> str:
        t, sides = theme(), ["right" if numeric else "left" for numeric in grid.numeric]
        rule = f"border-bottom:1px solid {t.rule}"
        head = "".join(
            f'<th align="{side}" width="{100 * width // sum(grid.widths):.0f}%" '
            f'style="{rule}; color:{t.muted}">{escaped(title)}</th>'
            for title, side, width in zip(grid.titles, sides, grid.widths, strict=True)
        )
        rows = "".join(
            "<tr>"
            + "".join(
                f'<td align="{side}" style="{rule}">{self._cell(cell)}</td>'
                for cell, side in zip(cells, sides, strict=True)
            )
            + "</tr>"
            for cells in grid.cells
        )
        return (
            '<table width="100%" cellspacing="0" cellpadding="5" '
            f'style="border-collapse:collapse"><tr>{head}</tr>{rows}</table>'
        )
