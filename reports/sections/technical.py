"""Samples, agreement, the algorithm, blocking and methods."""

import math
from functools import partial

from ...core.evaluation.blocking import Blocking
from ...core.evaluation.matching import Evaluation
from ...core.metrics.catalog import CATALOG, COUNTS, FACTS, READINGS
from ...core.metrics.classification import Classification
from ...core.metrics.figure import Figure, percent_text
from ...core.metrics.thresholds import Curve
from ...core.model import ORIGIN_LABELS
from ...core.review.selection import Selection
from ...core.summary.kpis import Kpis
from ...core.summary.summary import Summary
from ...core.summary.trends import FEWEST_FOR_LIMITS
from ...core.team.agreement import Teamwork
from ...core.wording import counted
from .. import charts
from ..document import Block, Cell, Chart, Grid, Text, count, result
from ..links import behind
from .indicators import figure_grid, figure_row
from .operations import bar_chart


def samples(kpis: Kpis) -> list[Block]:
    if not kpis.samples:
        return []
    rows = [
        [
            Cell(
                ORIGIN_LABELS[note.origin],
                note=f"Seed {note.seed}, {counted(note.strata, 'stratum', 'strata')}",
            ),
            count(note.covered),
            count(note.reviewed),
            count(note.awaiting, Selection("sample", kpis.period, (note.origin,))),
            f"±{note.margin:g} points, {'met' if note.margin_met else 'not yet met'}",
        ]
        for note in kpis.samples
    ]
    figures = kpis.kpis | kpis.classification.figures
    estimates: list[list[Cell | str]] = [
        [
            CATALOG[name].name,
            result(figure),
            *(Cell(figure.format(v), v, figure.percent) for v in figure.estimate),
        ]
        for name, figure in figures.items()
        if figure.estimate
    ]
    estimates += [
        [COUNTS["FNMP"], count(kpis.counts["FNMP"]), *(count(round(v)) for v in n.missed)]
        for n in kpis.samples
        if n.missed
    ]
    blocks: list[Block] = [Text("Random samples", "heading")]
    blocks.append(
        Grid(("Pairs sampled", ">Covered", ">Reviewed", ">Awaiting", ">Margin"), rows, (34, 13, 13, 13, 27))
    )
    if estimates:
        blocks.append(
            Grid(
                ("Estimates at 95%", ">So far", ">Estimate", ">From", ">To"), estimates, (44, 14, 14, 14, 14)
            )
        )
    if late := sum(note.uncovered for note in kpis.samples):
        blocks.append(
            Text(
                f"The estimates do not cover {counted(late, 'pair')} "
                "that came in or reopened after the draw.",
                "note",
            )
        )
    return blocks


def agreement(team: Teamwork, staff_names: bool) -> list[Block]:
    names = {
        r.name: r.name if staff_names else f"Reviewer {place}" for place, r in enumerate(team.reviewers, 1)
    }
    blocks: list[Block] = []
    if team.agreements:
        rows = []
        for two in team.agreements:
            link, kappa = Selection(pairs=two.pairs), two.kappa
            interval = f"{kappa.low:.2f} to {kappa.high:.2f}" if kappa else "Too few, or all alike"
            who = " and ".join(names[name] for name in two.reviewers) or "Everyone"
            rows.append(
                [
                    who,
                    count(two.percent.denominator, link),
                    result(two.percent, link),
                    result(Figure(kappa and kappa.value)),
                    interval,
                ]
            )
        blocks += [Text("Agreement between reviewers", "heading")]
        blocks.append(
            Text(
                "Only verdicts given without sight of another count. "
                "Kappa is agreement beyond chance: 1 is perfect, 0 is none.",
                "note",
            )
        )
        blocks.append(
            Grid(
                ("Reviewers", ">Pairs", ">Agreed", ">Cohen's kappa", ">95% interval"),
                rows,
                (40, 11, 13, 17, 19),
            )
        )
    if len(team.reviewers) > 1:
        rows = [
            [names[r.name], *map(count, r.verdicts), count(r.per_hour and round(r.per_hour))]
            for r in team.reviewers
        ]
        blocks.append(
            Grid(
                ("Reviewer", ">True", ">False", ">Indeterminate", ">Pairs an hour"),
                rows,
                (40, 11, 13, 17, 19),
            )
        )
    return blocks


def quality(summary: Summary, staff_names: bool) -> list[Block]:
    blocks = samples(summary.kpis) + agreement(summary.teamwork, staff_names)
    return blocks or [
        Text(
            "Drawing a random sample, or sending pairs to a second reviewer, would fill this section.", "note"
        )
    ]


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


def _figures(figures: dict[str, Figure], kpis: Kpis | None = None) -> Grid:
    return figure_grid([figure_row(name, figure, kpis) for name, figure in figures.items()])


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


def algorithm(summary: Summary) -> list[Block]:
    kpis = summary.kpis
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
            _figures(counts.figures, kpis),
        ]
    else:
        blocks.append(Text("This takes pairs with a true or false verdict.", "note"))
    if summary.curve or blocks[1:]:
        blocks += _scores(kpis.scores, summary.curve, kpis)
    blocks += _advice(summary.curve, summary.accepted_rate) if summary.curve else []
    return blocks + ([Text("Blocking", "heading"), *blocking(summary.blocking)] if summary.blocking else [])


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
            _figures(found.all_pairs.figures),
        ]
    blocks += [
        Text("Over the pairs in the file", "heading"),
        matrix(found.in_file, called),
        _figures(found.in_file.figures),
    ]
    return blocks + _scores(found.scores, found.curve) + (_advice(found.curve, rate) if found.curve else [])


def blocking(found: Blocking) -> list[Block]:
    kind = "linkage" if found.mode == "link" else "deduplication"
    blocks: list[Block] = [
        Text(" ".join((f"This {kind} compares {counted(found.comparisons, 'pair')}.", *found.notes)))
    ]
    if counts := found.classification:
        blocks.append(matrix(counts, ("In one block", "In no common block")))
    blocks.append(_figures(found.figures))
    if counts:
        blocks.append(
            Text(
                "Judge by the first three. A pair lost in blocking is "
                "lost for good, while low precision is expected here.",
                "note",
            )
        )
    bands: dict[int, int] = {}
    for size, number in found.sizes:
        bands[(size - 1).bit_length()] = bands.get((size - 1).bit_length(), 0) + number
    if bands:
        labels = {
            b: counted(2**b, "record") if b < 2 else f"{2 ** (b - 1) + 1:,} to {2**b:,} records"
            for b in bands
        }
        blocks += [
            Text("Blocks by size", "heading"),
            bar_chart([(labels[b], n, f"{n:,}", None) for b, n in bands.items()], "Blocks by size"),
        ]
        largest = [size for size, number in reversed(found.sizes) for _ in range(min(number, 5))][:5]
        blocks.append(Text(f"The largest hold {', '.join(f'{size:,}' for size in largest)} records.", "note"))
    return blocks


def blocking_details(found: Blocking) -> list[Block]:
    """For the screen only, since block keys and ids can identify patients."""
    largest = Grid(
        ("Largest blocks", ">Records"), [[name, count(size)] for name, size in found.largest], (80, 20)
    )
    lost = Grid(
        (f"Lost true pairs{' (the first 200)' * (len(found.lost) > 200)}", ""), found.lost[:200], (50, 50)
    )
    return [grid for grid in (largest, lost) if grid.rows]


def methods(summary: Summary) -> list[Block]:
    kpis = summary.kpis
    counts = [
        [name, label, count(kpis.counts[name], None if name in FACTS else behind(name, kpis.period))]
        for name, label in COUNTS.items()
    ]
    blocks: list[Block] = [
        Text("Each formula stands with its numbers in the tables above. These are the counts that they use.")
    ]
    blocks += [
        Grid(
            ("Count", "Meaning", ">Value") * 2,
            [a + b for a, b in zip(counts[:8], counts[8:], strict=True)],
            (10, 31, 10) * 2,
        ),
        Text("How we read the HIMSS table", "heading"),
    ]
    blocks += [Text(reading, "finding") for reading in READINGS]
    blocks += [Text("How the findings and limits are chosen", "heading")]
    blocks += [
        Text(f"Finding {place}: {finding.rule}", "finding")
        for place, finding in enumerate(summary.findings, 1)
    ]
    if summary.trends:
        limits = (
            "Control limits are three sigma on Laney's p′ chart, over "
            f"the final months shown, given at least {FEWEST_FOR_LIMITS}."
        )
        blocks.append(Text(limits, "finding"))
    if summary.imports:
        forms = [note for note in summary.imports if note.rows == 1]
        rows = [
            [str(n.number), n.made, n.kind, count(n.rows), count(n.in_period)]
            for n in summary.imports
            if n.rows != 1
        ]
        rows += [["", "", "Single pairs", count(len(forms)), count(len(forms))]] * bool(forms)
        blocks += [Text("The imports that this period rests on", "heading")]
        blocks.append(
            Grid(("Import", "Made", "Kind", ">Rows", ">In this period"), rows, (12, 26, 26, 16, 20))
        )
    return blocks
