"""A period's counts, KPIs, classification and score metrics."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .. import facts
from ..arrays import Array
from ..clock import NEVER, day_text
from ..metrics import himss
from ..metrics.catalog import COUNTS, ENTERED_COUNTS, FACTS
from ..metrics.classification import Classification, classify
from ..metrics.figure import Figure
from ..metrics.scores import by_class, no_scores, score_metrics
from ..model import Origin, Scale, Verdict
from ..period import Period
from ..state.tables import Pairs
from ..wording import counted
from ..workspace import Workspace
from . import standing
from .estimating import SampleNote, with_estimates

# The columns of a tally: pending, the three verdicts by their own values, and closed.
PENDING, CLOSED = 0, 4
MIXED_SCALES = "This period mixes probabilities with scores that only rank."


@dataclass(frozen=True)
class Kpis:
    period: Period
    provisional: bool
    counts: dict[str, Any]
    kpis: dict[str, Figure]
    classification: Classification
    scores: dict[str, Figure]
    tally: Array  # pairs by origin and outcome
    edd_derived: bool
    entered_months: int
    samples: list[SampleNote] = field(default_factory=list)

    @property
    def pending(self) -> int:
        return int(self.tally[[Origin.ALGORITHM, Origin.REPORTED], PENDING].sum())

    @property
    def unjudged(self) -> int:
        """The pairs that the classification leaves out."""
        return int(self.tally[Origin.ALGORITHM :, [PENDING, Verdict.INDETERMINATE, CLOSED]].sum())

    def notes(self) -> list[str]:
        notes = []
        if self.provisional:
            notes.append(
                f"Provisional: {counted(self.pending, 'pair')} still to review. The rates are counts so far, "
                + (
                    "with an estimate where a sample gives one."
                    if self.samples
                    else "each with the range in which it must end."
                )
            )
        if self.entered_months:
            notes.append(
                f"This includes {counted(self.entered_months, 'month')} entered as counts, without pairs."
            )
        return notes

    def as_json(self) -> dict[str, Any]:
        days = (
            (None, None) if self.period.is_backlog else map(day_text, (self.period.first, self.period.last))
        )
        return {
            "period": dict(zip(("start", "end"), days, strict=True)),
            "provisional": self.provisional,
            "counts": {name: self.counts[name] for name in COUNTS},
            "edd_derived": self.edd_derived,
            "entered_months": self.entered_months,
            "kpis": {name: figure.as_json() for name, figure in self.kpis.items()},
            "classification": self.classification.as_json() | {"left_out": self.unjudged},
            "scores": {name: figure.as_json() for name, figure in self.scores.items()},
            "samples": [sample.as_json() for sample in self.samples],
        }


def tally_of(pairs: Pairs, rows: Array) -> Array:
    verdict = pairs.verdict[rows] & 3  # a disputed pair has none of the three verdicts
    outcome = verdict + ((verdict == 0) & (pairs.closed[rows] != NEVER)) * np.int8(CLOSED)
    return np.bincount(pairs.origin[rows] * 5 + outcome, minlength=20).reshape(4, 5)


def kpis_of(workspace: Workspace, period: Period, brief: bool = False) -> Kpis:
    """`brief` is for trends. It leaves out score metrics, estimates and companions that count records."""
    pairs = workspace.state.pairs
    rows = np.flatnonzero(pairs.within(period))
    tally = tally_of(pairs, rows)
    entered = facts.entered_counts(workspace, period)
    counts = _pair_counts(tally, entered)
    counts |= {name: facts.look_up(workspace.register.facts, period, name) for name in FACTS}
    size, people = counts["EDS"], counts["EPP"]
    derived = size is None or people is None
    counts |= {
        "EDD": None if size is None or people is None else size - people,
        "CDR": None,
        "STANDING_RECORDS": None,
    }
    if not entered and (not brief or (derived and counts["EDS"])):
        stood = standing.standing_pairs(workspace, period)
        if derived:
            counts["EDD"] = standing.standing_surplus(workspace, stood)
        if not brief:
            counts["STANDING_RECORDS"] = standing.records_in(workspace, stood)
            counts["CDR"] = standing.confirmed_duplicate_records(workspace, period)

    figures = himss.kpis(counts)
    reported, audit = (int(tally[origin, PENDING]) for origin in (Origin.REPORTED, Origin.AUDIT))
    provisional = bool(counts["PENDING"] or reported)
    if provisional and not brief:
        figures = himss.with_bounds(figures, counts, reported, audit)
    scores = no_scores(himss.NEEDS_PAIRS) if entered or brief else _scores(pairs, rows)
    classification = _classification(counts, tally, entered)
    kpis = Kpis(period, provisional, counts, figures, classification, scores, tally, derived, len(entered))
    if brief:
        return kpis
    figures, estimated, samples = with_estimates(workspace, period, counts, tally, figures, classification)
    return replace(kpis, kpis=figures, classification=estimated, samples=samples)


def _pair_counts(tally: Array, entered: list[Any]) -> dict[str, Any]:
    linked, listed, reported, audit = tally.tolist()
    true, false, unsure = Verdict.TRUE, Verdict.FALSE, Verdict.INDETERMINATE
    counts: dict[str, Any] = {
        "TEM": sum(listed),
        "TP": listed[true],
        "FPMP": listed[false],
        "IMP": listed[unsure],
    }
    counts |= {"FNMP": reported[true] + audit[true], "TNMP": reported[false]}
    for name in ENTERED_COUNTS:
        counts[name] += sum(month[name] for month in entered)
    return counts | {
        "PENDING": listed[PENDING],
        "CLOSED": counts["TEM"] - counts["TP"] - counts["FPMP"] - counts["IMP"] - listed[PENDING],
        "LINKED": sum(linked),
        "TMP": counts["TP"] + counts["FNMP"],
        "TENM": None if entered else sum(reported),
        "REPORTED_TRUE": None if entered else reported[true],
    }


def _classification(counts: dict[str, Any], tally: Array, entered: list[Any]) -> Classification:
    audit = tally[Origin.AUDIT]
    result = classify(
        counts["TP"], counts["FPMP"], counts["FNMP"], counts["TNMP"] + int(audit[Verdict.FALSE])
    )
    if result.fn + result.tn == 0:
        reason = "Nobody has looked for missed duplicates: no reported or audit pair has been judged."
        result = result.without(("recall", "f1", "accuracy", "miss_rate"), reason)
    if entered or not audit.sum() or audit[PENDING]:
        reason = (
            himss.NEEDS_PAIRS if entered else "It takes a finished audit of pairs that the EMPI did not list."
        )
        result = result.without(("specificity", "false_positive_rate"), reason)
    return result


def _scores(pairs: Pairs, rows: Array) -> dict[str, Figure]:
    verdict, score = pairs.verdict[rows], pairs.score[rows]
    true = verdict == int(Verdict.TRUE)
    covered = np.flatnonzero((true | (verdict == int(Verdict.FALSE))) & ~np.isnan(score))
    ranks = pairs.scale[rows][covered] == int(Scale.RANK)
    if ranks.any() and not ranks.all():
        return no_scores(MIXED_SCALES)
    return score_metrics(*by_class(score[covered], true[covered]), probabilities=not ranks.any())
