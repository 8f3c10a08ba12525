"""The first page, the HIMSS table and the trends."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...core.metrics.catalog import CATALOG, COMPANIONS, KPIS, QUALIFIES
from ...core.metrics.figure import Figure, count_text, percent_text
from ...core.summary.findings import meets_target
from ...core.summary.issuing import Restatement
from ...core.summary.kpis import Kpis
from ...core.summary.summary import Summary
from ...core.summary.trends import FEWEST_FOR_LIMITS
from ...core.wording import counted
from .. import charts
from ..document import Block, Cell, Chart, Grid, Text, Tile, Tiles, result
from ..links import behind
from .grids import figure_grid, figure_row

_OUTCOMES = {
    "TP": "True",
    "FPMP": "False",
    "IMP": "Indeterminate",
    "PENDING": "To review",
    "CLOSED": "Closed",
}


def _tile(summary: Summary, name: str) -> Tile:
    figure, lines = summary.kpis.kpis[name], []
    if figure.value is None:
        lines.append(figure.reason)
    elif summary.previous and (before := summary.previous.kpis[name]).value is not None:
        unsettled = summary.previous.provisional or figure.bounds
        arrow = (
            ""
            if unsettled or before.text() == figure.text()
            else "▲ from "
            if figure.value > before.value
            else "▼ from "
        )
        so_far = " so far" if summary.previous.provisional and name not in ("EDAR", "EDDR", "DCR") else ""
        where = (
            summary.previous.period.label if len(summary.previous.period.label) < 16 else "the period before"
        )
        lines.append(f"{arrow}{before.text()}{so_far} in {where}")
    value = result(figure, behind(name, summary.period))
    # Counts so far can be far below the final rate, so they never stand in large type unqualified.
    if estimate := figure.estimate:
        value = replace(value, text=f"≈ {figure.format(estimate.value)}", value=estimate.value)
        interval = f"{figure.format(estimate.low)} to {figure.format(estimate.high)}"
        lines[:0] = f"Sample estimate: {interval}", f"Counted so far: {figure.text()}"
    elif figure.bounds:
        value = replace(value, text=f"{value.text} so far")
        lines.insert(0, f"Will end from {figure.range_text()}")
    target, met = "", meets_target(summary, name)
    if name in summary.targets:
        limit = f"{'≥' if CATALOG[name].better == 'higher' else '≤'} {percent_text(summary.targets[name])}"
        target = {True: f"✓ Target {limit} met", False: f"✗ Target {limit} missed", None: f"Target {limit}"}[
            met
        ]
    label = f"{KPIS[name].name.replace(' (non-match)', '').replace('EMPI d', 'D')} ({name})"
    return Tile(label, value, lines, target, met, KPIS[name].meaning)


def first_page(summary: Summary) -> list[Block]:
    kpis = summary.kpis
    blocks: list[Block] = [Text(note, "notice") for note in kpis.notes()]
    blocks += [Tiles([_tile(summary, name) for name in KPIS]), Text("What we found", "heading")]
    blocks += [Text(finding.text, "finding") for finding in summary.findings]
    if kpis.counts["TEM"]:
        parts = [
            (label, kpis.counts[n], count_text(kpis.counts[n]), behind(n, kpis.period))
            for n, label in _OUTCOMES.items()
        ]
        described = ", ".join(f"{label} {text}" for label, _, text, _ in parts)
        blocks.append(
            Text(f"What became of the {counted(kpis.counts['TEM'], 'pair')} that the EMPI listed", "heading")
        )
        blocks.append(Chart(partial(charts.outcomes, parts), 40, f"Review outcomes: {described}"))
    if summary.restatements:
        blocks.append(
            Text("Figures issued earlier have changed. They are restated below the HIMSS table.", "note")
        )
    return blocks


def kpi_grid(
    kpis: Kpis, adapt: Callable[[str, list[Cell]], list[Cell]] = lambda _, cells: cells
) -> list[Block]:
    rows = []
    for name, metric in KPIS.items():
        rows.append(adapt(name, figure_row(name, kpis.kpis[name], kpis, f"{metric.name} ({name})")))
        for other in (other for other in COMPANIONS if QUALIFIES[other] == name):
            rows.append(
                adapt(other, figure_row(other, kpis.kpis[other], kpis, f"↳ {CATALOG[other].name}", False))
            )
    notes = ["A row marked ↳ is a companion to the indicator above it."]
    notes += ["EDD is derived from the pairs, because EDS or EPP was not entered."] * kpis.edd_derived
    notes += ["A rate so far counts only the pairs reviewed yet."] * kpis.provisional
    return [figure_grid(rows), Text(" ".join(notes), "note")]


def restatement_blocks(restatements: list[Restatement]) -> list[Block]:
    rows = [
        [
            r.period.label,
            f"{KPIS[r.metric].name} ({r.metric})",
            result(Figure(r.was, percent=True)),
            result(Figure(r.now, percent=True), behind(r.metric, r.period)),
        ]
        for r in restatements
    ]
    about = [
        Text("Restatements", "heading"),
        Text("Later decisions, imports or totals changed these issued figures."),
    ]
    return [*about, Grid(("Period", "Metric", ">As issued", ">Now"), rows, (26, 46, 14, 14))] if rows else []


def himss_table(summary: Summary) -> list[Block]:
    return kpi_grid(summary.kpis) + restatement_blocks(summary.restatements)


def trend_charts(summary: Summary) -> list[Block]:
    series = summary.trends
    if not series or len(next(iter(series.values())).points) < 2:
        return [
            Text(
                "Trends run up to the chosen period, and take two months of pairs or of entered counts.",
                "note",
            )
        ]
    limited = any(trend.centre is not None for trend in series.values())
    intro = (
        "The band is the range that ordinary month-to-month variation "
        "explains. A month outside it is a real shift, worth asking about."
        if limited
        else f"Control limits appear once {FEWEST_FOR_LIMITS} months are final."
    )
    months = list(zip(*(trend.points for trend in series.values()), strict=True))
    rows = []
    for points in reversed(months):
        status = (
            "Entered"
            if points[0].entered
            else "Provisional"
            if any(p.provisional for p in points)
            else "Final"
        )
        cells = [
            Cell(
                ("◆ " if p.signal else "") + p.figure.text(),
                p.figure.value,
                True,
                behind(name, p.month),
                strong=bool(p.signal),
            )
            for name, p in zip(series, points, strict=True)
        ]
        rows.append(
            [points[0].month.label, status if any(c.value is not None for c in cells) else "No data", *cells]
        )
    # Two charts to a block, so that they can flow from one page to the next.
    twos = [dict(list(series.items())[at : at + 2]) for at in range(0, len(series), 2)]
    drawn = [
        Chart(partial(charts.trends, two, summary.targets), 134, f"Monthly {' and '.join(two)}")
        for two in twos
    ]
    return [
        Text(intro),
        *drawn,
        Grid(("Month", "Status", *(f">{name}" for name in series)), rows, (20, 14, *[11] * len(series))),
    ]
