"""Comma, semicolon, tab and pipe-separated text."""

import csv
import io
import re
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from charset_normalizer import from_bytes

from ..arrays import numbers, pc, texts
from ..problems import Problem
from .limits import MOST_COLUMNS, require_within
from .sheet import HEADER_WITHIN, Sheet, find_header, has_control_characters, header_strength, tidy, trimmed

_HEAD_BYTES = 1 << 17
_DELIMITERS = ",;\t|"
_arrow_csv: Any = pyarrow.csv


def read_delimited(path: Path) -> Sheet:
    data = _utf8(path)
    head = data[:_HEAD_BYTES].decode(errors="ignore")
    lines = list(islice(io.StringIO(head, newline=""), 4 * HEADER_WITHIN))
    delimiter, (above, ends) = max(
        ((delimiter, _top_rows(lines, delimiter)) for delimiter in _DELIMITERS),
        key=lambda tried: max(map(header_strength, tried[1][0]), default=(0, False)),
    )
    if not above:
        raise Problem(f"{path.name} is empty. Check that the export finished.")
    header = find_header(above)
    headings = above[header]
    require_within(sum(bool(trimmed(heading)) for heading in headings), MOST_COLUMNS, path.name, "columns")
    start = len("".join(lines[: ends[header]]).encode())
    body, quoted = pa.py_buffer(data)[start:], data.find(b'"', start) >= 0
    if re.search(f'{re.escape(delimiter)} +"', head):
        # Arrow takes a quotation mark as one only at the very start of a cell.
        cell = rb'("(?:[^"]|"")*")|(?<=%b) +(?=")' % re.escape(delimiter).encode()
        body = pa.py_buffer(re.sub(cell, rb"\1", body.to_pybytes()))
    try:
        cells, rows, overlong = _parse(body, delimiter, len(headings), quoted)
    except (pa.ArrowException, csv.Error):
        raise Problem(
            f"{path.name} cannot be split into rows: a quotation mark is opened and never closed, "
            "or the file is not a table. Export it again."
        ) from None
    del data, body
    rows += header + 2
    if quoted:
        _refuse_open_quotes(path.name, headings, cells, rows, delimiter)
    return tidy(path.name, headings, cells, rows, above[:header], [row + header + 2 for row in overlong])


def _utf8(path: Path) -> bytes:
    # A one-character sample leaves the choice to which encoding fits every byte, not to how names look.
    match = from_bytes(
        path.read_bytes(),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=100,
    ).best()
    as_is = match is not None and match.encoding == "utf_8" and not match.bom
    data = b"\0" if match is None else bytes(match.raw) if as_is else str(match).encode()
    if b"\0" in data[:_HEAD_BYTES]:
        raise Problem(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook or a Parquet file. "
            "Save it as CSV UTF-8 or as an Excel workbook."
        )
    return data


def _top_rows(lines: list[str], delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each ends."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(row, reader.line_num) for row in islice(reader, HEADER_WITHIN)]
    return [row for row, _ in rows], [end for _, end in rows]


def _parse(body: Any, delimiter: str, width: int, quoted: bool) -> tuple[list[Any], Any, list[int]]:
    """The cells, each row's place from 0, and the places of rows with too many cells."""
    names = [str(place) for place in range(width)]
    ragged: list[tuple[int, str]] = []

    def set_aside(row: Any) -> str:
        ragged.append((row.number - 1, row.text))
        return "skip"

    def read(handler: Any) -> Any:
        return _arrow_csv.read_csv(
            pa.BufferReader(body),
            _arrow_csv.ReadOptions(column_names=names, use_threads=handler is None, block_size=1 << 23),
            _arrow_csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=handler,
            ),
            _arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    if not body.size:
        return [texts([])] * width, np.arange(0), []
    try:
        table = read(None)
    except pa.ArrowInvalid:
        table = read(set_aside)  # only a single thread knows row numbers
    if not ragged:
        return table.columns, np.arange(table.num_rows), []

    # Spreadsheets leave empty cells off the end of a row, or add some.
    mended, overlong = {}, []
    for place, text in ragged:
        row = next(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), [])
        if any(map(trimmed, row[width:])):
            overlong.append(place)
        else:
            mended[place] = row[:width] + [""] * (width - len(row))
    regular = np.delete(np.arange(table.num_rows + len(ragged)), [place for place, _ in ragged])
    places = np.concatenate((regular, np.fromiter(mended, np.int64)))
    order = np.argsort(places, kind="stable")
    cells = [
        pa.chunked_array([*column.chunks, texts(row[place] for row in mended.values())]).take(order)
        for place, column in enumerate(table.columns)
    ]
    return cells, places[order], overlong


def _refuse_open_quotes(name: str, headings: list[str], cells: list[Any], rows: Any, delimiter: str) -> None:
    """A stray quotation mark swallows the rows after it into one cell, where nobody would miss them."""
    between = f"[^\\n{re.escape(delimiter)}]*{re.escape(delimiter)}"
    for place, (heading, column) in enumerate(zip(headings, cells, strict=True)):
        if not any(map(has_control_characters, column.chunks)):
            continue
        broken = np.flatnonzero(numbers(pc.match_substring(column, "\n")))
        # The swallowed text holds the rest of its own row and the start of another.
        needed = max(1, len(cells) - 1)
        for row in broken.tolist():
            text = column[row].as_py()
            rest_of_row = re.match(f"(?:{between}){{{len(cells) - 1 - place}}}", text)
            if text.count(delimiter) >= needed and rest_of_row:
                raise Problem(
                    f"{name}, row {rows[row]:,}, column {heading}: "
                    "a quotation mark is opened and not closed, "
                    "so the rows after it cannot be told apart. Remove it, or export the file again."
                )
