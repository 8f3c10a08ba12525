"""Any container that we read becomes a sheet of text."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Table, Texts, pc, texts
from ..files import is_workspace
from ..problems import Problem
from ..progress import Progress, silent
from .limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, require_within
from .sheet import Sheet, tidy

SUFFIXES = (".csv", ".tsv", ".txt", ".psv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")


def read_sheet(path: Path, sheet: str | None = None, progress: Progress = silent) -> Sheet:
    progress("Reading the file", 0)
    try:
        require_within(path.stat().st_size, MOST_BYTES, path.name, "bytes")
        if is_workspace(path):
            raise Problem(f"{path.name} is a MatchDesk workspace, not a list. Open it instead.")
        with path.open("rb") as file:
            signature = file.read(4)
        if signature == b"PAR1":
            return _read_parquet(path)
        if signature in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            from .workbook import read_workbook

            return read_workbook(path, sheet, progress)
        from .delimited import read_delimited

        return read_delimited(path)
    except OSError as error:
        raise Problem(
            f"{path} could not be read: {error.strerror}. Check the name, and that no program has it locked."
        ) from None


def _read_parquet(path: Path) -> Sheet:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            require_within(file.metadata.num_rows, MOST_ROWS, path.name, "rows")
            require_within(len(file.schema_arrow), MOST_COLUMNS, path.name, "columns")
            table = file.read()
        table.validate(full=True)
        return sheet_of_table(path.name, table)
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise Problem(f"{path.name} is a damaged Parquet file. Export it again.") from None


def sheet_of_table(name: str, table: Table) -> Sheet:
    kept = [place for place, title in enumerate(table.column_names) if not title.startswith("__index_level_")]
    cells = [_as_text(table.column(place)) for place in kept]
    return tidy(name, [table.column_names[place] for place in kept], cells, np.arange(table.num_rows) + 1)


def _as_text(column: Any) -> Texts:
    if pa.types.is_nested(column.type):
        return texts("" if value is None else str(value) for value in column.to_pylist())
    if not pa.types.is_floating(column.type):
        return column.cast(pa.string()).fill_null("")
    # pandas stores whole numbers as floats when one is missing, and Arrow would print large ones as 1e+11.
    exact = 2.0 ** (np.finfo(column.type.to_pandas_dtype()).nmant + 1)
    integral = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), exact))
    digits = pc.if_else(integral, column, 0.0).cast(pa.int64()).cast(pa.string())
    return pc.if_else(
        pc.is_nan(column), "", pc.if_else(integral, digits, column.cast(pa.string()))
    ).fill_null("")
