"""The confusion matrix and its seven figures."""

from dataclasses import dataclass, replace
from typing import Any

from .figure import Figure, ratio


@dataclass(frozen=True)
class Classification:
    tp: Any
    fp: Any
    fn: Any
    tn: Any
    figures: dict[str, Figure]

    def __getitem__(self, name: str) -> Figure:
        return self.figures[name]

    def without(self, names: tuple[str, ...], reason: str) -> "Classification":
        blanked = {name: replace(self.figures[name], value=None, reason=reason) for name in names}
        return replace(self, figures=self.figures | blanked)

    def as_json(self) -> dict[str, Any]:
        counts = {"tp": self.tp, "fp": self.fp, "fn": self.fn, "tn": self.tn}
        return counts | {name: figure.as_json() for name, figure in self.figures.items()}


def classify(tp: float, fp: float, fn: float, tn: float) -> Classification:
    no_true, no_false = "No pair is a true match.", "No pair is a non-match."
    figures = {
        "precision": ratio(tp, tp + fp, "No judged pair was called a match."),
        "recall": ratio(tp, tp + fn, no_true),
        "f1": ratio(2 * tp, 2 * tp + fp + fn, "No pair is a match or was called one."),
        "accuracy": ratio(tp + tn, tp + fp + fn + tn, "No pair has been judged."),
        "specificity": ratio(tn, tn + fp, no_false),
        "false_positive_rate": ratio(fp, fp + tn, no_false),
        "miss_rate": ratio(fn, fn + tp, no_true),
    }
    return Classification(tp, fp, fn, tn, figures)
