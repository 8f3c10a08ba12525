"""What each threshold would do, and which to choose."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .intervals import Z, wilson

BINS = 20
MOST_STEPS = 2000


class Effect(NamedTuple):
    threshold: float
    to_review: int  # every pair at or above it, judged or not
    false_matches: float
    missed: float


class Advice(NamedTuple):
    threshold: float | None
    text: str


@dataclass(frozen=True)
class Curve:
    """Totals at or above each threshold, highest threshold first. Weights come from a sample."""

    thresholds: Array
    listed: Array
    unjudged: Array
    trues: Array
    falses: Array
    squares: Array  # of the weights, for the effective sample size
    true_squares: Array
    edges: Array
    true_bins: Array
    false_bins: Array
    bin_scores: Array
    probabilities: bool
    weighted: bool

    def effect(self, step: int) -> Effect:
        tp, fp = float(self.trues[step]), float(self.falses[step])
        return Effect(float(self.thresholds[step]), int(self.listed[step]), fp, float(self.trues[-1]) - tp)

    def auto_link(self, rate: float) -> Advice:
        """The lowest threshold above which false matches are shown to be at most `rate`."""
        judged = self.trues + self.falses
        size = np.divide(judged**2, self.squares, out=np.zeros(len(judged)), where=judged > 0)
        share = np.divide(self.falses, judged, out=np.ones(len(judged)), where=judged > 0)
        upper = wilson(share * size, np.maximum(size, 1e-9))[1]
        # Unreviewed pairs may be anything, unless a random sample speaks for them.
        upper = (upper * judged + self.unjudged) / np.maximum(judged + self.unjudged, 1e-9)
        if len(safe := np.flatnonzero((upper <= rate) & (judged > 0))):
            step = safe[-1]
            return Advice(
                float(self.thresholds[step]),
                f"At most {upper[step]:.2%} of the pairs at or "
                "above it are false matches, with 95% confidence.",
            )
        if ((share > rate) | (size < _needed(rate))).all() and (size >= _needed(rate)).any():
            return Advice(None, f"No threshold keeps false matches within {rate:.2%}.")
        return Advice(None, _too_few(rate, "high-scoring pairs"))

    def review(self, rate: float) -> Advice:
        """The highest threshold below which at most `rate` of the true matches are shown to lie."""
        total = float(self.trues[-1])
        size = total**2 / self.true_squares[-1] if total else 0
        if size >= _needed(rate):
            unseen = self.unjudged[-1] - self.unjudged
            upper = (wilson((1 - self.trues / total) * size, size)[1] * total + unseen) / (total + unseen)
            if len(safe := np.flatnonzero(upper <= rate)):
                return Advice(
                    float(self.thresholds[safe[0]]),
                    f"At most {upper[safe[0]]:.2%} of these pairs' "
                    "true matches score below it, with 95% confidence.",
                )
        return Advice(None, _too_few(rate, "true matches"))


def _needed(rate: float) -> int:
    return int(np.ceil(Z**2 * (1 - rate) / rate))


def _too_few(rate: float, what: str) -> str:
    return (
        f"Too few pairs have been reviewed. Showing {rate:.2%} takes at least {_needed(rate):,} {what}, "
        "from a full review or a random sample."
    )


def curve(
    score: Array, true: Array, false: Array, unjudged: Array, weight: Array | None, probabilities: bool
) -> Curve:
    """`unjudged` marks the pairs of unknown truth that no sampled pair stands for."""
    ordered = np.sort(score)
    levels = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    if len(levels) > MOST_STEPS:
        # Steps spread both by rank and by value, so that neither crowds nor gaps go unresolved.
        by_value = np.searchsorted(levels, np.linspace(levels[0], levels[-1], MOST_STEPS // 2))
        by_rank = np.linspace(0, len(levels) - 1, MOST_STEPS // 2).astype(int)
        levels = levels[np.union1d(by_value.clip(max=len(levels) - 1), by_rank)]
    low, high = (0.0, 1.0) if probabilities else (levels[0], max(levels[-1], levels[0] + 1e-6))
    edges = np.round(np.linspace(low, high, BINS + 1), 12)

    def totals(chosen: Array, power: int = 1, scored: bool = False) -> tuple[Array, Array]:
        """At or above each level, and in each bin."""
        values = score[chosen]
        if weight is None:
            values, each = np.sort(values), np.ones(len(values))
        else:
            order = np.argsort(values)
            values, each = values[order], weight[chosen][order] ** power
        above = np.append(np.cumsum((each * values if scored else each)[::-1])[::-1], 0)
        starts = above[np.append(0, np.searchsorted(values, edges[1:-1]))]
        return above[np.searchsorted(values, levels)][::-1], -np.diff(starts, append=0)

    (trues, true_bins), (falses, false_bins) = totals(true), totals(false)
    true_squares, false_squares = (
        (trues, falses) if weight is None else (totals(true, 2)[0], totals(false, 2)[0])
    )
    return Curve(
        levels[::-1],
        (len(score) - np.searchsorted(ordered, levels))[::-1],
        totals(unjudged, 0)[0],
        trues,
        falses,
        true_squares + false_squares,
        true_squares,
        edges,
        true_bins,
        false_bins,
        totals(true | false, scored=True)[1] / np.maximum(true_bins + false_bins, 1e-9),
        probabilities,
        weight is not None,
    )
