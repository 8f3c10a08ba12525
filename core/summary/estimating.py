"""Sample estimates, set beside the counts so far."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..arrays import Array
from ..metrics import himss
from ..metrics.classification import Classification, classify
from ..metrics.figure import Estimate, Figure, ratio
from ..model import VERDICTS, Origin, Verdict
from ..period import Period
from ..sampling import Sample, samples
from ..wording import counted
from ..workspace import Workspace

TRUE, FALSE, UNSURE = VERDICTS
Totals = dict[tuple[Origin, Verdict], float]
# For each figure, the sampled origins that move it and the verdicts through which they do.
_DRIVERS: dict[str, dict[Origin, tuple[Verdict, ...]]] = {
    "TMR": {Origin.ALGORITHM: (TRUE,), Origin.AUDIT: (TRUE,)},
    "FPMR": {Origin.ALGORITHM: (FALSE,)},
    "FNR": {Origin.AUDIT: (TRUE,)},
    "IMR": {Origin.ALGORITHM: (UNSURE,)},
    "MAR": {Origin.ALGORITHM: (TRUE,), Origin.AUDIT: (TRUE,)},
    "MER": {Origin.ALGORITHM: (FALSE,), Origin.AUDIT: (TRUE,)},
    "precision": {Origin.ALGORITHM: (TRUE, FALSE)},
    "recall": {Origin.ALGORITHM: (TRUE,), Origin.AUDIT: (TRUE,)},
    "specificity": {Origin.ALGORITHM: (FALSE,), Origin.AUDIT: (FALSE,)},
}


@dataclass(frozen=True)
class SampleNote:
    origin: Origin
    seed: int
    margin: float
    strata: int
    covered: int
    uncovered: int
    reviewed: int
    awaiting: int
    margin_met: bool
    true_share: Estimate | None  # in percent
    missed: Estimate | None  # FNMP, from a sample of audit pairs

    def sentence(self) -> str:
        if not self.covered:
            return "The pairs that this sample was drawn from have been withdrawn. Start afresh."
        so_far = f"{self.reviewed:,} reviewed of {counted(self.covered, 'pair')}."
        if self.true_share:
            so_far += (
                " True matches: an estimated "
                f"{Figure(None, percent=True, estimate=self.true_share).estimate_text()}."
            )
        next_step = (
            "is met"
            if self.margin_met
            else f"is checked once every drawn pair has a verdict: {self.awaiting:,} to go"
        )
        late = (
            f" It does not cover {counted(self.uncovered, 'pair')} that came after the draw."
            if self.uncovered
            else ""
        )
        return f"{so_far} The margin of ±{self.margin:g} points {next_step}.{late}"

    def as_json(self) -> dict[str, Any]:
        estimates = {"true_share": self.true_share, "FNMP": self.missed}
        plain = {name: value for name, value in asdict(self).items() if name not in ("true_share", "missed")}
        return (
            plain | {"origin": self.origin.word} | {name: e and e._asdict() for name, e in estimates.items()}
        )


def note_on(sample: Sample, other_misses: float = 0) -> SampleNote:
    covered, true, waiting = int(sample.covered.sum()), sample.total(TRUE), len(sample.awaiting)
    return SampleNote(
        sample.origin,
        sample.event.body["seed"],
        sample.margin,
        len(sample.event.body["sizes"]),
        covered,
        sample.uncovered,
        len(sample.reviewed),
        waiting,
        not waiting and not sample.wanted(sample.margin).any(),
        Estimate(*(100 * count / covered for count in true)) if true and covered else None,
        Estimate(*(other_misses + count for count in true))
        if true and sample.origin == Origin.AUDIT
        else None,
    )


def with_estimates(
    workspace: Workspace,
    period: Period,
    counts: Mapping[str, Any],
    tally: Array,
    kpis: dict[str, Figure],
    classification: Classification,
) -> tuple[dict[str, Figure], Classification, list[SampleNote]]:
    drawn = samples(workspace, period)
    other_misses = counts["FNMP"] - int(tally[Origin.AUDIT, TRUE])
    notes = [note_on(sample, other_misses) for sample in drawn]
    found = {
        (s.origin, v): total for s in drawn for v in VERDICTS if (total := s.total(v)) and s.covered.any()
    }
    if not found:
        return kpis, classification, notes
    sampled = {origin for origin, _ in found}
    uncovered = sum(n.uncovered for n in notes if n.origin == Origin.ALGORITHM and n.origin in sampled)
    centre: Totals = {(o, v): float(tally[o, v]) for o in (Origin.ALGORITHM, Origin.AUDIT) for v in VERDICTS}
    centre |= {key: total.value for key, total in found.items()}

    def values(totals: Totals) -> dict[str, Figure]:
        final = dict(counts) | {
            "TEM": counts["TEM"] - uncovered,
            "FNMP": other_misses + totals[Origin.AUDIT, TRUE],
        }
        for name, verdict in zip(("TP", "FPMP", "IMP"), VERDICTS, strict=True):
            final[name] += totals[Origin.ALGORITHM, verdict] - int(tally[Origin.ALGORITHM, verdict])
        tn = final["TNMP"] + totals[Origin.AUDIT, FALSE]
        return himss.kpis(final) | classify(final["TP"], final["FPMP"], final["FNMP"], tn).figures

    def estimate(name: str) -> Estimate | None:
        drivers, value = _DRIVERS[name], values(centre)[name].value
        needs_audit = name in ("FNR", "recall", "specificity")
        unknown = Origin.ALGORITHM in drivers and Origin.ALGORITHM not in sampled and counts["PENDING"]
        audited = (
            Origin.AUDIT in sampled or (name != "FNR" and classification[name].value is not None)
            if needs_audit
            else True
        )
        if value is None or unknown or not audited or not sampled & drivers.keys():
            return None
        # The samples are independent, so their reaches on each side add in squares.
        below = above = 0.0
        for origin in sampled & drivers.keys():
            ends = [value]
            for verdict in drivers[origin]:
                for bound in found[origin, verdict][1:]:
                    other = origin, FALSE if verdict == TRUE else TRUE
                    moved = {
                        (origin, verdict): bound,
                        other: max(0, centre[other] + centre[origin, verdict] - bound),
                    }
                    ends += [end for end in [values(centre | moved)[name].value] if end is not None]
            below, above = math.hypot(below, value - min(ends)), math.hypot(above, max(ends) - value)
        top = math.inf if name in ("FNR", "MER") else 100 if name in kpis else 1
        return Estimate(value, max(0, value - below), min(top, value + above))

    def estimated(figures: dict[str, Figure]) -> dict[str, Figure]:
        return {n: replace(f, estimate=estimate(n)) if n in _DRIVERS else f for n, f in figures.items()}

    kpis, classification = estimated(kpis), replace(classification, figures=estimated(classification.figures))
    if Origin.LINKED in sampled:
        covered = next(note.covered for note in notes if note.origin == Origin.LINKED)
        so_far = ratio(
            int(tally[Origin.LINKED, FALSE]), counts["LINKED"], "The EMPI linked no pairs.", percent=True
        )
        share = Estimate(*(100 * count / covered for count in found[Origin.LINKED, FALSE]))
        kpis["FALSE_LINK_RATE"] = replace(so_far, estimate=share)
    return kpis, classification, notes
