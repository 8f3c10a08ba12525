"""matplotlib figures drawn straight onto the PDF's canvas, as vectors with selectable text."""

from typing import Any

from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path
from reportlab.platypus import Flowable

from .document import Chart, Ink
from .fonts import BOLD, REGULAR, draw, width_of


def _font(properties: Any) -> tuple[str, float]:
    return BOLD if properties.get_weight() == "bold" else REGULAR, properties.get_size_in_points()


class _Renderer(RendererBase):
    def __init__(self, canvas: Any, width: float, height: float) -> None:
        super().__init__()
        self._canvas, self._size = canvas, (width, height)

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._size

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> tuple[float, float, float]:
        font, size = _font(prop)
        return width_of(s, font, size), size, 0.22 * size

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        canvas = self._canvas
        canvas.saveState()
        canvas.translate(x, y)
        canvas.rotate(angle)
        canvas.setFillColorRGB(*gc.get_rgb()[:3])
        draw(canvas, 0, 0, s, *_font(prop))
        canvas.restoreState()

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        canvas, colour = self._canvas, gc.get_rgb()
        stroke = gc.get_linewidth() > 0 and colour[3] > 0
        opacity = 0 if rgbFace is None else rgbFace[3] if len(rgbFace) > 3 else 1
        segments = list(path.iter_segments(transform, simplify=path.should_simplify and not opacity))
        if not segments or not (stroke or opacity):
            return
        canvas.saveState()
        if (clip := gc.get_clip_rectangle()) is not None:
            window = canvas.beginPath()
            window.rect(*clip.bounds)
            canvas.clipPath(window, stroke=0)
        outline = canvas.beginPath()
        steps = {Path.MOVETO: outline.moveTo, Path.LINETO: outline.lineTo, Path.CURVE4: outline.curveTo}
        for points, code in segments:
            outline.close() if code == Path.CLOSEPOLY else steps[code](*points.tolist())
        if stroke:
            offset, dashes = gc.get_dashes()
            canvas.setDash(list(dashes or ()), offset or 0)
            canvas.setLineWidth(gc.get_linewidth())
            canvas.setLineJoin(1)
            canvas.setStrokeColorRGB(*colour)
        if rgbFace is not None:
            canvas.setFillColorRGB(*rgbFace[:3], alpha=opacity)
        canvas.drawPath(outline, stroke=int(stroke), fill=int(opacity > 0))
        canvas.restoreState()


class ChartFlowable(Flowable):
    def __init__(self, chart: Chart, width: float) -> None:
        super().__init__()
        self._chart, self.width, self.height = chart, width, chart.height
        self.spaceAfter = 8

    def draw(self) -> None:
        figure = Figure((self.width / 72, self.height / 72), dpi=72, frameon=False)
        renderer = _Renderer(self.canv, self.width, self.height)
        canvas: Any = FigureCanvasBase(figure)
        canvas.get_renderer = lambda: renderer
        self._chart.draw(figure, Ink())
        figure.draw(renderer)
