"""A document's tables as a workbook, with real numbers."""

import io
from typing import Any

from ..core.exporting.writing import new_workbook
from .document import Cell, Document, Grid, Text, Tiles


def workbook_bytes(document: Document) -> bytes:
    output = io.BytesIO()
    book = new_workbook(output, in_memory=True)
    formats = {
        "title": book.add_format({"bold": True, "font_size": 13}),
        "heading": book.add_format({"bold": True}),
        "head": book.add_format({"bold": True, "bottom": 1, "bg_color": "#eef3f7"}),
        "percent": book.add_format({"num_format": "0.00##%"}),
        "count": book.add_format({"num_format": "#,##0"}),
        "fraction": book.add_format({"num_format": "0.0#####"}),
    }
    for section in document.sections:
        sheet = book.add_worksheet(section.title[:31])
        sheet.set_column(0, 0, 52)
        sheet.set_column(1, 9, 19)
        about = (section.title, document.organization, document.subtitle, document.status)
        sheet.write_string(0, 0, " · ".join(filter(None, about)), formats["title"])
        row = 2
        for block in section.blocks:
            if isinstance(block, Tiles):
                block = Grid(
                    ("Indicator", ">Result", "Target"),
                    [[t.label, t.value, t.target] for t in block.tiles],
                    (),
                )
            if isinstance(block, Text):
                sheet.write_string(row, 0, block.text, formats.get(block.style))
                row += 1
            elif isinstance(block, Grid):
                row = _write_grid(sheet, row, block, formats) + 1
    book.close()
    return output.getvalue()


def _write_grid(sheet: Any, row: int, grid: Grid, formats: dict[str, Any]) -> int:
    for place, title in enumerate(grid.titles):
        sheet.write_string(row, place, title, formats["head"])
    for cells in grid.cells:
        row += 1
        for place, cell in enumerate([*cells, *(Cell(cell.note) for cell in reversed(cells) if cell.note)]):
            if cell.value is None:
                sheet.write_string(row, place, "" if cell.text == "–" else cell.text)
            elif cell.percent:
                sheet.write_number(row, place, cell.value / 100, formats["percent"])
            else:
                sheet.write_number(
                    row, place, cell.value, formats["count" if cell.value % 1 == 0 else "fraction"]
                )
    return row + 1
