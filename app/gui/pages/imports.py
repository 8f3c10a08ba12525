"""What has been imported, and the other ways in which pairs and verdicts arrive."""

from functools import partial

from ....core.importing.importing import withdraw
from ....core.importing.request import IMPORT_HEADINGS, import_rows
from ....core.problems import Problem
from .. import actions
from ..desk import Desk
from ..dialogs.files import FindDialog, VerdictsDialog
from ..dialogs.working import JobForm
from ..tables import Table
from ..widgets import button, row
from .page import Page


class ImportsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table = Table(
            "Imports", IMPORT_HEADINGS, (6, 15, 14, 40, 12, 9), "Nothing has been imported yet."
        )
        tools = row(
            button("Report a duplicate…", lambda: actions.report_duplicate(self, desk)),
            button("Import verdicts…", lambda: VerdictsDialog(self, desk).open()),
            button("Find missed duplicates…", lambda: FindDialog(self, desk).open()),
            None,
            button("Withdraw…", self._withdraw),
        )
        about = (
            "Import each month's list as it comes. A pair that is "
            "already known is not added twice, and keeps its verdict."
        )
        self.lay_out(
            "Imports",
            about,
            [button("Import pairs…", lambda: actions.import_pairs(self, desk), "primary")],
            tools,
            self.table,
        )
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self._rows = import_rows(self.desk.workspace.register)[::-1]
        self.table.show_list(self._rows)

    def _withdraw(self) -> None:
        if not self.table.chosen:
            raise Problem("Select an import first.")
        number, _, _, file, *_ = self._rows[self.table.chosen[0]]

        about = (
            f"This takes back the pairs and verdicts that {file} brought, and reopens what it "
            "closed. Decisions made by people are kept, and return if you import those pairs again."
        )
        job, told = partial(withdraw, number=int(number) - 1), f"Import {number} is withdrawn."
        JobForm(
            self, self.desk, f"Withdraw import {number}", "Withdraw", about, lambda: job, lambda _: told
        ).open()
