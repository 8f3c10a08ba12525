"""The Python interface for analysts: the same figures, from data frames, files or plain counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .evaluation import blocking as _blocking
from .evaluation import matching as _matching
from .evaluation.blocking import Blocking
from .evaluation.matching import Evaluation
from .metrics import himss as _himss
from .metrics.classification import Classification, classify
from .metrics.figure import Figure
from .metrics.scores import by_class, score_metrics
from .model import Scale
from .problems import Problem

__all__ = [
    "Blocking",
    "Classification",
    "Evaluation",
    "Figure",
    "Problem",
    "blocking",
    "classification",
    "evaluate",
    "himss",
    "scores",
]


def _counts(**counts: Any) -> dict[str, Any]:
    for name, count in counts.items():
        if count is not None and not (count >= 0 and count % 1 == 0):
            raise Problem(f"{name} is a count, so it cannot be {count}.")
    return {name: None if count is None else int(count) for name, count in counts.items()}


def classification(tp: int, fp: int, fn: int, tn: int) -> Classification:
    """The seven figures of a confusion matrix."""
    return classify(**_counts(tp=tp, fp=fp, fn=fn, tn=tn))


def himss(
    *,
    tem: int,
    tp: int,
    fpmp: int,
    imp: int = 0,
    fnmp: int = 0,
    tnmp: int = 0,
    eds: int | None = None,
    epp: int | None = None,
    trp: int | None = None,
) -> dict[str, Figure]:
    """The nine KPIs and their companions, in percent."""
    counts = _counts(TEM=tem, TP=tp, FPMP=fpmp, IMP=imp, FNMP=fnmp, TNMP=tnmp, EDS=eds, EPP=epp, TRP=trp)
    duplicates = None if eds is None or epp is None else eds - epp
    if tp + fpmp + imp > tem or (duplicates or 0) < 0:
        raise Problem("TP, FPMP and IMP cannot add up to more than TEM, nor EPP be above EDS.")
    return _himss.kpis(counts | {"EDD": duplicates})


def scores(
    truth: Any, score: Any, threshold: float = 0.5, probabilities: bool = True
) -> tuple[Classification, dict[str, Figure]]:
    """The confusion matrix at a threshold and the five score metrics, from two columns of equal length."""
    labels, values = np.asarray(truth), np.asarray(score, float)
    true = labels if labels.dtype == bool else labels == 1
    if (
        labels.shape != values.shape
        or labels.ndim != 1
        or (true is not labels and not (true | (labels == 0)).all())
    ):
        raise Problem("Give one truth (True or False, 1 or 0) for each score.")
    trues, falses = by_class(values, true)
    ends = np.concatenate((trues[:1], trues[-1:], falses[:1], falses[-1:]))
    if np.isnan(ends).any() or (probabilities and ((ends < 0) | (ends > 1)).any()):
        raise Problem(
            "No score may be missing, and probabilities run "
            "from 0 to 1. For others, pass probabilities=False."
        )
    fn, tn = int(np.searchsorted(trues, threshold)), int(np.searchsorted(falses, threshold))
    return classify(len(trues) - fn, len(falses) - tn, fn, tn), score_metrics(trues, falses, probabilities)


def evaluate(pairs: Any, truth: Any, threshold: float | None = None, scale: str | None = None) -> Evaluation:
    """As `matchdesk evaluate`, on data frames or paths."""
    if scale is not None and scale.upper() not in Scale.__members__:
        raise Problem("The scale is probability, weight, percent or rank.")
    return _matching.evaluate(pairs, truth, threshold, Scale.named(scale) if scale else None)


def blocking(blocks: Any, truth: Any = None, size: int | Sequence[int] | None = None) -> Blocking:
    """As `matchdesk blocking`, on data frames or paths."""
    return _blocking.evaluate_blocking(
        blocks, truth, [] if size is None else [int(n) for n in np.ravel(size)]
    )
