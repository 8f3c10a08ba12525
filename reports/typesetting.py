"""The PDF's paragraphs and tables. All text passes through `paragraph`, which escapes it."""

from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Paragraph, Table

from .document import Cell, Grid, Ink, Tile, Tiles
from .fonts import BOLD, REGULAR, runs

INK = Ink()
_ALL = (0, 0), (-1, -1)
_CELL_SIZE = 7.8


def _style(size: float, bold: bool = False, colour: Any = INK.text, **more: Any) -> ParagraphStyle:
    font = BOLD if bold else REGULAR
    return ParagraphStyle(
        "",
        fontName=font,
        fontSize=size,
        leading=size * 1.32,
        textColor=colour,
        bulletFontName=REGULAR,
        **more,
    )


_STYLES = {
    "title": _style(23, True, INK.main),
    "organization": _style(10.5, colour=INK.muted),
    "subtitle": _style(11.5),
    "section": _style(13, True, INK.main, spaceBefore=16, spaceAfter=6),
    "heading": _style(9.6, True, spaceBefore=10, spaceAfter=4),
    "body": _style(8.8, spaceAfter=6),
    "finding": _style(8.8, leftIndent=11, spaceAfter=4.5, bulletColor=INK.main),
    "note": _style(7.6, colour=INK.muted, spaceAfter=6),
    "notice": _style(
        8.4, backColor="#fdf1e0", borderPadding=5, leftIndent=5, rightIndent=5, spaceBefore=4, spaceAfter=12
    ),
    "tile label": _style(7.2, True, INK.main, spaceAfter=3),
    "tile value": _style(19.5, True, spaceAfter=2),
    "tile meaning": _style(7.2, spaceAfter=3),
    "tile line": _style(7.2, colour=INK.muted),
    "met": _style(7.2, True, INK.good),
    "missed": _style(7.2, True, INK.bad),
}
for _side, _alignment in (("left", TA_LEFT), ("right", TA_RIGHT)):
    _STYLES[f"head {_side}"] = _style(7.2, True, INK.main, alignment=_alignment)
    _STYLES[f"cell {_side}"] = _style(_CELL_SIZE, alignment=_alignment)
    _STYLES[f"strong {_side}"] = _style(_CELL_SIZE, True, alignment=_alignment)
    _STYLES[f"aside {_side}"] = _style(6.9, colour=INK.muted, alignment=_alignment)


def paragraph(text: str, style: str) -> Paragraph:
    """Unescaped, reportlab would drop <East> from a name, or fetch an <img>."""
    pieces = ((escape(piece), font) for piece, font in runs(text, ""))
    marked = "".join(f'<font name="{font}">{piece}</font>' if font else piece for piece, font in pieces)
    return Paragraph(marked.replace("\n", "<br/>"), _STYLES[style], "•" if style == "finding" else None)


def _padding(across: float, down: float) -> list[Any]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    return [("FONTNAME", *_ALL, REGULAR), *((f"{side}PADDING", *_ALL, room) for side, room in sides.items())]


def _cell(cell: Cell, side: str) -> list[Paragraph]:
    main = paragraph(cell.text[:600], f"{'strong' if cell.strong else 'cell'} {side}")
    return [main, paragraph(cell.note, f"aside {side}")] if cell.note else [main]


def opening_rows(rows: int) -> int:
    """How many stay together at a table's top, so that none is alone on either side of a page break."""
    return rows if rows <= 5 else 3


def grid_table(grid: Grid, width: float) -> Table:
    sides, cells = ["right" if numeric else "left" for numeric in grid.numeric], grid.cells
    widths = [width * share / sum(grid.widths) for share in grid.widths]
    for place, side in enumerate(sides):
        # A long number takes room from the first column, and is never broken over two lines.
        longest = max(
            (stringWidth(row[place].text, BOLD, _CELL_SIZE) for row in cells if row[place].value is not None),
            default=0,
        )
        extra = max(0, longest + 9 - widths[place]) if side == "right" else 0
        widths[0], widths[place] = widths[0] - extra, widths[place] + extra
    rows: list[Any] = [
        [paragraph(title, f"head {side}") for title, side in zip(grid.titles, sides, strict=True)]
    ]
    rows += [[_cell(cell, side) for cell, side in zip(row, sides, strict=True)] for row in cells]
    style = [
        ("BACKGROUND", (0, 0), (-1, 0), INK.wash),
        ("LINEBELOW", *_ALL, 0.4, INK.rule),
        ("VALIGN", *_ALL, "TOP"),
    ]
    style += [("NOSPLIT", (0, 0), (-1, opening_rows(len(rows)) - 1)), ("NOSPLIT", (0, -2), (-1, -1))]
    return Table(
        rows,
        widths,
        style=[*style, *_padding(4, 3.2 if any(row[0].note for row in cells) else 2.6)],
        repeatRows=1,
        spaceAfter=8,
    )


def _tile(tile: Tile) -> list[Paragraph]:
    lines = [
        paragraph(tile.label, "tile label"),
        paragraph(tile.value.text, "tile value"),
        paragraph(tile.meaning, "tile meaning"),
    ]
    lines += [paragraph(line, "tile line") for line in tile.lines]
    return lines + [
        paragraph(tile.target, {True: "met", False: "missed", None: "tile line"}[tile.met])
    ] * bool(tile.target)


def tile_table(tiles: Tiles, width: float) -> Table:
    cells = [_tile(tile) for tile in tiles.tiles]
    style = [("BACKGROUND", *_ALL, INK.wash), ("INNERGRID", *_ALL, 5, INK.paper), ("VALIGN", *_ALL, "TOP")]
    return Table(
        [cells[at : at + 3] for at in range(0, len(cells), 3)],
        [width / 3] * 3,
        style=[*style, *_padding(8, 10)],
        spaceAfter=4,
    )


def sign_off(width: float) -> Table:
    labels = [
        paragraph(text, "tile line") for text in ("Prepared by", "", "Date", "", "Approved by", "", "Date")
    ]
    lines = [("LINEABOVE", (place, 1), (place, 1), 0.5, INK.muted) for place in (0, 2, 4, 6)]
    shares = (0.31, 0.02, 0.14, 0.06, 0.31, 0.02, 0.14)
    style = [*lines, *_padding(0, 2), ("NOSPLIT", *_ALL)]
    return Table([[""] * 7, labels], [width * share for share in shares], [30, 14], style=style)
