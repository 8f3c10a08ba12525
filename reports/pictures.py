"""Charts as pictures for the window, with the places that open pairs."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from ..core.review.selection import Selection
from .document import Block, Chart, Ink

WIDTH = 640  # points
DPI = 200


@dataclass(frozen=True)
class Picture:
    png: bytes
    height: float
    description: str
    hotspots: list[tuple[tuple[float, float, float, float], Selection]]  # left, top, width, height as shares


def picture(chart: Chart, ink: Ink) -> Picture:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure((WIDTH / 72, chart.height / 72), dpi=DPI, frameon=False)
    canvas, png = FigureCanvasAgg(figure), io.BytesIO()
    links = chart.draw(figure, ink)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the table beside a chart has every name in full
        canvas.print_png(png, pil_kwargs={"compress_level": 1})
    boxes = [
        (artist.get_window_extent().transformed(figure.transFigure.inverted()), link)
        for artist, link in links
    ]
    spots = [
        ((float(b.xmin), float(1 - b.ymax), float(abs(b.width)), float(abs(b.height))), link)
        for b, link in boxes
    ]
    return Picture(png.getvalue(), chart.height, chart.description, spots)


def with_pictures(blocks: Sequence[Block], ink: Ink) -> list[Block | Picture]:
    return [picture(block, ink) if isinstance(block, Chart) else block for block in blocks]
