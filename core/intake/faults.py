"""The rows of a file that cannot be used, each with its first fault."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..problems import Problem
from .sheet import BadRow, Sheet

LISTED = 1000


@dataclass
class BadRows(Problem):
    file: str
    rows: list[BadRow]
    count: int

    def __post_init__(self) -> None:
        self.args = (self.file, self.rows, self.count)

    def __str__(self) -> str:
        more = self.count - 1
        others = (
            f" {more:,} more {'row has a fault' if more == 1 else 'rows have faults'} too." if more else ""
        )
        return f"{self.file}, {self.rows[0]}.{others}"


class Faults:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.bad = np.zeros(len(sheet), bool)
        cause = (
            "it has more cells than there are headings; a value may hold a separator without quotation marks"
        )
        self._found = [BadRow(row, "", cause) for row in sheet.overlong[:LISTED]]

    def add(self, rows: Array, column: str, cause: str) -> None:
        """`rows` is a mask over the sheet, or places in it."""
        faulty = np.zeros_like(self.bad)
        faulty[rows] = True
        new = self._sheet.rows[faulty & ~self.bad]
        self._found += [BadRow(row, column, cause) for row in new[:LISTED].tolist()]
        self.bad |= faulty

    @property
    def count(self) -> int:
        return int(self.bad.sum()) + len(self._sheet.overlong)

    @property
    def listed(self) -> list[BadRow]:
        return sorted(self._found)[:LISTED]

    def refuse(self) -> None:
        if self.count:
            raise BadRows(self._sheet.name, self.listed, self.count)
