"""The review page's small dialogs."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ....core.review import follow_ups
from ....core.review.selection import Selection
from ....core.review.view import Related
from ..desk import Desk
from ..filters import Filters
from ..widgets import Choice, line
from .form import Form

QUEUES = (
    "pending",
    "skipped",
    "indeterminate",
    "disputed",
    "contradicted",
    "second",
    "sample",
    "true",
    "false",
    "",
)


class QueueDialog(Form):
    def __init__(self, parent: QWidget, desk: Desk, start: Callable[[Selection], object]) -> None:
        about = "Pairs that share a record come together."
        super().__init__(parent, "Choose a queue", "Review", lambda: start(self.filters.selection), about)
        now = desk.session.selection
        self.filters = Filters(
            self, desk.workspace, Selection("pending") if now.is_from_figure or now.search else now, QUEUES
        )
        self.filters.add_to(self)


class OverlayDialog(Form):
    def __init__(self, parent: QWidget, desk: Desk, pair: int) -> None:
        def flag() -> None:
            follow_ups.flag_overlay(desk.workspace, self.record.value, self.note.text())
            desk.changed.emit()

        about = (
            "An overlay is one record that holds two people's information. "
            "It goes to Follow-ups, and is kept off the merge list."
        )
        super().__init__(parent, "Flag a suspected overlay", "Flag it", flag, about)
        versions, records = desk.workspace.state.shown_versions(pair), desk.workspace.details.pair(pair)
        sides = [
            ([version], f"{side}: {record.label}")
            for side, version, record in zip(("Left", "Right"), versions, records, strict=True)
        ]
        self.record, self.note = (
            Choice("Record", [*sides, (versions, "Both, or not sure which")]),
            line("Note", hint="What you saw"),
        )
        self.add("Record", self.record)
        self.add("Note", self.note)


class RelatedDialog(Form):
    def __init__(self, parent: QWidget, related: list[Related], visit: Callable[[int], object]) -> None:
        super().__init__(parent, "Open a related pair", "Open", lambda: visit(self.pair.value))
        self.pair = Choice("Pair", related)
        self.add("Pair", self.pair)
