"""A number with what it was made from, or the reason that there is none."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple


class Estimate(NamedTuple):
    """From a random sample, with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Figure:
    value: float | None
    numerator: float | None = None
    denominator: float | None = None
    reason: str = ""
    percent: bool = False
    bounds: tuple[float, float] | None = None  # where the final value must fall, while provisional
    estimate: Estimate | None = None

    def text(self) -> str:
        return "–" if self.value is None else self.format(self.value)

    def format(self, value: float) -> str:
        if self.percent:
            return percent_text(value)
        return _rounded(value, 3, 1)

    def range_text(self) -> str:
        return " to ".join(map(self.format, self.bounds)) if self.bounds else ""

    def estimate_text(self) -> str:
        return "{} ({} to {})".format(*map(self.format, self.estimate)) if self.estimate else ""

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "value": self.value,
            "numerator": self.numerator,
            "denominator": self.denominator,
        }
        if self.value is None:
            data["reason"] = self.reason
        if self.bounds:
            data["range"] = {"low": self.bounds[0], "high": self.bounds[1]}
        if self.estimate:
            data["estimate"] = self.estimate._asdict()
        return data


def ratio(
    numerator: float | None,
    denominator: float | None,
    if_zero: str,
    percent: bool = False,
    if_missing: str = "",
) -> Figure:
    """The one division. Python's integers are exact, so counts beyond 2^53 lose nothing."""
    if numerator is None or denominator is None:
        return Figure(None, numerator, denominator, if_missing, percent)
    if not denominator:
        return Figure(None, numerator, denominator, if_zero, percent)
    return Figure(numerator * (100 if percent else 1) / denominator, numerator, denominator, percent=percent)


def percent_text(value: float) -> str:
    return _rounded(value, 2 if abs(value) < 10 else 1, 100) + "%"


def count_text(count: float | None) -> str:
    return "–" if count is None else f"{int(count):,}" if count % 1 == 0 else f"{count:,.1f}"


def _rounded(value: float, decimals: int, whole: int) -> str:
    """Adds decimals until a figure that is not quite 0, or not quite whole, no longer looks it."""
    for edge in (0, whole):
        if value != edge and round(value, decimals) == edge:
            decimals = min(15, 1 - math.floor(math.log10(abs(value - edge))))
    return f"{value:,.{decimals}f}"
