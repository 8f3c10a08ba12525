"""Excel and OpenDocument workbooks."""

import zipfile
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..arrays import Texts, texts
from ..problems import Problem, Question
from ..progress import Progress
from .limits import MOST_WORKBOOK_BYTES, require_within
from .number_formats import padded_cells
from .padding import EXACT, Padding
from .sheet import HEADER_WITHIN, Sheet, find_header, header_strength, tidy

_AT_ONCE = 20_000  # rows
_DAMAGED = "is damaged, or is not a workbook. Open it in Excel and save it again."
# By a word of the reader's own message.
_CAUSES = {
    "password": "is protected by a password. Save a copy without one, and import that.",
    "cell limit": (
        "has a value far outside its table. In Excel, press Ctrl+End and delete that row or column."
    ),
}


def read_workbook(path: Path, wanted: str | None, progress: Progress) -> Sheet:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            require_within(size, MOST_WORKBOOK_BYTES, path.name, "bytes once unzipped")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return _read(path, _choose(book, path.name, wanted), progress)
    except (Problem, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # the reader is Rust, and a panic in it is no Exception
        cause = next((text for word, text in _CAUSES.items() if word in str(error).lower()), _DAMAGED)
        raise Problem(f"{path.name} {cause}") from None


def _read(path: Path, sheet: Any, progress: Progress) -> Sheet:
    top, (first_row, first_column) = _top(sheet.to_python(nrows=HEADER_WITHIN)), sheet.start or (0, 0)
    header = find_header(top)
    headings, start = top[header] if top else [], first_row + header + 1
    padding = Padding(padded_cells(path, sheet.name, progress), first_column, headings)
    parts: list[list[Texts]] = [[] for _ in headings]
    rows, done = islice(sheet.iter_rows(), start, None), start
    while some := list(islice(rows, _AT_ONCE)):
        progress("Reading the workbook", (done - start) / sheet.height)
        padding.pad(some, done)
        for part, cells in zip(parts, zip(*some, strict=True), strict=True):
            part.append(texts(cells if set(map(type, cells)) == {str} else map(_text, cells)))
        done += len(some)
    columns = padding.unified([pa.chunked_array(part, pa.string()) for part in parts])
    return tidy(path.name, headings, columns, np.arange(start, done) + 1, top[:header])


def _top(rows: list[list[Any]]) -> list[list[str]]:
    return [[_text(cell) for cell in row] for row in rows[:HEADER_WITHIN]]


def _choose(book: CalamineWorkbook, name: str, wanted: str | None) -> Any:
    by_name = {title.strip().lower(): title for title in book.sheet_names}
    if wanted is not None:
        if wanted.strip().lower() not in by_name:
            raise Problem(
                f"{name} has no sheet called {wanted}. Its sheets are: {', '.join(book.sheet_names)}."
            )
        return book.get_sheet_by_name(by_name[wanted.strip().lower()], load_merged_cells=False)
    sheets = [
        book.get_sheet_by_name(about.name, load_merged_cells=False)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    used = [sheet for sheet in sheets if sheet.height]
    if not used:
        raise Problem(f"{name} is empty. Check that the export finished.")
    tables = [
        sheet
        for sheet in used
        if max(map(header_strength, _top(sheet.to_python(nrows=HEADER_WITHIN))), default=(0,))[0] > 2
    ]
    candidates = tables or used
    if len(candidates) > 1:
        titles = {sheet.name: sheet.name for sheet in candidates}
        raise Question(f"{name} has several sheets that could hold the list. Which is it?", "sheet", titles)
    return candidates[0]


def _text(cell: Any) -> str:
    if type(cell) is str:
        return cell
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float):
        if abs(cell) >= EXACT:
            return f"{cell:.14E}"  # its last digits are lost, and an id in this form is refused
        return str(int(cell)) if cell % 1 == 0 else repr(cell)
    if isinstance(cell, datetime):
        return cell.date().isoformat() if cell.time() == time.min else cell.isoformat(" ")
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
