"""Where duplicates arise, why, and the work that they make."""

from dataclasses import replace
from functools import partial

from ...core.clock import day_text
from ...core.metrics.figure import count_text, percent_text
from ...core.model import DEMOGRAPHICS, VERDICT_LABELS
from ...core.review.selection import QUEUED, Selection
from ...core.summary.causes import KINDS
from ...core.summary.sources import Source
from ...core.summary.summary import Summary
from ...core.summary.workload import WORKED
from ...core.wording import counted
from .. import charts
from ..document import Block, Cell, Chart, Grid, Text, count, result
from ..links import behind
from .grids import bar_chart

MOST_BARS = 8
MOST_ROWS = 100


def sources(summary: Summary, staff_names: bool) -> list[Block]:
    found = summary.sources
    if not found.by:
        return [
            Text("This takes pairs with a facility, department or registrar column for each record.", "note")
        ]
    rule = (
        "the one created later"
        if found.dated
        else "the one with the higher id, as there are no creation dates"
    )
    blocks: list[Block] = [Text(f"Each pair counts where its newer record was made: {rule}.")]
    confirmed = behind("TMP", summary.period)
    if found.within or found.across:
        rows = [
            [
                "Duplicates: both records at one facility",
                count(found.within, replace(confirmed, overlap=False)),
            ],
            ["Overlaps: records at two facilities", count(found.across, replace(confirmed, overlap=True))],
        ]
        blocks.append(Grid(("Kind", ">Confirmed pairs"), rows, (80, 20)))
    for field, rows in found.by.items():
        blocks += _breakdown(summary, field, rows, named=staff_names or field != "registrar")
    return blocks


def _breakdown(summary: Summary, field: str, sources: list[Source], named: bool) -> list[Block]:
    any_rate = any(source.rate.value is not None for source in sources)
    rated = all(source.rate.value is not None for source in sources if source.name)
    rows, bars = [], []
    for place, source in enumerate(sources[:MOST_ROWS], 1):
        name = "Not recorded" if not source.name else source.name if named else f"Registrar {place}"
        listed, confirmed = (
            replace(behind(n, summary.period), newer=(field, source.name)) for n in ("TEM", "TMP")
        )
        rate = [count(source.rate.denominator), result(source.rate, confirmed)] if any_rate else []
        rows.append([name, count(source.listed, listed), count(source.confirmed, confirmed), *rate])
        if source.name and source.confirmed:
            bar = (
                (source.rate.value or 0, source.rate.text())
                if rated
                else (source.confirmed, f"{source.confirmed:,}")
            )
            bars.append((name, *bar, confirmed))
    if rest := sources[MOST_ROWS:]:
        totals = count(sum(s.listed for s in rest)), count(sum(s.confirmed for s in rest))
        rows.append([counted(len(rest), "other"), *totals, *[""] * (2 * any_rate)])
    what = "Confirmed pairs for every 100 registrations" if rated else "Counts of confirmed pairs, not rates"
    note = what + ("." if rated else f": a busy {field} has more. A rate would take its registrations.")
    blocks: list[Block] = [
        Text(f"By {field}", "heading"),
        Text(note + ("" if named else " Names are withheld."), "note"),
    ]
    if len(bars) > 1 and field != "registrar":
        blocks.append(bar_chart(sorted(bars, key=lambda bar: -bar[1])[:MOST_BARS], what))
    headings = (
        field.capitalize(),
        ">Pairs listed",
        ">Confirmed",
        *((">Registrations", ">Rate") if any_rate else ()),
    )
    return [*blocks, Grid(headings, rows, (44, 14, 14, 16, 12) if any_rate else (68, 16, 16))]


def causes(summary: Summary) -> list[Block]:
    found, blocks = summary.causes, []
    if found.fields:
        scope = counted(found.confirmed, "confirmed pair")
        scope = (
            f"a random {found.examined:,} of the {scope}"
            if found.examined < found.confirmed
            else f"the {scope}"
        )
        kinds = [
            kind
            for kind in dict.fromkeys(KINDS.values())
            if any(kind in cause.pairs for cause in found.fields)
        ]
        rows, bars = [], []
        for cause in found.fields:
            every = Selection(pairs=tuple(pair for pairs in cause.pairs.values() for pair in pairs))
            cells = [
                count(len(pairs), Selection(pairs=pairs))
                for pairs in (cause.pairs.get(kind, ()) for kind in kinds)
            ]
            share = 100 * cause.total / found.examined
            rows.append(
                [
                    DEMOGRAPHICS[cause.field],
                    *cells,
                    Cell(percent_text(share), share, True, every, strong=True),
                ]
            )
            bars.append((DEMOGRAPHICS[cause.field], cause.total, "", every))
        blocks.append(Text(f"The fields that fail to agree in {scope}. One pair can count under several."))
        blocks.append(
            Chart(partial(charts.pareto, bars), 150, "Pareto chart of the fields in the table below")
        )
        blocks.append(
            Grid(
                ("Field", *(f">{kind}" for kind in kinds), ">Share of pairs"),
                rows,
                (15, *[13] * len(kinds), 11),
            )
        )
    else:
        blocks.append(
            Text(
                "The fields that differ are shown once there are confirmed pairs whose details differ.",
                "note",
            )
        )
    rows = []
    for verdict, reasons in found.reasons.items():
        for reason, pairs in reasons:
            link = Selection(period=summary.period, origins=QUEUED, verdicts=(verdict,), reason=reason)
            label = "Another reason" if reason is None else reason or "No reason given"
            rows.append([VERDICT_LABELS[verdict], label, count(pairs, link if reason is not None else None)])
    if rows:
        blocks += [
            Text("Why other pairs were not confirmed", "heading"),
            Grid(("Verdict", "Reason", ">Pairs"), rows, (25, 60, 15)),
        ]
    overlays = (
        f"Suspected overlays (two people in one record): {found.overlays:,} "
        f"flagged in this period, {found.open_overlays:,} open today."
    )
    return (
        [*blocks, Text(overlays)] if found.fields or rows or found.overlays or found.open_overlays else blocks
    )


def workload(summary: Summary) -> list[Block]:
    work, period = summary.workload, summary.period
    if not (work.came_in or work.went_out or work.waiting or work.merges_ready or work.merges_held):
        return [Text("The workload is shown once there are pairs.", "note")]

    def measure(value: float | None) -> Cell:
        return Cell(count_text(value and round(value, 1)), value)

    rows: list[list[Cell | str]] = [
        [
            "Pairs that came in, listed or reported",
            count(work.came_in, Selection(period=period, origins=WORKED)),
        ],
        [
            "Pairs decided or closed, whenever they came in",
            count(work.went_out, Selection("cleared", period, WORKED)),
        ],
        ["Days to a decision: half the pairs took up to", measure(work.median_days)],
        ["Days to a decision: nine in ten took up to", measure(work.slowest_tenth_days)],
    ]
    pace = (
        f"at the measured pace of {work.per_hour:,.0f} pairs an hour"
        if work.per_hour
        else "(needs ten timed reviews)"
    )
    now: list[list[Cell | str]] = [
        ["Pairs still to review", count(work.waiting, Selection("unsettled", origins=WORKED))],
        [f"Hours to clear them, {pace}", measure(work.hours)],
        ["Patients whose records are ready to merge", count(work.merges_ready, Selection("ready"))],
        ["Merges held back", count(work.merges_held, Selection("held"))],
    ]
    blocks: list[Block] = [
        Grid((period.label, ">"), rows, (84, 16)),
        Grid((f"All periods, on {day_text(work.today)}", ">"), now, (84, 16)),
    ]
    if work.waiting:
        ages = [
            (age.label, age.pairs, f"{age.pairs:,}", Selection("unsettled", age.period, WORKED))
            for age in work.ages
        ]
        blocks += [
            Text("Pairs still to review, by age", "heading"),
            bar_chart(list(ages), "Pairs to review by age"),
        ]
    return blocks
