"""The charts. Each draws on a bare figure and returns the artists that stand for pairs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.clock import date_of
from ..core.metrics.catalog import KPIS
from ..core.metrics.thresholds import Curve
from ..core.model import Verdict
from ..core.review.selection import Selection
from ..core.summary.trends import Trend
from .document import Ink
from .links import behind

Links = list[tuple[Any, Selection]]
Bar = tuple[str, float, str, Selection | None]
SIZE = 7.5
_LONGEST_LABEL = 44


def _axes(
    figure: Any, ink: Ink, box: tuple[float, float, float, float], title: str = "", grid: str = "y"
) -> Any:
    """`box` is left, bottom, width and height in points. A layout engine would be far slower."""
    width, height = figure.get_size_inches() * 72
    axes = figure.add_axes(
        (box[0] / width, box[1] / height, box[2] / width, box[3] / height), facecolor="none"
    )
    for side, spine in axes.spines.items():
        spine.set(visible=side == "bottom", color=ink.muted, linewidth=0.6)
    axes.tick_params(labelsize=SIZE, colors=ink.muted, length=0, pad=3)
    axes.locator_params(nbins=4)
    if grid:
        axes.grid(axis=grid, color=ink.rule, linewidth=0.5)
    axes.set_axisbelow(True)
    if title:
        figure.text(
            (box[0] - 30) / width,
            (box[1] + box[3] + 9) / height,
            title,
            size=8.5,
            weight="bold",
            color=ink.text,
        )
    return axes


def _panels(figure: Any, ink: Ink, titles: Sequence[str], below: float, foot: float = 0) -> list[Any]:
    width, height = figure.get_size_inches() * 72
    columns = min(2, len(titles))
    wide, tall = width / columns, (height - foot) / math.ceil(len(titles) / columns)
    boxes = [
        (n % 2 * wide + 38, height - (n // 2 + 1) * tall + below, wide - 54, tall - below - 24)
        for n in range(len(titles))
    ]
    return [_axes(figure, ink, box, title) for box, title in zip(boxes, titles, strict=True)]


def _label(axes: Any, ink: Ink, x: str, y: str = "") -> None:
    axes.set_xlabel(x, size=SIZE, color=ink.muted, labelpad=3)
    axes.set_ylabel(y, size=SIZE, color=ink.muted, labelpad=3)


def _legend(owner: Any, ink: Ink, handles: Sequence[Any], labels: Sequence[str], **place: Any) -> None:
    owner.legend(
        handles,
        labels,
        frameon=False,
        fontsize=SIZE,
        labelcolor=ink.text,
        handlelength=1.3,
        columnspacing=1.4,
        **place,
    )


def outcomes(parts: Sequence[Bar], figure: Any, ink: Ink) -> Links:
    """One bar, divided by what became of the period's pairs."""
    width = figure.get_size_inches()[0] * 72
    axes = _axes(figure, ink, (1, 22, width - 2, 16), grid="")
    axes.set_axis_off()
    fills = (ink.main, ink.second, ink.third, ink.paper, ink.muted)
    start, drawn = 0.0, []
    for (label, value, text, link), fill in zip(parts, fills, strict=True):
        if value:
            edge = ink.muted if fill == ink.paper else fill
            drawn.append(
                (
                    axes.barh(0, value, 1, start, color=fill, edgecolor=edge, linewidth=0.6)[0],
                    f"{label} {text}",
                    link,
                )
            )
            start += value
    axes.set(xlim=(0, start), ylim=(-0.55, 0.55))
    _legend(
        figure,
        ink,
        [bar for bar, *_ in drawn],
        [text for _, text, _ in drawn],
        loc="lower left",
        ncols=5,
        borderaxespad=0,
    )
    return [(bar, link) for bar, _, link in drawn if link]


def trends(series: dict[str, Trend], targets: dict[str, float], figure: Any, ink: Ink) -> Links:
    from matplotlib.patches import Rectangle

    links, key = [], {}
    panels = _panels(figure, ink, [f"{KPIS[name].name} ({name})" for name in series], below=22, foot=16)
    for axes, (name, trend) in zip(panels, series.items(), strict=True):
        points, x = trend.points, np.arange(len(trend.points))
        y = np.array([np.nan if p.figure.value is None else p.figure.value for p in points])
        final = np.array([not p.provisional for p in points])
        if trend.centre is not None:
            low, high = (
                np.repeat([p.limits[end] if p.limits else np.nan for p in points], 2) for end in (0, 1)
            )
            edges = np.column_stack((x - 0.5, x + 0.5)).ravel()
            key["Usual range"] = axes.fill_between(edges, low, high, color=ink.third, alpha=0.35, linewidth=0)
            key["Average"] = axes.axhline(trend.centre, color=ink.muted, linewidth=0.6)
        if name in targets:
            key["Target"] = axes.axhline(targets[name], color=ink.text, linewidth=0.7, linestyle=(0, (4, 3)))
        axes.plot(x, np.where(final, y, np.nan), color=ink.main, linewidth=1.2)
        entered, signal = np.array([p.entered for p in points]), np.array([p.signal != 0 for p in points])
        for label, chosen, marker, size, fill, edge in (
            ("Final", final & ~entered, "o", 3.2, ink.main, ink.main),
            ("Entered as counts", entered, "s", 3.8, ink.third, ink.main),
            ("Provisional: so far", ~final, "o", 4, ink.paper, ink.main),
            ("Outside the range", signal, "D", 5, ink.second, ink.text),
        ):
            if (chosen & ~np.isnan(y)).any():
                key[label] = axes.plot(
                    x[chosen], y[chosen], marker, ms=size, mfc=fill, mec=edge, mew=0.8, clip_on=False
                )[0]
        ticks = x[::-1][:: math.ceil(len(x) / 4)]
        axes.set_xticks(ticks, [f"{date_of(points[at].month.first):%b %Y}" for at in ticks])
        top = axes.get_ylim()[1] * 1.08 or 1
        axes.set(xlim=(-0.6, len(x) - 0.4), ylim=(0, min(top, 100) if np.nanmax(y) <= 100 else top))
        axes.yaxis.set_major_formatter("{x:g}%")
        for at, point in enumerate(points):
            column = Rectangle((at - 0.5, 0), 1, 1, transform=axes.get_xaxis_transform())
            links.append((column, behind(name, point.month)))
    _legend(figure, ink, list(key.values()), list(key), loc="lower center", ncols=len(key), borderaxespad=0)
    return links


def bars(rows: Sequence[Bar], figure: Any, ink: Ink) -> Links:
    """Named bars. The names are the user's text, so a $ in one is not mathematics."""
    width, height = figure.get_size_inches() * 72
    names = [name if len(name) <= _LONGEST_LABEL else f"{name[:27]}…{name[-16:]}" for name, *_ in rows]
    left = min(width * 0.55, 12 + max(sum(5.9 if c.isupper() else 4.7 for c in name) for name in names))
    axes = _axes(figure, ink, (left, 2, width - left - 48, height - 4), grid="")
    axes.set_axis_off()
    drawn = axes.barh(range(len(rows)), [value for _, value, *_ in rows], 0.66, color=ink.main)
    style = {
        "size": SIZE,
        "color": ink.text,
        "va": "center_baseline",
        "textcoords": "offset points",
        "parse_math": False,
    }
    for at, (name, (_, value, text, _)) in enumerate(zip(names, rows, strict=True)):
        axes.annotate(name, (0, at), (-5, 0), ha="right", annotation_clip=False, **style)
        axes.annotate(text, (value, at), (4, 0), annotation_clip=False, **style)
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlim=(0, max(value for _, value, *_ in rows) or 1))
    return [(bar, link) for bar, (*_, link) in zip(drawn, rows, strict=True) if link]


def pareto(rows: Sequence[Bar], figure: Any, ink: Ink) -> Links:
    (axes,) = _panels(figure, ink, ["Share of all the differences found"], below=26)
    shares = 100 * np.array([value for _, value, *_ in rows]) / sum(value for _, value, *_ in rows)
    drawn = axes.bar(range(len(rows)), shares, 0.66, color=ink.main)
    (line,) = axes.plot(
        np.cumsum(shares), "o-", color=ink.second, mec=ink.text, mew=0.5, ms=3.5, linewidth=1.2, clip_on=False
    )
    axes.set_xticks(range(len(rows)), [name.replace(" ", "\n") for name, *_ in rows])
    axes.set(ylim=(0, 100), xlim=(-0.6, max(len(rows), 4) - 0.4))
    axes.yaxis.set_major_formatter("{x:g}%")
    _legend(axes, ink, [drawn, line], ["This field", "Running total"], loc="center right")
    return [(bar, link) for bar, (*_, link) in zip(drawn, rows, strict=True) if link]


def score_charts(curve: Curve, pairs: Selection | None, figure: Any, ink: Ink) -> Links:
    """Scores by verdict, calibration, ROC and precision-recall, as far as the verdicts allow."""
    true, false = curve.trues[-1], curve.falses[-1]
    wanted = {
        "Scores by verdict": True,
        "Calibration": curve.probabilities,
        "ROC curve": true and false,
        "Precision and recall": true,
    }
    titles = [title for title, possible in wanted.items() if possible]
    panel = dict(zip(titles, _panels(figure, ink, titles, below=30), strict=True))
    links, axes = [], panel["Scores by verdict"]
    step = curve.edges[1] - curve.edges[0]
    ends = np.append(curve.edges[1:-1], np.inf)
    series = (
        (Verdict.FALSE, curve.false_bins, ink.second, 0.06),
        (Verdict.TRUE, curve.true_bins, ink.main, 0.5),
    )
    for verdict, bins, colour, shift in series:
        for at in np.flatnonzero(bins > 1e-9):
            bar = axes.bar(curve.edges[at] + shift * step, bins[at], 0.44 * step, align="edge", color=colour)[
                0
            ]
            if pairs:
                links.append(
                    (
                        bar,
                        replace(pairs, verdicts=(verdict,), scores=(float(curve.edges[at]), float(ends[at]))),
                    )
                )
    swatches = [axes.plot([], [], "s", color=colour, ms=5)[0] for *_, colour, _ in series]
    _legend(
        axes,
        ink,
        swatches,
        ["False", "True"],
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=2,
        borderaxespad=0.3,
    )
    axes.set(xlim=curve.edges[[0, -1]], ylim=(0, 1.05 * max(curve.true_bins.max(), curve.false_bins.max())))
    axes.yaxis.set_major_formatter(lambda value, _: f"{value / 1000:g}k" if value >= 1000 else f"{value:g}")
    _label(axes, ink, "Score")

    def unit_square(
        title: str, x: Any, y: Any, labels: tuple[str, str], diagonal: bool, marker: str = ""
    ) -> None:
        if diagonal:
            panel[title].plot((0, 1), (0, 1), color=ink.muted, linewidth=0.6, linestyle=(0, (4, 3)))
        panel[title].plot(x, y, marker=marker, ms=3, color=ink.main, linewidth=1.3, clip_on=False)
        panel[title].set(xlim=(0, 1), ylim=(0, 1), xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
        _label(panel[title], ink, *labels)

    if curve.probabilities:
        judged = curve.true_bins + curve.false_bins
        seen = judged >= min(5, judged.max())  # fewer pairs than that make a point of pure noise
        unit_square(
            "Calibration",
            curve.bin_scores[seen],
            curve.true_bins[seen] / judged[seen],
            ("Score", "Share true"),
            True,
            "o",
        )
    if true and false:
        rates = np.append(0, curve.falses / false), np.append(0, curve.trues / true)
        unit_square("ROC curve", *rates, ("False positive rate", "Recall"), True)
    if true:
        called = curve.trues + curve.falses
        points = curve.trues[called > 0] / true, curve.trues[called > 0] / called[called > 0]
        unit_square(
            "Precision and recall", *points, ("Recall", "Precision"), False, "o" if len(points[0]) < 3 else ""
        )
    return links
