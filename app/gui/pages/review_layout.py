"""The review page's widgets, and what they say. Nothing moves from one pair to the next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QPushButton, QSizePolicy, QStackedWidget

from ....core.model import ALL_REASONS, VERDICT_LABELS, VERDICTS, Verdict
from ....core.review.view import PairView
from ..comparison import Comparison
from ..desk import Desk
from ..preferences import KEYS, REASON_KEYS
from ..widgets import Choice, RichText, button, column, holding, label, line, row, scrolling
from .page import Page


class ReviewLayout(Page):
    def __init__(self, desk: Desk, act: Callable[[str], object], visit: Callable[[int], object]) -> None:
        super().__init__(desk)
        self.view: PairView | None = None
        self._confirming = False
        self._awaiting_note: Verdict | None = None
        self.buttons: dict[str, QPushButton] = {}
        for name in (*KEYS, "confirm"):
            self.buttons[name] = button("", partial(act, name), name if name != "confirm" else "primary")
            self.buttons[name].setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.buttons[name].setParent(self)
        for name in ("note", "related"):
            self.buttons[name].hide()
        b = self.buttons
        self.title, self.tally = label(role="heading", wrap=False), label(role="note", wrap=False)
        self.message = label(wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedHeight(5)
        self.progress.setAccessibleName("Progress through the queue")
        for text in (self.title, self.tally, self.message):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.tally.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.comparison = Comparison()
        self.context = RichText("Warnings and history", lambda pair: visit(int(pair)), scrolls=True)
        self.context.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._records = scrolling(self.comparison)
        sides = row(holding(column(self._records, margin=3), "card"), self.context)
        sides.setStretch(0, 3)
        sides.setStretch(1, 1)
        self.stack = QStackedWidget()
        self.stack.addWidget(holding(sides))
        options = (
            (reason, f"{key}   {reason}") for key, reason in zip(REASON_KEYS, ALL_REASONS, strict=True)
        )
        self.reason = Choice("Reason", [("", "Reason (optional)"), *options])
        self.reason.activated.connect(lambda: self.comparison.setFocus())
        self.note = line("Note")
        self.note.setMaxLength(2000)
        top = row(self.title, self.tally, b["queue"])
        verdicts = row(*(b[verdict.word] for verdict in VERDICTS), b["skip"], b["back"], b["undo"], b["redo"])
        told = row(self.message, b["confirm"])
        for layout, stretched in ((top, 2), (verdicts, 3), (told, 1)):
            for place in range(stretched):
                layout.setStretch(place, 1)
        self._told = holding(told)
        self._tools = holding(
            row(*(b[name] for name in ("copy_a", "copy_b", "reveal", "score", "overlay")), None)
        )
        self._tools.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout = column(
            top,
            self.progress,
            self.stack,
            self._tools,
            row(self.reason, self.note),
            verdicts,
            self._told,
            margin=12,
        )
        layout.setContentsMargins(12, 10, 12, 0)
        layout.setStretch(2, 1)
        layout.setSpacing(6)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _label_buttons(self) -> None:
        preferences = self.desk.preferences
        short = {
            "copy_a": "Copy left id",
            "copy_b": "Copy right id",
            "queue": "Queue…",
            "overlay": "Overlay…",
        }
        short["score"] = "Show score" if preferences.hide_score else "Hide score"
        for name, (text, _) in KEYS.items():
            self.buttons[name].setText(
                f"{short.get(name, text)}  ({preferences.key(name)})".replace("&", "&&")
            )
        self.buttons["confirm"].setText("Yes, one patient  (Enter)")
        self._told.setFixedHeight(2 * self.fontMetrics().height() + 2)
        self.note.setPlaceholderText(f"Note: the evidence that you checked  ({preferences.key('note')})")

    def _show_progress(self) -> None:
        session, view = self.desk.session, self.view
        place = (
            f"pair {session.position + 1:,} of {session.total:,}"
            if session.in_turn
            else VERDICT_LABELS[view.verdict].lower()
            if view
            else ""
        )
        self.title.setText(
            ": ".join(
                filter(
                    None,
                    (session.selection.label if session.in_turn or not view else "Outside the queue", place),
                )
            )
        )
        counts = (f"{session.tally[verdict]:,} {verdict.word}" for verdict in VERDICTS)
        whose = f"{session.workspace.user}'s packet. " if session.workspace.packet else ""
        self.tally.setText(f"{whose}Since opening: {', '.join(counts)}")
        self.progress.setUpdatesEnabled(False)  # or it paints at once, ahead of the rest of the page
        self.progress.setRange(0, max(1, session.total))
        self.progress.setValue(session.position)
        self.progress.setUpdatesEnabled(True)
        enabled = dict.fromkeys(KEYS, view is not None) | {
            "back": session.can_go_back,
            "redo": session.can_redo,
            "undo": True,
            "queue": True,
        }
        for name, possible in enabled.items():
            self.buttons[name].setEnabled(possible)
        self.note.setEnabled(view is not None)
        self.reason.setEnabled(view is not None)

    def _tell(self, text: str, confirming: bool = False, alarm: bool = False) -> None:
        self._confirming, self._awaiting_note = confirming, None
        self.message.setText(text)
        self.buttons["confirm"].setVisible(confirming)
        if self.message.property("role") != (role := "alarm" if confirming or alarm else ""):
            self.message.setProperty("role", role)
            self.message.style().polish(self.message)
