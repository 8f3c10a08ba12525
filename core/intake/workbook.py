"""Excel and OpenDocument workbooks."""

import zipfile
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..arrays import texts
from ..problems import Problem, Question
from .limits import MOST_WORKBOOK_BYTES, require_within
from .sheet import HEADER_WITHIN, Sheet, find_header, header_strength, tidy

_EXACT = 1e15  # Excel keeps 15 digits of a number


def read_workbook(path: Path, wanted: str | None) -> Sheet:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            require_within(size, MOST_WORKBOOK_BYTES, path.name, "bytes once unzipped")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _choose(book, path.name, wanted)
            rows, first = sheet.to_python(), (sheet.start or (0, 0))[0]
    except (Problem, KeyboardInterrupt):
        raise
    except BaseException as error:  # the reader is Rust, and a panic in it is no Exception
        locked = "password" in str(error).lower()
        raise Problem(
            f"{path.name} is protected by a password. Save a copy without one, and import that."
            if locked
            else f"{path.name} is damaged, or is not a workbook. Open it in Excel and save it again."
        ) from None
    top = _top(rows)
    header = find_header(top)
    body = rows[header + 1 :]
    headings = top[header] if top else []
    cells = [texts(_text(row[place]) for row in body) for place in range(len(headings))]
    return tidy(path.name, headings, cells, np.arange(len(body)) + first + header + 2, top[:header])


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
        if abs(cell) >= _EXACT:
            return f"{cell:.14E}"  # its last digits are lost, and an id in this form is refused
        return str(int(cell)) if cell % 1 == 0 else repr(cell)
    if isinstance(cell, datetime):
        return cell.date().isoformat() if cell.time() == time.min else cell.isoformat(" ")
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
