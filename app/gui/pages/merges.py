"""The merge worklist."""

from functools import partial

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractItemView

from ....core.problems import Problem
from ....core.review import merging
from ....core.review.merging import Status
from ....core.review.selection import Selection
from ....core.wording import counted
from .. import actions
from ..days import DayBox
from ..desk import Desk
from ..dialogs.form import Form
from ..dialogs.working import JobForm
from ..tables import Table
from ..widgets import Choice, button, guarded, row
from .page import Page

_LISTS = {Status.READY: "Ready to merge", Status.HELD: "Held back", Status.MERGED: "Merged"}
_NAMED = 8  # records of one group


class MergesPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.status = Choice("List", _LISTS.items())
        self.status.activated.connect(guarded(self, self.refresh))
        headings = ("Patient", "Surviving record", "Records to retire", "Held back because")
        self.table = Table("Merge groups", headings, (28, 22, 36))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.opened.connect(guarded(self, self._show_pairs))
        self.mark = button("Mark as merged…", self._mark, "primary")
        tools = row(
            self.status,
            None,
            button("Copy ids", self._copy),
            button("Show pairs", self._show_pairs),
            button("Change survivor…", self._change_survivor),
            button("Undo last marking", self._undo),
            self.mark,
        )
        about = (
            "One row a patient. Merge the records in your EHR, then mark them "
            f"here; select several with Shift or Ctrl. {merging.SURVIVOR_RULE}"
        )
        self.lay_out(
            "Merges",
            about,
            [button("Export this list…", self._export)],
            tools,
            self.table,
        )
        self.setFocusProxy(self.table)
        desk.reloaded.connect(lambda: self.table.show_list([]))

    def refresh(self) -> None:
        self._work = work = merging.worklist(self.desk.workspace)
        self.status.offer((status, f"{text} ({work.count(status):,})") for status, text in _LISTS.items())
        self._groups = np.flatnonzero(work.status == self.status.value)
        held = work.count(Status.HELD)
        self.table.empty = "Nothing here. " + (
            f"See Held back ({held:,})." if held else "True matches come to this page."
        )
        self.table.setColumnHidden(3, self.status.value != Status.HELD)
        self.table.show_rows(len(self._groups), self._row, keep_place=True)
        self.mark.setEnabled(self.status.value == Status.READY)

    def _records(self, place: int) -> list[int]:
        """The survivor first."""
        members = self._work.members(self._groups[place : place + 1])
        survivor = int(merging.survivors(self.desk.workspace, self._work, members)[0])
        return [survivor, *(record for record in members.tolist() if record != survivor)]

    def _row(self, place: int) -> list[str]:
        records = self._records(place)
        survivor, *retired = map(self.desk.workspace.details.record, records[:_NAMED])
        more = f" and {len(records) - _NAMED:,} more" * (len(records) > _NAMED)
        return [
            survivor.name,
            survivor.label,
            ", ".join(r.label for r in retired) + more,
            self._work.cause(int(self._groups[place])),
        ]

    def _chosen(self) -> list[int]:
        if not (chosen := self.table.chosen):
            raise Problem("Select a row first.")
        return chosen

    def _export(self) -> None:
        actions.export_table(self, self.desk, "merges", _LISTS[self.status.value], merges=self.status.value)

    def _copy(self) -> None:
        ids = [self.desk.workspace.details.record(record).id for record in self._records(self._chosen()[0])]
        QGuiApplication.clipboard().setText("\t".join(ids))
        self.desk.said.emit("Copied the ids, the survivor's first.")

    def _show_pairs(self) -> None:
        pairs, members = self.desk.workspace.state.pairs, self._records(self._chosen()[0])
        self.open_pairs(
            Selection(
                pairs=tuple(np.flatnonzero(np.isin(pairs.a, members) | np.isin(pairs.b, members)).tolist())
            )
        )

    def _change_survivor(self) -> None:
        workspace = self.desk.workspace
        known = {
            record: workspace.details.record(record) for record in self._records(self._chosen()[0])[:200]
        }
        choice = Choice(
            "Surviving record",
            [(n, "  ".join((r.label, r.name, r.fields.get("created", "")))) for n, r in known.items()],
        )
        form = Form(
            self,
            "Change the surviving record",
            "Use this record",
            lambda: (merging.choose_survivor(self.desk.workspace, choice.value), self.refresh()),
        )
        form.add("Surviving record", choice)
        form.open()

    def _mark(self) -> None:
        groups, day = self._groups[self._chosen()], DayBox("Merged on")
        records = self._work.members(groups)
        about = (
            f"Do this once the records of {counted(len(groups), 'patient')} "
            "have been merged or linked in your EHR. MatchDesk itself merges nothing."
        )
        form = JobForm(
            self,
            self.desk,
            "Mark as merged",
            "Mark as merged",
            about,
            lambda: partial(merging.mark_merged, records=records, day=day.day),
            lambda count: f"Marked {counted(count, 'patient')} as merged.",
        )
        form.add("Merged on", day)
        form.open()

    def _undo(self) -> None:
        def done(undone: bool) -> None:
            self.desk.said.emit("The last marking is undone." if undone else "There is no marking to undo.")

        self.desk.run(merging.undo_last_merge, title="Undoing", done=done)
