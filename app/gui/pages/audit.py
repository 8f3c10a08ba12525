"""Who did what, and when."""

from PySide6.QtCore import QTimer

from ....core.safety.audit import ACTIONS, Entry
from ....core.wording import counted
from ..desk import Desk
from ..tables import Table
from ..widgets import Choice, button, label, line, row
from .page import Page


class AuditPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.action = Choice(
            "Action", [("", "Any action"), *((str(kind), text) for kind, text in ACTIONS.items())]
        )
        self.search, self.count = (
            line("Search", hint="Search by person, id or date"),
            label(role="note", wrap=False),
        )
        self.table = Table(
            "Audit trail", ("Event", "When", "Who", "Action", "Detail"), (8, 23, 18, 20), "No events match."
        )
        typing = QTimer(self, singleShot=True, interval=250)
        typing.timeout.connect(self.refresh)
        self.search.textEdited.connect(lambda: typing.start())
        self.action.activated.connect(lambda: self.refresh())
        actions = [
            button("Verify", lambda: desk.go("verify")),
            button(
                "Export…",
                lambda: desk.export(self, "audit", audit_filter=(self.action.value, self.search.text())),
            ),
        ]
        about = "Everything that was done in this workspace. Nothing here can be changed or deleted."
        self.lay_out("Audit", about, list(actions), row(self.action, self.search, self.count), self.table)
        self.setFocusProxy(self.search)

    def refresh(self) -> None:
        self.desk.run("entries", self.action.value, self.search.text(), topic=self, done=self._show)

    def _show(self, entries: list[Entry]) -> None:
        self.count.setText(counted(len(entries), "event"))
        self.table.show_rows(
            len(entries), lambda place: [str(cell) for cell in entries[place]], keep_place=True
        )
