"""A table as CSV or as a workbook, with users' text kept as text."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from ..arrays import Table, in_parallel, pc, texts, whole
from ..problems import Problem

SUFFIXES = (".csv", ".xlsx")
SHEET_ROWS = 1_048_575
_arrow_csv: Any = pyarrow.csv


def require_format(target: Path, rows: int) -> None:
    if target.suffix.lower() not in SUFFIXES:
        raise Problem(f"{target.name} must end in .csv or .xlsx.")
    if target.suffix.lower() == ".xlsx" and rows > SHEET_ROWS:
        raise Problem(f"{rows:,} rows do not fit on an Excel sheet. Export them as .csv.")


def _inert(column: Any) -> Any:
    """A spreadsheet runs a cell that begins like a formula. Import takes the apostrophe off again."""
    if not pa.types.is_string(column.type):
        return column
    column = whole(column)
    risky = pc.is_in(
        pc.binary_slice(column.view(pa.binary()), 0, 1), pa.array([b"=", b"+", b"-", b"@", b"\t", b"\r"])
    )
    return (
        pc.if_else(risky, pc.binary_join_element_wise("'", column, ""), column)
        if pc.any(risky).as_py()
        else column
    )


def write_csv(parts: Iterable[Table], path: Path) -> None:
    with path.open("wb") as file:
        file.write("\ufeff".encode())  # or Excel reads UTF-8 as Windows-1252
        for place, part in enumerate(parts):
            safe = pa.table(
                in_parallel(_inert, part.columns), names=_inert(texts(part.column_names)).to_pylist()
            )
            _arrow_csv.write_csv(
                safe, file, _arrow_csv.WriteOptions(include_header=place == 0, batch_size=16384)
            )


def new_workbook(file: Any) -> Any:
    import xlsxwriter

    # In memory, since the library would otherwise spill the cells to temporary files.
    options = {
        "in_memory": True,
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "nan_inf_to_errors": True,
    }
    return xlsxwriter.Workbook(file, options)


def write_workbook(parts: Iterable[Table], path: Path, title: str) -> None:
    with path.open("wb") as file:
        book = new_workbook(file)
        sheet, row = book.add_worksheet(title), 1
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        for part in parts:
            for place, (name, column) in enumerate(zip(part.column_names, part.columns, strict=True)):
                is_text = pa.types.is_string(column.type)
                sheet.write_string(0, place, name, bold)
                sheet.set_column(place, place, max(14, len(name) + 2), text if is_text else None)
                write = sheet.write_string if is_text else sheet.write_number
                for offset, value in enumerate(column.to_pylist()):
                    if value not in (None, ""):
                        write(row + offset, place, value)
            row += part.num_rows
        book.close()
