"""The one list of what is urgent."""

from PySide6.QtWidgets import QCheckBox

from ....core.clock import day_text
from ....core.importing.reporting import known_versions
from ....core.problems import Problem
from ....core.review import follow_ups
from ....core.review.selection import Selection
from ..days import DayBox
from ..desk import Desk
from ..dialogs.form import Form
from ..tables import Table
from ..widgets import button, guarded, line, row
from .page import Page


class FollowUpsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        headings = ("What", "Records", "Since", "Owner", "Closed", "Note")
        self.table = Table("Follow-ups", headings, (29, 24, 10, 14, 10), "Nothing needs following up.")
        self.table.opened.connect(guarded(self, self._edit))
        about = (
            "Suspected overlays, verdicts reversed after a merge, and merged "
            "pairs that the EMPI lists again. Each may affect a patient's care."
        )
        tools = row(
            None, button("Show pairs", self._show_pairs), button("Assign or close…", self._edit, "primary")
        )
        self.lay_out("Follow-ups", about, [button("Flag an overlay…", self._flag)], tools, self.table)
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self._items = follow_ups.follow_ups(self.desk.workspace)
        self.table.show_rows(len(self._items), self._row, keep_place=True)

    def _row(self, place: int) -> list[str]:
        item = self._items[place]
        records = (
            " and ".join(dict.fromkeys(self.desk.workspace.details.version(v).label for v in item.versions))
            or item.typed_id
        )
        return [
            item.kind,
            records,
            day_text(item.opened),
            item.owner,
            "Open" if item.closed is None else day_text(item.closed),
            item.note,
        ]

    def _chosen(self) -> follow_ups.FollowUp:
        if not self.table.chosen:
            raise Problem("Select a row first.")
        return self._items[self.table.chosen[0]]

    def _show_pairs(self) -> None:
        ids = [self.desk.workspace.details.version(version).id for version in self._chosen().versions]
        self.open_pairs(Selection(search=" ".join(ids) or self._chosen().typed_id))

    def _edit(self) -> None:
        item = self._chosen()
        owner, note = line("Owner", item.owner or self.desk.workspace.person), line("Note", item.note)
        closed, day = QCheckBox("Closed on"), DayBox("Closed on", item.closed)
        closed.setChecked(item.closed is not None)

        def save() -> None:
            follow_ups.update(
                self.desk.workspace,
                item.key,
                owner.text(),
                day.day if closed.isChecked() else None,
                note.text(),
            )
            self.refresh()

        form = Form(self, item.kind, "Save", save)
        form.add("Owner", owner)
        form.add("Note", note)
        form.add("", row(closed, day, None))
        form.open()

    def _flag(self) -> None:
        id_, source, note = line("ID"), line("Source", hint="Only if ids repeat across sources"), line("Note")

        def flag() -> None:
            workspace = self.desk.workspace
            found = [
                v
                for v in known_versions(workspace, id_.text())
                if source.text().strip() in ("", workspace.details.version(v).source)
            ]
            if len(found) > 1:
                raise Problem("Several sources have that id. Enter the source too.")
            if found:
                follow_ups.flag_overlay(workspace, found, note.text())
            else:
                follow_ups.flag_unlisted_overlay(workspace, source.text(), id_.text(), note.text())
            self.refresh()

        form = Form(
            self,
            "Flag a suspected overlay",
            "Flag it",
            flag,
            "For one record that seems to hold two people's information.",
        )
        for field in (id_, source, note):
            form.add(field.accessibleName(), field)
        form.open()
