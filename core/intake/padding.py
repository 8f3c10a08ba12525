"""Numbers that Excel shows with leading zeros, as MRNs often are. The workbook reader gives no formats."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

_STYLES = "xl/styles.xml"
_PLACE = re.compile(rb'\br="([A-Z]+)(\d+)"')
_BLOCK = 1 << 22


def _widths(archive: zipfile.ZipFile) -> dict[bytes, int]:
    """The cell styles whose format is all zeros, with their number."""
    styles = ElementTree.fromstring(archive.read(_STYLES))
    padded = {
        entry.get("numFmtId"): len(found[0])
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        if (found := re.fullmatch("00+", entry.get("formatCode", "").removesuffix(";@")))
    }
    used = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % style: padded[number] for style, number in enumerate(used) if number in padded}


def _member(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    about = next(entry.attrib for entry in sheets if entry.get("name") == sheet)
    link = next(value for name, value in about.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    return posixpath.join("/xl", target).lstrip("/")


def padded_cells(path: Path, sheet: str) -> Iterator[tuple[int, int, int]]:
    """Each such cell's row and column, counted from 0, and how many digits it shows."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        widths = _widths(archive) if _STYLES in archive.namelist() else {}
        if not widths:
            return
        styled = re.compile(rb'<(?:\w+:)?c [^>]*?\bs="(%b)"[^>]*>' % b"|".join(widths))
        with archive.open(_member(archive, sheet)) as xml:
            rest = b""
            while block := xml.read(_BLOCK):
                tags, _, rest = (rest + block).rpartition(b">")
                for tag in styled.finditer(tags + b">"):
                    if place := _PLACE.search(tag[0]):
                        column = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(place[1])))
                        yield int(place[2]) - 1, column - 1, widths[tag[1]]
