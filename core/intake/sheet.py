"""A file's cells as trimmed text, without the rows that are not data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..arrays import Array, Texts, filled, in_parallel, matches, numbers, pc, whole
from ..problems import Problem
from .headings import heading_weight, names_a_patient
from .limits import MOST_COLUMNS, MOST_ROWS, require_within

HEADER_WITHIN = 60  # rows
_SPACE = " \t\r\n\u00a0\u200b\u200e\u200f\ufeff\u202f\u3000"
_SPACE_EDGES = [np.isin(np.arange(256), [space.encode()[end] for space in _SPACE]) for end in (0, -1)]
_TOTAL = (
    r"^[\s*=#(-]*(((grand|sub)[ -]?)?totals?( [a-z ]+)?|average|avg|mean|sum|count|(number|no\.?) of [a-z ]+"
    r"|(row|record|pair)s?( count| in [a-z]+|:)|[\d,.]+ (row|record|pair|duplicate)s?( [a-z ]+)?)"
    r"(:? +[\d,.%]+( [a-z]+)?)?[\s:*=)-]*$"
)
_REMARK = r"^[\s*=#-]*(page \d|end of |(report )?(generated|printed|exported|run)[ :]|confidential|[a-z ]+: )"
_FIGURE = r"^[\d.,%\s-]*$"


class BadRow(NamedTuple):
    row: int
    column: str
    cause: str

    def __str__(self) -> str:
        return f"row {self.row:,}{f', column {self.column}' if self.column else ''}: {self.cause}"


@dataclass
class Sheet:
    name: str
    columns: dict[str, Texts]
    rows: Array  # each row's number as a spreadsheet shows it
    overlong: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, keep: Array) -> "Sheet":
        if keep.all():
            return self
        columns = {name: column.filter(keep) for name, column in self.columns.items()}
        return Sheet(self.name, columns, self.rows[keep], self.overlong)


def trimmed(text: str) -> str:
    return text.strip(_SPACE)


def header_strength(cells: Sequence[str]) -> tuple[int, bool]:
    """How much a row looks like headings: first by those we know, then by having several."""
    named = [cell for cell in map(trimmed, cells) if cell]
    # A line of report parameters has known words too, but with dates or numbers between them.
    figures = sum(bool(re.fullmatch(r"[\d\s:./-]{4,}", cell)) for cell in named)
    return max(0, sum(map(heading_weight, named[:MOST_COLUMNS])) - 2 * figures), len(named) > 1


def find_header(rows: Sequence[Sequence[str]]) -> int:
    top = rows[:HEADER_WITHIN]
    return max(range(len(top)), key=lambda row: header_strength(top[row]), default=0)


def tidy(
    name: str,
    headings: Sequence[str],
    cells: Sequence[Texts],
    rows: Array,
    titles: Iterable[Sequence[str]] = (),
    overlong: Sequence[int] = (),
) -> Sheet:
    require_within(len(rows), MOST_ROWS, name, "rows")
    headings = [" ".join(trimmed(heading).split()) for heading in headings]
    named = zip(headings, in_parallel(_clean, cells), strict=True)
    kept = [(place, heading, column) for place, (heading, column) in enumerate(named, 1)]
    kept = [(place, heading, column) for place, heading, column in kept if heading or filled(column).any()]
    require_within(len(kept), MOST_COLUMNS, name, "columns")
    if not kept:
        raise Problem(f"{name} is empty. Check that the export finished.")
    names = _distinct([heading or f"Column {place}" for place, heading, _ in kept])
    sheet = Sheet(name, dict(zip(names, (column for *_, column in kept), strict=True)), rows, list(overlong))
    return sheet.only(~_furniture(sheet, [heading for _, heading, _ in kept], titles))


def _distinct(headings: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names: dict[str, None] = {}
    for heading in headings:
        seen[heading.lower()] += 1
        nth = seen[heading.lower()]
        name = heading if nth == 1 else f"{heading} (repeat{f' {nth}' * (nth > 2)})"
        while name in names:
            name += "'"
        names[name] = None
    return list(names)


def has_control_characters(column: Texts) -> bool:
    return np.frombuffer(column.buffers()[2] or b"", np.uint8).min(initial=32) < 32


def _edged_with(column: Texts, first: Array, last: Array) -> bool:
    """Whether a cell may begin or end with a marked byte. Far cheaper than trimming and finding no change."""
    _, offsets, data = column.buffers()
    if not data:
        return False
    bounds = np.frombuffer(offsets, np.int32)[column.offset : column.offset + len(column) + 1]
    text = np.frombuffer(data, np.uint8)
    starts, ends = text.take(bounds[:-1], mode="clip"), text.take(bounds[1:] - 1, mode="clip")
    return bool(first[starts].any() or last[ends].any())


def _clean(column: Texts) -> Texts:
    column = whole(column)
    if _edged_with(column, *_SPACE_EDGES):
        column = pc.utf8_trim(column, _SPACE)
    if has_control_characters(column):
        column = pc.replace_substring_regex(column, r"[\x00-\x1f]+", " ")
    # What spreadsheets and our own exports put round a value to keep it text.
    if pc.any(pc.or_(pc.starts_with(column, "'"), pc.starts_with(column, '="'))).as_py():
        column = pc.replace_substring_regex(column, r"""^(?:'([=+\-@\d].*)|="(.*)")$""", r"\1\2")
    return column


def _furniture(sheet: Sheet, headings: list[str], titles: Iterable[Sequence[str]]) -> Array:
    """Blank rows, rules, repeated headings and titles, and totals."""
    columns = list(sheet.columns.values())
    count = np.zeros(len(sheet), np.int16)
    for column in columns:
        count += filled(column)
    repeated = np.arange(len(sheet))
    for heading, column in zip(headings, columns, strict=True):
        if heading and len(repeated):
            cells = column if len(repeated) == len(sheet) else column.take(repeated)
            repeated = repeated[numbers(pc.equal(pc.ascii_lower(cells), heading.lower()))]
    furniture = count == 0
    furniture[repeated] = True
    ruled = np.flatnonzero(numbers(pc.starts_with(columns[0], "--")))
    furniture[ruled] |= np.all([matches(column.take(ruled), r"^[-= ]*$") for column in columns], axis=0)

    lead, place = _first_cells(columns)
    above = [cells for row in titles if (cells := [cell for cell in map(trimmed, row) if cell])]
    titled = numbers(pc.is_in(lead, pa.array([cells[0] for cells in above], pa.string())))
    for row in np.flatnonzero(titled & (count <= max(map(len, above), default=0))).tolist():
        furniture[row] |= [cell for column in columns if (cell := column[row].as_py())] in above

    # A patient can be called Total, Sum or Confidential, so beside other cells a name is never a label.
    is_name = np.array([names_a_patient(heading) for heading in headings])[place]
    furniture |= _where(lead, (count == 1) | ((count == 2) & ~is_name), _REMARK)
    totals = np.flatnonzero(_where(lead, ~is_name | (count <= 2), _TOTAL))
    furniture[totals] |= np.sum([~matches(column.take(totals), _FIGURE) for column in columns], axis=0) <= 1
    return furniture


def _where(column: Texts, among: Array, pattern: str) -> Array:
    found = among.copy()
    found[among] = matches(column.filter(among), pattern)
    return found


def _first_cells(columns: list[Texts]) -> tuple[Texts, Array]:
    """Each row's first cell that has a value, and its column."""
    lead, place = columns[0], np.zeros(len(columns[0]), np.int16)
    for at, column in enumerate(columns[1:], 1):
        if (empty := ~filled(lead)).any():
            lead, place[empty] = pc.if_else(empty, column, lead), at
    return lead, place
