"""Where a reviewer spends the day."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QProgressBar, QPushButton, QSizePolicy, QStackedWidget

from ....core.compare.warnings import CAUTIONS, NEEDS_CONFIRMING
from ....core.model import ALL_REASONS, DEMOGRAPHICS, REASONS, VERDICT_LABELS, VERDICTS, Verdict
from ....core.problems import Problem
from ....core.review.deciding import NeedsNote
from ....core.review.selecting import is_ready
from ....core.review.selection import Selection
from ....core.review.session import Taken
from ....core.review.view import PairView, view_of
from ..comparison import Comparison
from ..desk import Desk
from ..dialogs.reviewing import OverlayDialog, QueueDialog, RelatedDialog
from ..preferences import KEYS, REASON_KEYS
from ..widgets import Choice, button, column, guarded, holding, label, line, rich_label, row, scrolling
from .page import Page
from .review_context import context_html
from .review_done import nothing_to_review

_FIXED_KEYS = {
    "Ctrl+Z": "undo",
    "Ctrl+Y": "redo",
    "Ctrl+Shift+Z": "redo",
    "Return": "confirm",
    "Enter": "confirm",
    "Esc": "escape",
}


class ReviewPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.view: PairView | None = None
        self._revealed = self._confirming = False
        self._fields: list[str] = []
        self._actions: dict[str, Callable[[], object]] = {
            **{verdict.word: partial(self.decide, verdict) for verdict in VERDICTS},
            "skip": lambda: self._step(desk.session.skip, "Skipped."),
            "back": lambda: self._step(desk.session.back, ""),
            "undo": self.undo,
            "redo": self.redo,
            "note": lambda: self.note.setFocus(),
            "copy_a": partial(self._copy, "a"),
            "copy_b": partial(self._copy, "b"),
            "reveal": self._reveal,
            "score": self._toggle_score,
            "overlay": lambda: self.view and OverlayDialog(self, desk, self.view.pair).open(),
            "related": lambda: (
                self.view and self.view.related and RelatedDialog(self, self.view.related, self._visit).open()
            ),
            "queue": lambda: QueueDialog(self, desk, self.start).open(),
            "confirm": self._confirm,
            "escape": lambda: self._tell(""),
        }
        self._build()
        self._restyle()
        desk.restyled.connect(self._restyle)
        desk.reloaded.connect(self._restyle)

    def _build(self) -> None:
        self.buttons: dict[str, QPushButton] = {}
        for name in (*KEYS, "confirm"):
            self.buttons[name] = button(
                "", partial(self._act, name), name if name != "confirm" else "primary"
            )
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
        self.comparison, self.context = Comparison(), rich_label(lambda pair: self._visit(int(pair)))
        self.context.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.context.setAccessibleName("Warnings and history")
        self.context.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._records = scrolling(self.comparison)
        sides = row(holding(column(self._records, margin=3), "card"), scrolling(self.context))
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

    def _restyle(self) -> None:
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
        self._keys = _FIXED_KEYS | {preferences.key(name): name for name in KEYS}
        present = set(self.desk.workspace.details.field_names())
        self._fields = [
            name for name in dict.fromkeys((*preferences.field_order, *DEMOGRAPHICS)) if name in present
        ]
        self._tell("")

    def present(self, subject: Any) -> None:
        self.start(subject) if isinstance(subject, Selection) else self._visit(subject)

    def start(self, selection: Selection) -> None:
        if not is_ready(self.desk.workspace, selection):
            self.check_warnings(selection, lambda: self.start(selection))
            return
        self.desk.runner.drop(self)
        self._step(lambda: self.desk.session.start(selection), "")
        self.desk.session.save_place()

    def _visit(self, pair: int) -> None:
        self._step(lambda: self.desk.session.visit(pair), "")

    def refresh(self) -> None:
        session = self.desk.session
        if session.pair is None:
            session.look_again()
        pair = session.pair
        if self.view is None or self.view.pair != pair:
            self._revealed = False
            self.note.clear()
            self.reason.setCurrentIndex(0)
            self._records.verticalScrollBar().setValue(0)
            self._tell("")
        self.view = view = (
            None if pair is None else view_of(session.workspace, pair, self._fields, self._revealed)
        )
        if self.stack.count() > 1:
            old = self.stack.widget(1)
            if old:
                self.stack.removeWidget(old)
                old.deleteLater()
        if view:
            self.comparison.show_pair(view.a, view.b, view.differences)
            self.context.setText(context_html(view, session.workspace.zone, self.desk.preferences.hide_score))
            session.seen()
        else:
            self.stack.setCurrentIndex(self.stack.addWidget(nothing_to_review(self, self.desk, self.start)))
        self.setFocusProxy(self.comparison) if view else self.setFocusProxy(None)  # type: ignore[arg-type]
        self._show_progress()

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
                    (session.selection.label if session.in_turn or not view else "Revisiting a pair", place),
                )
            )
        )
        counts = (f"{session.tally[verdict]:,} {verdict.word}" for verdict in VERDICTS)
        whose = f"{session.workspace.user}'s packet. " if session.workspace.packet else ""
        self.tally.setText(f"{whose}Since opening: {', '.join(counts)}")
        self.progress.setRange(0, max(1, session.total))
        self.progress.setValue(session.position)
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
        self._confirming = confirming
        self.message.setText(text)
        self.buttons["confirm"].setVisible(confirming)
        if self.message.property("role") != (role := "alarm" if confirming or alarm else ""):
            self.message.setProperty("role", role)
            self.message.style().polish(self.message)

    def _step(self, move: Callable[[], object], told: str) -> None:
        move()
        self.refresh()
        self._tell(told)
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence(event.keyCombination()).toString().replace("Num+", "")
        if self.note.hasFocus():
            if keys in ("Return", "Enter", "Esc"):
                self.setFocus()
        elif keys in self._keys or keys in REASON_KEYS:
            # Holding a key down decides one pair.
            if event.isAutoRepeat():
                return
            if keys in self._keys:
                guarded(self, self._act, 1)(self._keys[keys])
            else:
                place = REASON_KEYS.index(keys) + 1
                self.reason.setCurrentIndex(0 if self.reason.currentIndex() == place else place)
        else:
            super().keyPressEvent(event)

    def _confirm(self) -> None:
        if self._confirming:
            self.decide(Verdict.TRUE, confirmed=True)
        elif self.view is None and (
            offers := [b for b in self.stack.findChildren(QPushButton) if b.isVisible()]
        ):
            next((offer for offer in offers if offer.hasFocus()), offers[0]).click()

    def _act(self, name: str) -> None:
        if name in ("escape", "confirm") or self.buttons[name].isEnabled():
            self._actions[name]()

    def decide(self, verdict: Verdict, confirmed: bool = False) -> None:
        view, reason = self.view, self.reason.value
        if view is None:
            return
        if reason and reason not in REASONS[verdict]:
            self._tell(
                f"Not saved: “{reason}” is no reason for "
                f"{VERDICT_LABELS[verdict].lower()}. Change or clear the reason."
            )
            return
        if verdict == Verdict.TRUE and not confirmed and (doubts := view.cautions & NEEDS_CONFIRMING):
            titles = " and ".join(title for caution, (title, _) in CAUTIONS.items() if caution & doubts)
            self._tell(f"Not saved yet. {titles}: are you sure that this is one patient?", confirming=True)
            return
        try:
            self.desk.session.decide(verdict, reason, self.note.text(), bool(view.cautions))
        except NeedsNote as problem:
            self._tell(str(problem))
            self.note.setFocus()
        except Taken as problem:
            self._step(lambda: None, str(problem))
        except Problem as problem:
            self._tell("Your verdict was not saved.")
            raise problem from None
        else:
            self._decided(view, verdict)

    def _decided(self, view: PairView, verdict: Verdict) -> None:
        session = self.desk.session
        window: Any = self.window()
        window.clear_problem()
        told = f"Saved: {VERDICT_LABELS[verdict].lower()} for {view.a.label} and {view.b.label}."
        if session.workspace.state.pairs.verdict[view.pair] == Verdict.DISPUTED:
            told += " It differs from the first review, so a supervisor will settle it."
        self.view = None
        self._step(lambda: None, told)
        if view.related and session.contradicts(view.pair):
            self._tell(
                f"Contradiction: after your verdict on {view.a.label} "
                f"and {view.b.label}, true matches join two "
                f"records judged different. Press {self.desk.preferences.key('undo')} "
                "to undo, or see the Contradictions queue.",
                alarm=True,
            )

    def undo(self) -> None:
        event = self.desk.session.undo()
        self._step(
            lambda: None,
            f"Undone: your verdict of {event.body['verdict']} on this pair."
            if event
            else "You have no decision to undo.",
        )
        if event:
            self.note.setText(event.body["note"])
            self.reason.choose(event.body["reason"])

    def redo(self) -> None:
        event = self.desk.session.redo()
        self._step(lambda: None, f"Redone: {event.body['verdict']}." if event else "")

    def _copy(self, side: str) -> None:
        record = getattr(self.view, side)
        QGuiApplication.clipboard().setText(record.id)
        self._tell(f"Copied {record.id}.")

    def _reveal(self) -> None:
        if not self._revealed:
            self.desk.session.reveal()
        self._revealed = not self._revealed
        self._step(lambda: None, "SSNs are shown for this pair. That is logged." * self._revealed)

    def _toggle_score(self) -> None:
        self.desk.preferences.hide_score = not self.desk.preferences.hide_score
        self.desk.preferences.save()
        self._restyle()
        self.refresh()
