"""Stratified sampling: how to divide the pairs, what a sample shows, and where to draw next."""

import numpy as np

from ..arrays import Array
from .figure import Estimate
from .intervals import Z

MOST_STRATA = 8
SMALLEST_STRATUM = 50
PILOT = 10
BATCH = 10
# Added to each stratum's hits and misses for its variance, so that seeing no errors is not certainty.
SMOOTHING = 0.45
# A little under 2.5%, because stopping as soon as the interval is narrow enough favours lucky samples.
TAIL = 0.02


def stratify(score: Array) -> Array:
    """Equal strata by score, numbered from 0. Equal scores stay together, and so do pairs with none."""
    scored = ~np.isnan(score)
    count = min(MOST_STRATA, int(scored.sum()) // SMALLEST_STRATUM)
    stratum = np.zeros(len(score), np.int8)
    if count > 1:
        cuts = np.quantile(score[scored], np.arange(1, count) / count, method="lower")
        stratum[scored] = 1 + np.searchsorted(cuts, score[scored])
    return (np.cumsum(np.bincount(stratum) > 0) - 1)[stratum].astype(np.int8)


def _variances(hits: Array, drawn: Array, rest: Array) -> Array:
    """Of each stratum's estimated count among its `rest` unreviewed pairs."""
    smooth = (hits + SMOOTHING) / (drawn + 2 * SMOOTHING)
    return rest * (rest + drawn) * smooth * (1 - smooth) / np.maximum(drawn, 1)


def estimate_rest(hits: Array, drawn: Array, rest: Array) -> Estimate:
    """How many of the unreviewed pairs are hits: a beta interval on the effective sample size."""
    from scipy.special import betaincinv

    total = float(rest.sum())
    if not total:
        return Estimate(0, 0, 0)
    share = float(rest @ (hits / np.maximum(drawn, 1))) / total
    smooth = float(rest @ ((hits + SMOOTHING) / (drawn + 2 * SMOOTHING))) / total
    size = smooth * (1 - smooth) * total**2 / _variances(hits, drawn, rest).sum()
    low = betaincinv(share * size, (1 - share) * size + 1, TAIL) if share > 0 else 0
    high = betaincinv(share * size + 1, (1 - share) * size, 1 - TAIL) if share < 1 else 1
    return Estimate(share * total, float(low) * total, float(high) * total)


def reviews_without_scores(population: int, margin: float) -> int:
    """Roughly the most that a margin takes: half are true, and the scores say nothing."""
    unlimited = (Z / (2 * margin)) ** 2
    return min(population, max(PILOT * MOST_STRATA, round(unlimited / (1 + unlimited / max(population, 1)))))


def next_draws(hits: Array, drawn: Array, rest: Array, population: int, margin: float) -> Array:
    """How many more to draw in each stratum; none once the interval's half-width is within `margin`."""
    more = np.minimum(np.maximum(PILOT - drawn, 0), rest)
    if more.any():
        return more
    estimate = estimate_rest(hits, drawn, rest)
    if estimate.high - estimate.low <= 2 * margin * population:
        return more
    share = hits / np.maximum(drawn, 1)
    for _ in range(min(BATCH, int(rest.sum()))):
        now = _variances(share * (drawn + more), drawn + more, rest - more)
        then = _variances(share * (drawn + more + 1), drawn + more + 1, rest - more - 1)
        more[np.argmax(np.where(more < rest, now - then, -np.inf))] += 1
    return more
