"""Numbers that Excel shows with leading zeros, as MRNs often are. The workbook reader gives no formats."""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..arrays import Texts, pc, texts
from .headings import record_fields

EXACT = 1e15  # Excel keeps 15 digits of a number
_STYLES = "xl/styles.xml"
_PLACE = re.compile(rb'\br="([A-Z]+)(\d+)"')
_BLOCK = 1 << 22


def _pattern(code: str) -> str:
    """A format's zeros and dashes, if it shows nothing else."""
    shown = re.sub(r'\[[^]]*]|_.|["\\]', "", code.partition(";")[0])
    return shown if re.fullmatch("0[0-]*0", shown) else ""


def _as_shown(digits: str, pattern: str) -> str:
    """Excel fills the pattern from the right, and puts any further digits in front."""
    digits, parts = digits.zfill(pattern.count("0")), []
    for zeros in pattern.split("-")[:0:-1]:
        cut = len(digits) - len(zeros)
        digits, parts = digits[:cut], [digits[cut:], *parts]
    return "-".join((digits, *parts))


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


def padded_cells(path: Path, sheet: str) -> Iterator[tuple[int, int, str]]:
    """Each such cell's row and column, counted from 0, and its pattern of zeros."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        patterns = _patterns(archive) if _STYLES in archive.namelist() else {}
        if not patterns:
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


class Padding:
    def __init__(self, cells: Iterable[tuple[int, int, str]], first_column: int, headings: list[str]) -> None:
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
