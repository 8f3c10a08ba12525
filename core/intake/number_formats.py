"""Which cells of a workbook have a format of zeros. The workbook reader gives values only."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

from ..progress import Progress

Padded = tuple[int, int, str]  # a row and a column, counted from 0, and the pattern of zeros

_STYLES = "xl/styles.xml"
_PLACE = re.compile(rb'\br="([A-Z]+)(\d+)"')
_BLOCK = 1 << 22
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value"
_PADDING_STYLE = re.compile(rb'min-integer-digits="(?![01]")|:embedded-text')
_SHOWN_PADDED = re.compile(r"0\d+|\d+(-\d+)+")


def padded_cells(path: Path, sheet: str, progress: Progress) -> Iterator[Padded]:
    if not zipfile.is_zipfile(path):
        yield from _in_xls(path, sheet)
        return
    with zipfile.ZipFile(path) as archive:
        if _STYLES in archive.namelist():
            yield from _in_xlsx(archive, sheet)
        elif _has_padding_style(archive):
            yield from _in_ods(archive, sheet, progress)


def _pattern(code: str) -> str:
    """A format's zeros and dashes, if it shows nothing else."""
    shown = re.sub(r'\[[^]]*]|_.|["\\]', "", code.partition(";")[0])
    return shown if re.fullmatch("0[0-]*0", shown) else ""


def _patterns(archive: zipfile.ZipFile) -> dict[bytes, str]:
    """By cell style."""
    styles = ElementTree.fromstring(archive.read(_STYLES))
    formats = styles.iterfind("{*}numFmts/{*}numFmt")
    patterns = {entry.get("numFmtId"): _pattern(entry.get("formatCode", "")) for entry in formats}
    used = (patterns.get(style.get("numFmtId")) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % style: pattern for style, pattern in enumerate(used) if pattern}


def _member(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    about = next(entry.attrib for entry in sheets if entry.get("name") == sheet)
    link = next(value for name, value in about.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    return posixpath.join("/xl", target).lstrip("/")


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[Padded]:
    if not (patterns := _patterns(archive)):
        return
    styled = re.compile(rb'<(?:\w+:)?c [^>]*?\bs="(%b)"[^>]*>' % b"|".join(patterns))
    with archive.open(_member(archive, sheet)) as xml:
        rest = b""
        while block := xml.read(_BLOCK):
            tags, _, rest = (rest + block).rpartition(b">")
            for tag in styled.finditer(tags + b">"):
                if place := _PLACE.search(tag[0]):
                    column = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(place[1])))
                    yield int(place[2]) - 1, column - 1, patterns[tag[1]]


def _in_xls(path: Path, name: str) -> Iterator[Padded]:
    import xlrd

    # Its remarks would go to the terminal, and may quote cells.
    lenient = {"logfile": io.StringIO(), "ignore_workbook_corruption": True, "encoding_override": "cp1252"}
    with xlrd.open_workbook(
        str(path), formatting_info=True, on_demand=True, ragged_rows=True, **lenient
    ) as book:
        by_format = {key: _pattern(entry.format_str or "") for key, entry in book.format_map.items()}
        patterns = {
            at: found for at, xf in enumerate(book.xf_list) if (found := by_format.get(xf.format_key))
        }
        if patterns:
            sheet = book.sheet_by_name(name)
            for row, cells in enumerate(sheet.get_rows()):
                yield from (
                    (row, at, patterns[c.xf_index]) for at, c in enumerate(cells) if c.xf_index in patterns
                )


def _has_padding_style(archive: zipfile.ZipFile) -> bool:
    """An ods file's styles are in a part of their own, or before its cells."""
    for name in {"styles.xml", "content.xml"}.intersection(archive.namelist()):
        with archive.open(name) as xml:
            if _PADDING_STYLE.search(xml.read(_BLOCK)):
                return True
    return False


def _in_ods(archive: zipfile.ZipFile, sheet: str, progress: Progress) -> Iterator[Padded]:
    """Here a cell holds its text as shown, beside its value."""
    row, found = 0, []
    with archive.open("content.xml") as xml:
        for _, element in ElementTree.iterparse(xml):
            if element.tag == f"{_TABLE}table":
                if element.get(f"{_TABLE}name") == sheet:
                    for rows, columns, pattern in found:
                        yield from ((*place, pattern) for place in product(rows, columns))
                    return
                row, found = 0, []
            elif element.tag == f"{_TABLE}table-row":
                rows, column = _span(element, row, "rows"), 0
                for cell in element:
                    columns = _span(cell, column, "columns")
                    if cell.get(_VALUE) and _SHOWN_PADDED.fullmatch(shown := cell.findtext("{*}p", "")):
                        found.append((rows, columns, re.sub(r"\d", "0", shown)))
                    column = columns.stop
                row = rows.stop
                if row % 1000 == 0:
                    progress("Reading the workbook's formats", 0)
                element.clear()


def _span(element: ElementTree.Element, start: int, what: str) -> range:
    return range(start, start + int(element.get(f"{_TABLE}number-{what}-repeated", 1)))
