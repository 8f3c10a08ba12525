"""The embedded typeface. The PDF standard's own fonts silently lose letters such as Ł and ễ."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"

# For what DejaVu lacks. PDF readers supply these two, so they are not embedded.
_CHINESE, _KOREAN = "STSong-Light", "HYSMyeongJo-Medium"
_EAST_ASIAN = re.compile(
    "([\\uac00-\\ud7a3]+)|([\\u3000-\\u30ff\\u3400-\\u4dbf\\u4e00-\\u9fff\\uff00-\\uff5e]+)"
)


@cache
def register_fonts() -> None:
    for name in (REGULAR, BOLD):
        pdfmetrics.registerFont(TTFont(name, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")))
    pdfmetrics.registerFontFamily(REGULAR, REGULAR, BOLD, REGULAR, BOLD)


@cache
def _supplied(name: str) -> str:
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont

    pdfmetrics.registerFont(UnicodeCIDFont(name))
    pdfmetrics.registerFontFamily(name)
    return name


def runs(text: str, font: str) -> Iterator[tuple[str, str]]:
    """The text in pieces, each with a font that has its letters."""
    for piece, name in zip(_EAST_ASIAN.split(text), cycle((font, _KOREAN, _CHINESE)), strict=False):
        if piece:
            yield piece, font if name == font else _supplied(name)


def width_of(text: str, font: str, size: float) -> float:
    return sum(pdfmetrics.stringWidth(piece, name, size) for piece, name in runs(text, font))


def draw(canvas: Any, x: float, y: float, text: str, font: str, size: float) -> None:
    line = canvas.beginText(x, y)
    for piece, name in runs(text, font):
        line.setFont(name, size)
        line.textOut(piece)
    canvas.drawText(line)
