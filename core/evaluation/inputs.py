"""Files and data frames, as evaluation reads them."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Array, Texts, encoded, filled, numbers, whole
from ..intake.layout import best_columns
from ..intake.reading import read_sheet, sheet_of_table
from ..intake.sheet import Sheet
from ..intake.values import no_value, without_point_zero
from ..problems import Problem
from ..state.identity import keys

Input = Any  # a path, or a pandas data frame


def sheet_of(given: Input, name: str) -> Sheet:
    if isinstance(given, str | Path):
        return read_sheet(Path(given))
    return sheet_of_table(name, pa.Table.from_pandas(given, preserve_index=False))


class Columns:
    """A table whose cells are only compared with each other. A frame's integers stay so, for speed."""

    def __init__(self, given: Input, name: str) -> None:
        self._cells: dict[str, Any]
        if not isinstance(given, str | Path | Sheet):
            found = self._meanings(list(map(str, given.columns)))
            arrays = {
                str(heading): given[heading] for heading in given.columns if str(heading) in found.values()
            }
            if all(isinstance(a.dtype, np.dtype) and a.dtype.kind == "i" for a in arrays.values()):
                self.name, self.rows, self.headings = name, np.arange(1, len(given) + 1), found
                self._cells = {
                    heading: pa.array(array.to_numpy(np.int64)) for heading, array in arrays.items()
                }
                return
        sheet = given if isinstance(given, Sheet) else sheet_of(given, name)
        if sheet.overlong:
            raise Problem(
                f"{sheet.name}, row {sheet.overlong[0]:,}: it has more cells than there are headings."
            )
        self.name, self.rows, self._cells = sheet.name, sheet.rows, sheet.columns
        self.headings = self._meanings(list(sheet.columns))

    @staticmethod
    def _meanings(headings: list[str]) -> dict[str, str]:
        found = (
            best_columns("other", headings) | best_columns("record", headings) | best_columns("row", headings)
        )
        return {
            name: found[name]
            for name in ("x", "y", "id", "source", "block", "entity", "group")
            if name in found
        }

    def first_of(self, *names: str) -> str | None:
        return next((name for name in names if name in self.headings), None)

    def __contains__(self, name: str) -> bool:
        return name in self.headings

    def given(self, name: str) -> Array:
        column = self._cells[self.headings[name]]
        return ~no_value(column) if pa.types.is_string(column.type) else np.ones(len(column), bool)

    def __getitem__(self, name: str) -> Any:
        column = whole(self._cells[self.headings[name]])
        return without_point_zero(column) if pa.types.is_string(column.type) else column

    def required(self, name: str) -> Any:
        if pa.types.is_string(self[name].type) and not (given := filled(self[name])).all():
            raise Problem(
                f"{self.name}, row {self.rows[given.argmin()]:,}, column {self.headings[name]}: it is empty."
            )
        return self[name]


def numbered(*columns: Any) -> tuple[list[Array], int, Any]:
    """One numbering for the values of all the columns, its size, and a function that names numbers."""
    if all(pa.types.is_integer(column.type) for column in columns):
        arrays = [numbers(column) for column in columns]
        top = max(int(array.max(initial=0)) for array in arrays)
        if min(array.min(initial=0) for array in arrays) >= 0 and top < 4 * sum(map(len, arrays)) + 1000:
            return arrays, top + 1, str
    else:
        columns = tuple(column.cast(pa.string()) for column in columns)
    codes, distinct = encoded(pa.chunked_array(columns))
    parts = np.split(codes.astype(np.int64), np.cumsum([len(column) for column in columns])[:-1])
    return parts, len(distinct), lambda number: str(distinct[int(number)].as_py()).replace("\x1f", " ")


def record_keys(source: Texts | None, id_: Texts) -> Texts:
    if source is None:
        return id_
    return whole(keys(source.cast(pa.string()), id_.cast(pa.string())))
