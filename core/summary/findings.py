"""The few sentences on the first page. Each comes from the figures by the rule beside it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..metrics.catalog import CATALOG, KPIS
from ..metrics.figure import percent_text
from ..model import DEMOGRAPHICS
from ..wording import counted, listed
from .trends import BEFORE_REVIEW

if TYPE_CHECKING:
    from .summary import Summary

MOST = 5


class Finding(NamedTuple):
    text: str
    rule: str


def meets_target(summary: "Summary", name: str) -> bool | None:
    """None without a target, or while pending pairs could still take the rate either side of it."""
    figure, target = summary.kpis.kpis[name], summary.targets.get(name)
    if figure.value is None or target is None:
        return None
    higher = CATALOG[name].better == "higher"
    ends = {end >= target if higher else end <= target for end in figure.bounds or (figure.value,)}
    return ends.pop() if len(ends) == 1 else None


def _outcome(summary: "Summary") -> str | None:
    counts = summary.kpis.counts
    if not counts["TEM"]:
        return "The EMPI listed no pairs in this period, or its list has not been imported."
    text = (
        f"The EMPI listed {counted(counts['TEM'], 'pair')}, "
        f"and review confirmed {counts['TP']:,} as one patient"
    )
    if summary.kpis.provisional:
        return (
            f"{text} so far. With {counted(summary.kpis.pending, 'pair')} "
            "still to review, the rates are provisional."
        )
    return f"{text} and {counts['FPMP']:,} as two people."


def _shift(summary: "Summary") -> str | None:
    latest = {name: trend.points[-1] for name, trend in summary.trends.items()}
    moved = [
        f"the {KPIS[name].name.replace('EMPI d', 'd').lower()} ({point.figure.text()}) "
        f"was {'above' if point.signal > 0 else 'below'} its usual range"
        for name, point in latest.items()
        if point.signal
    ]
    if moved:
        return f"In {next(iter(latest.values())).month.label} {listed(moved[:2])}. Look for what changed."
    steady = any(point.limits for point in latest.values())
    return "No rate moved by more than ordinary month-to-month variation." if steady else None


def _targets(summary: "Summary") -> str | None:
    results = {name: met for name in KPIS if (met := meets_target(summary, name)) is not None}
    missed = [
        f"{name} is {summary.kpis.kpis[name].text()} against {percent_text(summary.targets[name])}"
        for name, met in results.items()
        if not met
    ]
    if missed:
        return (
            f"{len(missed)} of {counted(len(results), 'target')} "
            f"{'was' if len(missed) == 1 else 'were'} missed: {listed(missed[:3])}."
        )
    return f"The target was met for {listed(list(results))}." if results else None


def _hot_spot(summary: "Summary") -> str | None:
    for field in ("department", "facility"):
        rows = [row for row in summary.sources.by.get(field, ()) if row.name]
        rated = all(row.rate.value is not None for row in rows)
        top = max(
            rows,
            key=lambda row: (row.rate.value or 0 if rated else row.confirmed) * (row.confirmed >= 5),
            default=None,
        )
        if top and len(rows) > 1 and top.confirmed >= 5:
            if rated:
                return (
                    f"{top.name} had the highest rate of confirmed duplicates, "
                    f"at {top.rate.text()} of its registrations. Start there."
                )
            share = percent_text(100 * top.confirmed / summary.causes.confirmed)
            return (
                f"{top.name} made the newer record in {share} of confirmed "
                f"pairs, more than any other {field}. This is a count, not a rate."
            )
    return None


def _cause(summary: "Summary") -> str | None:
    causes = summary.causes
    fields = [
        cause
        for cause in causes.fields
        if cause.field in ("last_name", "first_name", "birth_date", "sex", "ssn")
    ]
    if not fields or fields[0].total < 5:
        return None
    top = fields[0]
    kind = max(top.pairs, key=lambda kind: len(top.pairs[kind]))
    share = percent_text(100 * top.total / causes.examined)
    return (
        f"{DEMOGRAPHICS[top.field]} was the identifier that most often failed "
        f"to agree, in {share} of confirmed pairs (most often: {kind.lower()})."
    )


def _misses(summary: "Summary") -> str | None:
    if missed := summary.kpis.counts["FNMP"]:
        return f"{counted(missed, 'duplicate')} that the EMPI missed came to light. There may be more."
    return "No duplicate that the EMPI missed has been recorded, which does not show that there are none."


def _backlog(summary: "Summary") -> str | None:
    work = summary.workload
    hours = ""
    if work.hours:
        hours = " (under an hour)" if work.hours < 1 else f" (about {counted(round(work.hours), 'hour')})"
    return (
        f"Across all periods, the work left is {counted(work.waiting, 'pair')} "
        f"to review{hours} and {counted(work.merges_ready, 'merge')} to make."
    )


def _change(summary: "Summary") -> str | None:
    before = summary.previous
    if before is None or any(trend.centre is not None for trend in summary.trends.values()):
        return None
    name = next(
        (
            n
            for n in reversed(BEFORE_REVIEW)
            if None not in (summary.kpis.kpis[n].value, before.kpis[n].value)
        ),
        None,
    )
    return name and (
        f"{name} was {summary.kpis.kpis[name].text()}, against "
        f"{before.kpis[name].text()} in {before.period.label}."
    )


_RULES: tuple[tuple[Callable[["Summary"], str | None], str], ...] = (
    (_outcome, "TEM, TP and FPMP, and whether any pair is pending."),
    (_shift, "Whether the last month lies outside a trend's control limits."),
    (_change, "With too few months for control limits, a rate against the previous period's."),
    (
        _targets,
        "Each KPI against its target; a provisional one counts only if its whole range is on one side.",
    ),
    (
        _hot_spot,
        "The department, or else facility, with the highest "
        "rate or count, given at least five confirmed pairs.",
    ),
    (_cause, "Which of name, birth date, sex and SSN fails to agree most often, given at least five pairs."),
    (_backlog, "Pending pairs over the measured pace, and the merge groups that are ready."),
    (_misses, "FNMP."),
)


def findings(summary: "Summary") -> list[Finding]:
    return [Finding(text, rule) for find, rule in _RULES if (text := find(summary))][:MOST]
