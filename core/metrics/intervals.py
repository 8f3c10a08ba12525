"""Confidence limits, control limits and agreement."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from .figure import Estimate

Z = 1.959963984540054  # 95%, two-sided


def wilson(hits: Any, trials: Any) -> tuple[Any, Any]:
    share = np.clip(hits / trials, 0, 1)
    centre = share + Z**2 / (2 * trials)
    reach = Z * np.sqrt(share * (1 - share) / trials + Z**2 / (4 * trials**2))
    return np.maximum(0, (centre - reach) / (1 + Z**2 / trials)), np.minimum(
        1, (centre + reach) / (1 + Z**2 / trials)
    )


class ControlLimits(NamedTuple):
    centre: float
    sigma_z: float
    low: Array
    high: Array


def laney_limits(hits: Sequence[float], trials: Sequence[float]) -> ControlLimits | None:
    """Laney's p' chart: binomial limits, scaled by how much the rate really moves from point to point."""
    r, n = np.array(hits, float), np.array(trials, float)
    centre = r.sum() / n.sum()
    if not 0 < centre < 1:
        return None
    sigma = np.sqrt(centre * (1 - centre) / n)
    sigma_z = float(np.abs(np.diff((r / n - centre) / sigma)).mean() / 1.128)
    reach = 3 * sigma * sigma_z
    return ControlLimits(float(centre), sigma_z, np.maximum(0, centre - reach), np.minimum(1, centre + reach))


def cohen_kappa(table: Array) -> Estimate | None:
    """With the large-sample error of Fleiss, Cohen and Everitt. None if all verdicts are one and the same."""
    count = table.sum()
    shares = table / max(count, 1)
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    chance = rows @ columns
    if not count or chance > 1 - 1e-12:
        return None
    kappa = (np.trace(shares) - chance) / (1 - chance)
    influence = np.eye(len(table)) - (columns[:, None] + rows[None, :]) * (1 - kappa)
    variance = ((shares * influence**2).sum() - (kappa - chance * (1 - kappa)) ** 2) / (
        count * (1 - chance) ** 2
    )
    reach = Z * np.sqrt(max(variance, 0))
    return Estimate(float(kappa), float(max(-1, kappa - reach)), float(min(1, kappa + reach)))
