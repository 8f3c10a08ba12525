"""Packets, double review and disagreements."""

from PySide6.QtWidgets import QCheckBox, QSpinBox

from ....core.problems import Problem
from ....core.review.selecting import matching
from ....core.review.selection import Selection
from ....core.team import double_review, handouts
from ....core.wording import counted
from .. import actions
from ..desk import Desk
from ..dialogs.form import Form
from ..dialogs.team import ExchangeDialog, HandOutDialog, MergeDialog
from ..tables import Table
from ..widgets import button, column, guarded, holding, label, row
from .page import Page


class TeamPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        empty = (
            "No packets yet. A packet is an encrypted file with one "
            "reviewer's share of the pairs, for a computer with no network."
        )
        self.table = Table("Packets", handouts.HANDOUT_HEADINGS, (7, 24, 15, 8, 9, 15), empty)
        self.share, self.warned = (
            QSpinBox(suffix="% of pairs", maximum=100),
            QCheckBox("and every pair with a warning"),
        )
        self.share.setKeyboardTracking(False)
        self.share.setAccessibleName("Share of pairs for a second review")
        self.share.valueChanged.connect(guarded(self, self._set_policy))
        self.warned.clicked.connect(guarded(self, self._set_policy))
        self.second = button("", lambda: desk.go("Review", Selection("second")))
        self.disputed = button("", lambda: desk.go("Review", Selection("disputed")))
        self.hand_out = button(
            "Hand out second reviews…", lambda: HandOutDialog(self, desk, Selection("second")).open()
        )
        self.waiting = label(role="note")
        double = column(
            label("Double review", "heading"),
            row(
                label("A second reviewer, who cannot see the first verdict, gets", wrap=False),
                self.share,
                self.warned,
                None,
            ),
            self.waiting,
            row(
                self.second,
                self.hand_out,
                self.disputed,
                button("See agreement", lambda: desk.go("KPIs", "quality")),
                None,
            ),
            margin=12,
        )
        packets = row(
            label("Work packets", "heading", wrap=False),
            None,
            button("Recall…", self._recall),
            button("Exchange in a shared folder…", lambda: ExchangeDialog(self, desk).open()),
            button("Bring back a packet…", lambda: MergeDialog(self, desk).open()),
            button("Hand out a packet…", lambda: HandOutDialog(self, desk).open(), "primary"),
        )
        self.lay_out(
            "Team",
            "",
            [button("Supervisors and names…", lambda: actions.edit_settings(self, desk, "People"))],
            holding(double, "card"),
            packets,
            self.table,
        )
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        workspace = self.desk.workspace
        policy = double_review.policy(workspace)
        self.share.blockSignals(True)
        self.share.setValue(round(100 * policy["share"]))
        self.share.blockSignals(False)
        self.warned.setChecked(bool(policy["warned"]))
        for action, state, text in (
            (self.second, "second", "Give second reviews"),
            (self.disputed, "disputed", "Settle disagreements"),
        ):
            count = int(matching(workspace, Selection(state)).sum())
            action.setText(f"{text} ({count:,})")
            action.setEnabled(count > 0)
        waiting = int(double_review.awaiting(workspace, None).sum())
        self.hand_out.setEnabled(waiting > 0)
        self.waiting.setText(
            f"Awaiting a second review, and held back from merging until then: {counted(waiting, 'pair')}. "
            "Nobody gives the second review of their own verdict. Earlier verdicts on open pairs count too."
        )
        self._rows = handouts.handout_rows(workspace)[::-1]
        self.table.show_list(self._rows)

    def _set_policy(self) -> None:
        try:
            double_review.set_policy(self.desk.workspace, self.share.value() / 100, self.warned.isChecked())
        finally:
            self.refresh()

    def _recall(self) -> None:
        if not self.table.chosen:
            raise Problem("Select a packet first.")
        number, reviewer, *_ = self._rows[self.table.chosen[0]]

        def recall() -> None:
            handouts.recall(self.desk.workspace, int(number) - 1)
            self.refresh()

        about = (
            f"Its undecided pairs go back into the queues. {reviewer} "
            "still has the file, and it can still be brought back."
        )
        Form(self, f"Recall packet {number}", "Recall", recall, about).open()
