"""Who did what, and when."""

from PySide6.QtCore import QTimer

from ....core.safety.audit import ACTIONS, Entry, entries
from ....core.wording import counted
from .. import actions
from ..desk import Desk
from ..tables import Table
from ..widgets import Choice, Part, button, label, line, row
from .page import Page

PAGE = 500


class AuditPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.action = Choice(
            "Action", [("", "Any action"), *((str(kind), text) for kind, text in ACTIONS.items())]
        )
        self.search, self.count = (
            line("Search", hint="Search by staff name, MRN or date"),
            label(role="note", wrap=False),
        )
        self.table = Table(
            "Audit trail", ("Event", "When", "Who", "Action", "Detail"), (8, 23, 18, 20), "No events match."
        )
        self._entries: list[Entry] = []
        self._more = False
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        typing = QTimer(self, singleShot=True, interval=250)
        typing.timeout.connect(lambda: self._fetch([], PAGE))
        self.search.textEdited.connect(lambda: typing.start())
        self.action.activated.connect(lambda: self._fetch([], PAGE))
        buttons: list[Part] = [
            button("Verify", lambda: actions.verify_workspace(desk)),
            button(
                "Export…",
                lambda: actions.export_table(
                    self, desk, "audit", audit_filter=(self.action.value, self.search.text())
                ),
            ),
        ]
        about = "Everything that was done in this workspace. Nothing here can be changed or deleted."
        self.lay_out("Audit", about, buttons, row(self.action, self.search, self.count), self.table)
        self.setFocusProxy(self.search)

    def refresh(self) -> None:
        self._fetch([], max(PAGE, len(self._entries)))

    def _fetch(self, shown: list[Entry], count: int) -> None:
        """The events before those that are shown."""

        def show(earlier: list[Entry]) -> None:
            self._entries, self._more = shown + earlier, len(earlier) == count
            self.count.setText("The latest " * self._more + counted(len(self._entries), "event"))
            self.table.show_list([[str(cell) for cell in entry] for entry in self._entries])

        self._more, text = False, self.search.text()
        before = shown[-1].event if shown else None
        title = "Searching" if text else ""
        self.desk.run(entries, self.action.value, text, before, count, title=title, topic=self, done=show)

    def _scrolled(self, place: int) -> None:
        if self._more and place == self.table.verticalScrollBar().maximum():
            self._fetch(self._entries, PAGE)
