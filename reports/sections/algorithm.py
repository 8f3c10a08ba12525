"""How well the matcher and its scores work."""

import math
from functools import partial

from ...core.evaluation.blocking import Blocking
from ...core.evaluation.matching import Evaluation
from ...core.metrics.catalog import CATALOG
from ...core.metrics.figure import Figure, percent_text
from ...core.metrics.thresholds import Curve
from ...core.review.selection import Selection
from ...core.summary.kpis import Kpis
from ...core.wording import counted
from .. import charts
from ..document import Block, Cell, Chart, Grid, Text, result
from ..links import behind
from .blocking import blocking
from .grids import figures_grid, matrix


def _scores(scores: dict[str, Figure], curve: Curve | None, kpis: Kpis | None = None) -> list[Block]:
    if all(figure.value is None for figure in scores.values()):
        return [Text(f"No score metrics. {next(iter(scores.values())).reason}", "note")]
    rows = [
        [
            Cell(CATALOG[n].name, note=f"{CATALOG[n].meaning} {f.reason}".strip(), strong=True),
            CATALOG[n].formula,
            result(f, kpis and behind(n, kpis.period)),
        ]
        for n, f in scores.items()
    ]
    blocks: list[Block] = [
        Text("Scores", "heading"),
        Grid(("Metric and definition", "Calculation", ">Result"), rows, (52, 36, 12)),
    ]
    if curve:
        panels = 1 + curve.probabilities + bool(curve.trues[-1]) + bool(curve.trues[-1] and curve.falses[-1])
        draw = partial(charts.score_charts, curve, Selection(period=kpis.period) if kpis else None)
        blocks.append(
            Chart(
                draw,
                135 * math.ceil(panels / 2),
                "Scores by verdict, calibration, ROC and precision-recall curves",
            )
        )
        basis = (
            "The charts weigh each sampled pair by the pairs that it stands for."
            if curve.weighted
            else "The charts cover the judged pairs only."
        )
        blocks.append(
            Text(f"{basis} Where the two verdicts overlap in score, no threshold separates them.", "note")
        )
    return blocks


def _advice(curve: Curve, rate: float) -> list[Block]:
    advice = (("Link automatically from", curve.auto_link(rate)), ("Send to review from", curve.review(rate)))
    rows = [
        [label, Cell("–" if a.threshold is None else f"{a.threshold:.6g}", a.threshold, strong=True), a.text]
        for label, a in advice
    ]
    return [
        Text(f"Suggested thresholds, accepting {percent_text(100 * rate)} errors", "heading"),
        Grid(("Threshold", ">Score", "Basis"), rows, (26, 14, 60)),
    ]


def algorithm(kpis: Kpis, curve: Curve | None, rate: float, blocked: Blocking | None) -> list[Block]:
    counts, blocks = kpis.classification, []
    if counts.tp + counts.fp + counts.fn + counts.tn:
        left_out = f"Left out for want of a true or false verdict: {counted(kpis.unjudged, 'pair')}."
        blocks += [
            Text(
                "For analysts and the EMPI's vendor. These figures "
                f"are fractions of the reviewed pairs. {left_out}"
            )
        ]
        blocks += [
            matrix(counts, ("Listed by the EMPI", "Not listed: reported or audited"), kpis),
            figures_grid(counts.figures, kpis),
        ]
    else:
        blocks.append(Text("This takes pairs with a true or false verdict.", "note"))
    if curve or blocks[1:]:
        blocks += _scores(kpis.scores, curve, kpis)
    blocks += _advice(curve, rate) if curve else []
    return blocks + ([Text("Blocking", "heading"), *blocking(blocked)] if blocked else [])


def evaluation(found: Evaluation, rate: float) -> list[Block]:
    called = (f"Scored {found.threshold:g} or more", "Scored lower")
    blocks: list[Block] = [Text(note, "notice") for note in found.notes]
    if found.all_pairs:
        blocks += [
            Text("Over all possible pairs", "heading"),
            Text("This is the headline, since it counts the true pairs that were never scored.", "note"),
        ]
        blocks += [
            matrix(found.all_pairs, (called[0], "Scored lower, or not at all")),
            figures_grid(found.all_pairs.figures),
        ]
    blocks += [
        Text("Over the pairs in the file", "heading"),
        matrix(found.in_file, called),
        figures_grid(found.in_file.figures),
    ]
    return blocks + _scores(found.scores, found.curve) + (_advice(found.curve, rate) if found.curve else [])
