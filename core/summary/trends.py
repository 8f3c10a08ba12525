"""Month by month, with limits that tell a shift from noise."""

from dataclasses import dataclass
from typing import NamedTuple

from ..facts import whole_span
from ..metrics.figure import Figure
from ..metrics.intervals import laney_limits
from ..period import Period
from ..workspace import Workspace
from .kpis import kpis_of

MONTHS = 24
FEWEST_FOR_LIMITS = 8
TRENDED = ("DCR", "EDDR", "TMR", "FPMR", "FNR", "IMR")
# Pending pairs do not move these, so a provisional month counts in full.
BEFORE_REVIEW = ("EDAR", "EDDR", "DCR")


class Point(NamedTuple):
    month: Period
    figure: Figure
    provisional: bool
    entered: bool
    limits: tuple[float, float] | None = None

    @property
    def signal(self) -> int:
        """1 above the limits and -1 below them."""
        if self.limits is None or self.figure.value is None or self.provisional:
            return 0
        return (self.figure.value > self.limits[1] + 1e-9) - (self.figure.value < self.limits[0] - 1e-9)


@dataclass(frozen=True)
class Trend:
    points: list[Point]
    centre: float | None


def trends(workspace: Workspace, period: Period) -> dict[str, Trend]:
    span = whole_span(workspace)
    if span.is_backlog or period.is_backlog:
        return {}
    months = [month for month in period.trailing_months(MONTHS) if month.first >= span.first]
    monthly = [kpis_of(workspace, month, brief=True) for month in months]
    found = {}
    for name in TRENDED:
        points = [
            Point(
                month.period,
                month.kpis[name]
                if month.tally.any() or month.entered_months
                else Figure(None, reason="No data."),
                month.provisional and name not in BEFORE_REVIEW,
                month.entered_months > 0,
            )
            for month in monthly
        ]
        if any(point.figure.value is not None for point in points):
            found[name] = _with_limits(points)
    return found


def _with_limits(points: list[Point]) -> Trend:
    final = [p for p in points if p.figure.value is not None and not p.provisional]
    hits, trials = [p.figure.numerator or 0 for p in final], [p.figure.denominator or 1 for p in final]
    limits = laney_limits(hits, trials) if len(final) >= FEWEST_FOR_LIMITS else None
    if limits is None:
        return Trend(points, None)
    bands = {
        p.month: (100 * float(low), 100 * float(high))
        for p, low, high in zip(final, limits.low, limits.high, strict=True)
    }
    return Trend([point._replace(limits=bands.get(point.month)) for point in points], 100 * limits.centre)
