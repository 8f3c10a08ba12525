"""A table as CSV or as a workbook, with users' text kept as text."""

import io
import tempfile
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from ..arrays import Table, in_parallel, pc, texts, whole
from ..problems import Cancelled, Problem
from ..progress import Progress, silent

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


def new_workbook(file: Any, **options: Any) -> Any:
    import xlsxwriter

    as_written = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    return xlsxwriter.Workbook(file, as_written | options)


class _Cancellable(io.BufferedWriter):
    """The workbook writer compresses in one call, so its writes are the only chance to stop it."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(io.FileIO(path, "w"))
        self._progress = progress

    def write(self, data: Any, /) -> int:
        try:
            self._progress("Compressing the workbook", 1)
        except Cancelled:
            self._progress = silent  # the archive has still to close
            raise
        return super().write(data)


def write_workbook(parts: Iterable[Table], path: Path, title: str, progress: Progress) -> None:
    from xlsxwriter.exceptions import FileCreateError

    # Rows spill into a private folder beside the export: in memory they would take gigabytes, and the
    # system's temporary folder is no place for patients.
    with (
        _Cancellable(path, progress) as file,
        tempfile.TemporaryDirectory(dir=path.parent, prefix=path.name) as spill,
    ):
        book = new_workbook(file, constant_memory=True, tmpdir=spill, use_zip64=True)
        sheet = book.add_worksheet(title)
        with sheet.row_data_fh:  # or, after cancelling, Windows could not remove the folder
            _write_rows(book, sheet, parts)
            try:
                book.close()
            except FileCreateError as error:
                raise error.args[0] from None
            except Cancelled as error:
                traceback.clear_frames(error.__traceback__)  # closes the archive while its file is open
                raise


def _write_rows(book: Any, sheet: Any, parts: Iterable[Table]) -> None:
    row = 0
    for part in parts:
        if not row:
            _head(book, sheet, part)
        writers = [
            sheet.write_string if pa.types.is_string(t) else sheet.write_number for t in part.schema.types
        ]
        for values in zip(*(column.to_pylist() for column in part.columns), strict=True):
            row += 1
            for place, value in enumerate(values):
                if value is not None and value != "":
                    writers[place](row, place, value)


def _head(book: Any, sheet: Any, part: Table) -> None:
    bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
    sheet.freeze_panes(1, 0)
    for place, field in enumerate(part.schema):
        sheet.set_column(
            place, place, max(14, len(field.name) + 2), text if pa.types.is_string(field.type) else None
        )
        sheet.write_string(0, place, field.name, bold)
