"""How well scores tell true pairs from false ones."""

import numpy as np

from ..arrays import Array
from .catalog import SCORES
from .figure import Figure, ratio

_EPSILON = np.finfo(np.float64).eps


def no_scores(reason: str) -> dict[str, Figure]:
    return {name: Figure(None, reason=reason) for name in SCORES}


def by_class(score: Array, true: Array) -> tuple[Array, Array]:
    """The true pairs' scores and the false pairs', each in ascending order."""
    trues, falses = np.compress(true, score), np.compress(~true, score)
    trues.sort()
    falses.sort()
    return trues, falses


def score_metrics(trues: Array, falses: Array, probabilities: bool) -> dict[str, Figure]:
    count = len(trues) + len(falses)
    if not count:
        return no_scores("No pair has both a score and a true or false verdict.")
    starts = np.flatnonzero(np.append(len(trues) > 0, trues[1:] != trues[:-1]))
    levels, ties = trues[starts], np.diff(starts, append=len(trues))
    below = np.searchsorted(falses, levels)
    tied = np.flatnonzero(falses.take(below, mode="clip") == levels) if len(falses) else starts[:0]
    equal = np.searchsorted(falses, levels[tied], "right") - below[tied]
    wins = int(ties @ below) + int(ties[tied] @ equal) / 2
    found = len(trues) - starts
    precisions = float((ties * (found / (found + len(falses) - below))).sum())
    figures = {
        "auc": ratio(wins, len(trues) * len(falses), "It takes both true and false pairs."),
        "average_precision": ratio(precisions, len(trues), "It takes a true pair."),
    }
    if not probabilities:
        return no_scores("These scores rank pairs, but are not probabilities.") | figures
    error = np.concatenate((1 - trues, falses))
    given = np.concatenate((trues, 1 - falses))
    loss = -float(np.log(given.clip(_EPSILON, 1 - _EPSILON, out=given), out=given).sum())
    totals = {"log_loss": loss, "mae": float(error.sum()), "mse": float(np.square(error, out=error).sum())}
    return figures | {name: ratio(total, count, "") for name, total in totals.items()}
