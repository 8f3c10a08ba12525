"""A description of some pairs. Queues, filters, packets and the links behind figures are all one of these."""

from dataclasses import asdict, dataclass
from typing import Any

from ..model import Origin
from ..period import Period

STATES = {
    "pending": "To review",
    "skipped": "Skipped",
    "indeterminate": "Indeterminate",
    "disputed": "Disputed",
    "contradicted": "Contradictions",
    "second": "Second review",
    "sample": "Random sample",
    "true": "True matches",
    "false": "False matches",
    "unsettled": "No verdict yet",
    "closed": "Closed without a verdict",
    "ready": "Ready to merge",
    "held": "Held back from merging",
    "cleared": "Cleared in the period",
    "standing": "Open during the period",
    "": "Any state",
}
ORDERS = {
    "score": "Highest score first",
    "low score": "Lowest score first",
    "age": "Oldest first",
    "random": "At random",
}
QUEUED = (Origin.ALGORITHM, Origin.REPORTED, Origin.AUDIT)


@dataclass(frozen=True)
class Selection:
    state: str = ""
    period: Period | None = None
    origins: tuple[int, ...] = ()
    scores: tuple[float, float] | None = None  # from the first, up to but not including the second
    facility: str | None = None  # of either record
    newer: tuple[str, str] | None = None  # a field of the newer record, and its value
    overlap: bool | None = None
    reason: str | None = None
    caution: int = 0
    search: str = ""
    pairs: tuple[int, ...] | None = None
    verdicts: tuple[int, ...] = ()
    any_of: tuple[
        tuple[tuple[int, ...], tuple[int, ...]], ...
    ] = ()  # origins, each with verdicts or with none for all
    order: str = "score"

    @property
    def is_from_figure(self) -> bool:
        """It has conditions that no filter shows."""
        hidden = (self.newer, self.overlap, self.reason, self.pairs)
        return bool(self.any_of or self.verdicts) or any(condition is not None for condition in hidden)

    @property
    def label(self) -> str:
        plain = Selection(self.state, self.period, order=self.order)
        parts = (
            STATES[self.state] if self.state else "Pairs",
            self.period and self.period.label,
            "filtered" * (self != plain and self.state != "sample"),
        )
        return ", ".join(filter(None, parts))

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"period": self.period and self.period.text}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Selection":
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in data.items()}
        values["period"] = data["period"] and Period.parse(data["period"])
        return cls(**values)


TO_REVIEW = Selection("pending")
