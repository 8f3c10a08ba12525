"""Random samples, and agreement between reviewers."""

from ...core.metrics.catalog import CATALOG, COUNTS
from ...core.metrics.figure import Figure
from ...core.model import ORIGIN_LABELS
from ...core.review.selection import Selection
from ...core.summary.kpis import Kpis
from ...core.summary.summary import Summary
from ...core.team.agreement import Teamwork
from ...core.wording import counted
from ..document import Block, Cell, Grid, Text, count, result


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
