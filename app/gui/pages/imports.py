"""What has been imported, and the other ways in which pairs and verdicts arrive."""

from functools import partial

from ....core.importing.importing import withdraw
from ....core.importing.request import IMPORT_HEADINGS, import_rows
from ....core.problems import Problem
from ....core.state.register import Import
from .. import actions
from ..desk import Desk
from ..dialogs.files import FindDialog, VerdictsDialog
from ..dialogs.form import Form
from ..dialogs.working import JobForm
from ..tables import BadRowTable, Table
from ..widgets import button, guarded, row
from .page import Page


class ImportsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table = Table(
            "Imports", IMPORT_HEADINGS, (6, 15, 14, 34, 12, 9, 8), "Nothing has been imported yet."
        )
        tools = row(
            button("Report a duplicate…", lambda: actions.report_duplicate(self, desk)),
            button("Import verdicts…", lambda: VerdictsDialog(self, desk).open()),
            button("Find missed duplicates…", lambda: FindDialog(self, desk).open()),
            None,
            button("Rows left out…", self._show_left_out),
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
        self.table.opened.connect(guarded(self, self._show_left_out))
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self._rows = import_rows(self.desk.workspace.register)[::-1]
        self.table.show_list(self._rows)

    def _chosen(self) -> Import:
        if not self.table.chosen:
            raise Problem("Select an import first.")
        return self.desk.workspace.register.imports[int(self._rows[self.table.chosen[0]][0]) - 1]

    def _show_left_out(self) -> None:
        body = self._chosen().event.body
        if not (rows := body.get("bad_rows")):
            self.desk.said.emit(f"No row of {body['file']} was left out.")
            return
        about = (
            f"Correct these in {body['file']} and import it again. "
            "Pairs that are here already are not added twice."
        )
        about += f" These are the first {len(rows)} of {body['left_out']:,}." * (body["left_out"] > len(rows))
        form, table = Form(self, "Rows left out", "Close", lambda: None, about), BadRowTable()
        table.show_bad_rows(rows)
        form.body.insertWidget(2, table, 1)
        form.leave.hide()
        form.enlarge(900, 440)
        form.open()

    def _withdraw(self) -> None:
        number, file = self._chosen().number + 1, self._chosen().event.body["file"]

        about = (
            f"This takes back the pairs and verdicts that {file} brought, and reopens what it "
            "closed. Decisions made by people are kept, and return if you import those pairs again."
        )
        job, told = partial(withdraw, number=number - 1), f"Import {number} is withdrawn."
        JobForm(
            self, self.desk, f"Withdraw import {number}", "Withdraw", about, lambda: job, lambda _: told
        ).open()
