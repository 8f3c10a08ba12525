"""A report as plain data. The PDF, the workbook and the dashboard each lay out the same sections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..core.metrics.figure import Figure, count_text
from ..core.review.selection import Selection

SECTIONS = {
    "summary": "Summary",
    "himss": "HIMSS indicators",
    "trends": "Trends",
    "sources": "Where duplicates arise",
    "causes": "Why they arise",
    "workload": "Workload",
    "quality": "Samples and reviewer agreement",
    "algorithm": "Algorithm performance",
    "methods": "Methods",
}


@dataclass(frozen=True)
class Options:
    paper: str = "letter"
    without: tuple[str, ...] = ()
    staff_names: bool = False
    comments: str = ""
    issued: bool = False


class Ink(NamedTuple):
    """Colours by meaning. They differ in lightness too, for greyscale printers and colour blindness."""

    text: str = "#1c2733"
    muted: str = "#566573"
    rule: str = "#d3dae1"
    wash: str = "#eef3f7"
    paper: str = "#ffffff"
    main: str = "#14507d"
    second: str = "#e08a2e"
    third: str = "#a9c6dd"
    good: str = "#1b6b45"
    bad: str = "#a3330f"


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    percent: bool = False
    link: Any = None  # the pairs behind it; on the dashboard, also another place to go
    note: str = ""
    strong: bool = False


def count(value: float | None, link: Selection | None = None) -> Cell:
    return Cell(count_text(value), value, link=link if value else None)


def result(figure: Figure, link: Selection | None = None) -> Cell:
    return Cell(
        figure.text(), figure.value, figure.percent, link if figure.value is not None else None, strong=True
    )


@dataclass(frozen=True)
class Text:
    text: str
    style: str = "body"  # or note, heading, finding, notice


@dataclass(frozen=True)
class Grid:
    """A heading that starts with > is over numbers. Widths are shares of the page."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    widths: Sequence[float]

    @property
    def titles(self) -> list[str]:
        return [heading.removeprefix(">") for heading in self.headings]

    @property
    def numeric(self) -> list[bool]:
        return [heading.startswith(">") for heading in self.headings]

    @property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows]


@dataclass(frozen=True)
class Tile:
    label: str
    value: Cell
    lines: Sequence[str]
    target: str = ""
    met: bool | None = None
    meaning: str = ""


@dataclass(frozen=True)
class Tiles:
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Chart:
    """`draw` takes a matplotlib figure and the ink, and returns the artists that stand for pairs."""

    draw: Callable[[Any, Ink], list[tuple[Any, Selection]]]
    height: float  # points
    description: str


Block = Text | Grid | Tiles | Chart


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    organization: str
    subtitle: str
    status: str
    footer: str
    sections: Sequence[Section]
    logo: bytes | None = None
    options: Options = field(default_factory=Options)
