"""Choosing a period, and choosing pairs."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...core.clock import date_of
from ...core.compare.warnings import CAUTIONS
from ...core.facts import has_pairs, whole_span
from ...core.model import ORIGIN_LABELS
from ...core.period import BACKLOG_PERIOD, Period
from ...core.review.selecting import score_bands
from ...core.review.selection import ORDERS, STATES, Selection
from ...core.summary.places import values_of
from ...core.workspace import Workspace
from .days import DayBox
from .dialogs.form import Form
from .widgets import Choice

_OTHER = "other"
_ANY_WARNING = 255
_LINKS_ONLY = ("standing", "cleared")


class PeriodBox(Choice):
    picked = Signal()

    def __init__(self, any_label: str = "") -> None:
        """With `any_label`, the first choice is no period at all."""
        super().__init__("Period")
        self._any, self._last = any_label, None
        self.activated.connect(self._activated)

    def fill(self, workspace: Workspace, chosen: Period | None) -> None:
        span = whole_span(workspace)
        months = list(reversed(span.months))[:120]
        quarters = [
            Period.parse(f"{d.year}-Q{(d.month + 2) // 3}") for d in (date_of(m.first) for m in months)
        ]
        years = [Period.parse(str(date_of(month.first).year)) for month in months]
        periods = [*months, *quarters, *years, *[BACKLOG_PERIOD] * has_pairs(workspace, BACKLOG_PERIOD)]
        options = [(period, period.label) for period in dict.fromkeys(periods)]
        first = (
            [(None, self._any)]
            if self._any
            else [(span, "All months")] * (span not in periods and not span.is_backlog)
        )
        self.offer([*first, *options, (_OTHER, "Other dates…")])
        self.choose(chosen, chosen.label if chosen else "")
        self._last = chosen

    def _activated(self) -> None:
        if self.value != _OTHER:
            self._last = self.value
            self.picked.emit()
            return
        self.choose(self._last)
        first, last = DayBox("First day"), DayBox("Last day")

        def use() -> None:
            self._last = period = Period.parse(f"{first.text()}..{last.text()}")
            self.choose(period, period.label)
            self.picked.emit()

        form = Form(self, "Other dates", "Use these dates", use)
        form.add("First day", first)
        form.add("Last day", last)
        form.open()


class Filters(QWidget):
    """Owns the boxes; the caller lays them out."""

    changed = Signal()

    def __init__(
        self, parent: QWidget, workspace: Workspace, selection: Selection, states: tuple[str, ...] = ()
    ) -> None:
        super().__init__(parent)
        self.hide()
        offered = states or tuple(state for state in STATES if state not in _LINKS_ONLY)
        warnings = [(int(caution), title) for caution, (title, _) in CAUTIONS.items()]
        self.period = PeriodBox("Any period")
        self.boxes = {
            "state": Choice("State", [(state, STATES[state]) for state in offered]),
            "period": self.period,
            "origins": Choice(
                "Origin", [((), "Any origin"), *(((origin,), text) for origin, text in ORIGIN_LABELS.items())]
            ),
            "scores": Choice("Score"),
            "facility": Choice("Facility"),
            "caution": Choice(
                "Warning", [(0, "Warning or not"), (_ANY_WARNING, "With any warning"), *warnings]
            ),
            "order": Choice("Order", ORDERS.items()),
        }
        for box in self.boxes.values():
            box.setParent(self)
            (self.period.picked if box is self.period else box.activated).connect(self.changed)
        self.fill(workspace, selection)

    def fill(self, workspace: Workspace, selection: Selection) -> None:
        self._selection = selection
        self.period.fill(workspace, selection.period)
        self.boxes["scores"].offer([(None, "Any score"), *score_bands(workspace)])
        facilities = sorted(filter(None, values_of(workspace, "facility")[1]))[:500]
        self.boxes["facility"].offer([(None, "Any facility"), *((name, name) for name in facilities)])
        for name, box in self.boxes.items():
            value = getattr(selection, name)
            box.choose(value, STATES[value] if name == "state" else "As chosen")

    @property
    def selection(self) -> Selection:
        return replace(self._selection, **{name: box.value for name, box in self.boxes.items()})

    def add_to(self, form: Form) -> None:
        for box in self.boxes.values():
            form.add(box.accessibleName(), box)
