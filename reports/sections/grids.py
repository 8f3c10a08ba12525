"""The tables and the chart that several sections use."""

from dataclasses import replace
from functools import partial

from ...core.metrics.catalog import CATALOG
from ...core.metrics.classification import Classification
from ...core.metrics.figure import Figure
from ...core.summary.kpis import Kpis
from .. import charts
from ..document import Cell, Chart, Grid, count, result
from ..links import behind, beneath


def figure_row(
    name: str, figure: Figure, kpis: Kpis | None, title: str = "", strong: bool = True
) -> list[Cell]:
    metric = CATALOG[name]
    top, bottom = (behind(name, kpis.period), beneath(name, kpis.period)) if kpis else (None, None)
    meaning = metric.meaning if figure.value is not None else f"{metric.meaning} No value: {figure.reason}"
    outcome = result(figure, top)
    if figure.estimate or figure.bounds:
        estimate = figure.estimate_text().replace(" (", "\n(")
        outlook = f"Estimate {estimate}" if estimate else f"Will end from\n{figure.range_text()}"
        outcome = replace(outcome, text=f"{outcome.text} so far", note=outlook)
    return [
        Cell(title or metric.name, note=meaning, strong=strong),
        Cell(metric.formula),
        count(figure.numerator, top),
        count(figure.denominator, bottom),
        outcome,
    ]


def figure_grid(rows: list[list[Cell]]) -> Grid:
    return Grid(
        ("Metric and definition", "Calculation", ">Numerator", ">Denominator", ">Result"),
        rows,
        (37, 18, 12, 14, 19),
    )


def figures_grid(figures: dict[str, Figure], kpis: Kpis | None = None) -> Grid:
    return figure_grid([figure_row(name, figure, kpis) for name, figure in figures.items()])


def matrix(counts: Classification, called: tuple[str, str], kpis: Kpis | None = None) -> Grid:
    def cell(value: int, name: str, note: str) -> Cell:
        return Cell(
            f"{value:,}",
            value,
            link=behind(name, kpis.period) if kpis and value else None,
            note=note,
            strong=True,
        )

    rows = [
        [
            called[0],
            cell(counts.tp, "TP", "true positives (tp)"),
            cell(counts.fp, "FPMP", "false positives (fp)"),
        ],
        [
            called[1],
            cell(counts.fn, "FNMP", "false negatives (fn)"),
            cell(counts.tn, "tn", "true negatives (tn)"),
        ],
    ]
    return Grid(("Confusion matrix", ">One patient", ">Two people"), rows, (44, 28, 28))


def bar_chart(rows: list[charts.Bar], what: str) -> Chart:
    described = ", ".join(f"{name} {text}" for name, _, text, _ in rows)
    return Chart(partial(charts.bars, rows), 6 + 15 * len(rows), f"{what}: {described}")
