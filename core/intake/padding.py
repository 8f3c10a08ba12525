"""Numbers that a spreadsheet shows with leading zeros, as MRNs often are."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ..arrays import Texts, pc, texts
from .headings import record_fields
from .number_formats import Padded

EXACT = 1e15  # Excel keeps 15 digits of a number


def _as_shown(digits: str, pattern: str) -> str:
    """Excel fills the pattern from the right, and puts any further digits in front."""
    digits, parts = digits.zfill(pattern.count("0")), []
    for zeros in pattern.split("-")[:0:-1]:
        cut = len(digits) - len(zeros)
        digits, parts = digits[:cut], [digits[cut:], *parts]
    return "-".join((digits, *parts))


class Padding:
    def __init__(self, cells: Iterable[Padded], first_column: int, headings: list[str]) -> None:
        self._patterns: dict[int, dict[int, str]] = defaultdict(dict)
        for row, column, pattern in cells:
            if 0 <= column - first_column < len(headings):
                self._patterns[row][column - first_column] = pattern
        self._id_columns = {place for place, heading in enumerate(headings) if "id" in record_fields(heading)}
        self._ids: dict[str, str] = {}

    def pad(self, rows: list[list[Any]], first_row: int) -> None:
        for place, row in enumerate(rows if self._patterns else (), first_row):
            for column, pattern in self._patterns.pop(place, {}).items():
                if type(number := row[column]) in (int, float) and 0 <= number < EXACT and number % 1 == 0:
                    shown = _as_shown(digits := str(int(number)), pattern)
                    row[column] = self._ids.setdefault(digits, shown) if column in self._id_columns else shown

    def unified(self, columns: list[Texts]) -> list[Texts]:
        """A number that one cell pads and another does not is one id."""
        plain, padded = texts(self._ids), texts(self._ids.values())
        for place in self._id_columns if self._ids else ():
            columns[place] = pc.coalesce(padded.take(pc.index_in(columns[place], plain)), columns[place])
        return columns
