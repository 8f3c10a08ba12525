"""What the review page says when there is no pair to show."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from ....core.review.selecting import matching
from ....core.review.selection import TO_REVIEW, Selection
from .. import actions
from ..desk import Desk
from ..widgets import button, centred, label, row

_NEXT = {
    "pending": "Review the waiting pairs",
    "skipped": "Go back to skipped pairs",
    "second": "Give second reviews",
    "disputed": "Settle disagreements",
    "contradicted": "Settle contradictions",
}


def nothing_to_review(page: QWidget, desk: Desk, start: Callable[[Selection], object]) -> QWidget:
    workspace = desk.workspace
    if not workspace.state.pairs.present().any():
        steps = (
            "1.  Import your EMPI's list of possible duplicates, or drop the file on this window.\n"
            "2.  Review each pair here.\n"
            "3.  Open KPIs and export the PDF for your committee."
        )
        buttons = row(button("Import pairs…", lambda: actions.import_pairs(page, desk), "primary"), None)
        return centred(
            label("This workspace has no pairs yet", "title"),
            label(steps),
            label("CSV, Excel and Parquet files are read as they are.", "note"),
            buttons,
        )
    offers = []
    for state, words in _NEXT.items():
        selection = replace(TO_REVIEW, state=state)
        if count := int(matching(workspace, selection).sum()):
            offers.append(row(button(f"{words} ({count:,})", lambda s=selection: start(s)), None))
    if workspace.packet:
        told = (
            "Your work is saved. Close the packet, then return this "
            f"file to your supervisor:\n{workspace.access.address}"
        )
        offers.append(row(button("Close the packet", desk.closing_wanted.emit, "primary"), None))
    else:
        told = "Your work is saved."
        offers.append(
            row(
                button("See the KPIs", lambda: desk.go("KPIs"), "primary"),
                button("Open the merge list", lambda: desk.go("Merges")),
                None,
            )
        )
    return centred(label("This queue is finished", "title"), label(told), *offers)
