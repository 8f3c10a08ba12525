"""Where a reviewer spends the day."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPushButton

from ....core.compare.warnings import CAUTIONS, NEEDS_CONFIRMING
from ....core.model import DEMOGRAPHICS, REASONS, VERDICT_LABELS, VERDICTS, Verdict
from ....core.problems import Problem
from ....core.review.deciding import NeedsNote
from ....core.review.selecting import warnings_known
from ....core.review.selection import Selection
from ....core.review.session import Taken
from ....core.review.view import PairView, view_of
from ..desk import Desk
from ..dialogs.reviewing import OverlayDialog, QueueDialog, RelatedDialog
from ..preferences import KEYS, REASON_KEYS
from ..widgets import guarded
from .review_context import context_html
from .review_done import nothing_to_review
from .review_layout import ReviewLayout

_FIXED_KEYS = {
    "Ctrl+Z": "undo",
    "Ctrl+Y": "redo",
    "Ctrl+Shift+Z": "redo",
    "Return": "confirm",
    "Enter": "confirm",
    "Esc": "escape",
}


class ReviewPage(ReviewLayout):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, self._act, self._visit)
        self._revealed = False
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
        self._pause = QTimer(self, singleShot=True, interval=20)  # long enough for the pair to be painted
        self._pause.timeout.connect(self._read_ahead)
        self._restyle()
        desk.restyled.connect(self._restyle)
        desk.reloaded.connect(self._restyle)

    def _restyle(self) -> None:
        preferences = self.desk.preferences
        self._label_buttons()
        self._keys = _FIXED_KEYS | {preferences.key(name): name for name in KEYS}
        present = set(self.desk.workspace.details.field_names())
        self._fields = [
            name for name in dict.fromkeys((*preferences.field_order, *DEMOGRAPHICS)) if name in present
        ]
        self._tell("")

    def present(self, subject: Any) -> None:
        self.start(subject) if isinstance(subject, Selection) else self._visit(subject)

    def start(self, selection: Selection) -> None:
        if not warnings_known(self.desk.workspace, selection):
            self.await_warnings(selection, lambda: self.start(selection))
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
            self.context.setHtml(context_html(view, session.workspace.zone, self.desk.preferences.hide_score))
            session.seen()
            self._pause.start()
        else:
            self.stack.setCurrentIndex(self.stack.addWidget(nothing_to_review(self, self.desk, self.start)))
        self.setFocusProxy(self.comparison) if view else self.setFocusProxy(None)  # type: ignore[arg-type]
        self._show_progress()

    def _read_ahead(self) -> None:
        """While the reviewer reads, so that the next key press finds its records in memory."""
        if self.isVisible() and (pair := self.desk.session.upcoming) is not None:
            with contextlib.suppress(Problem):  # it will show when that pair's turn comes
                view_of(self.desk.workspace, pair)

    def draft(self) -> tuple[list[int], str, str] | None:
        """A reason and a note that have no verdict yet, with the records that they are about."""
        return (self.view.saw, self.reason.value, self.note.text()) if self.view else None

    def resume(self, draft: tuple[list[int], str, str] | None) -> None:
        if draft and self.view and self.view.saw == draft[0]:
            self.reason.choose(draft[1])
            self.note.setText(draft[2])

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
                if keys != "Esc" and self._awaiting_note and not event.isAutoRepeat():
                    guarded(self, partial(self.decide, self._awaiting_note, confirmed=True))()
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
            self.desk.session.decide(verdict, reason, self.note.text(), bool(view.cautions), view.saw)
        except NeedsNote:
            self._tell(
                f"Not saved yet. {VERDICT_LABELS[verdict]} overrules "
                "another verdict: write why, then press Enter.",
                alarm=True,
            )
            self._awaiting_note = verdict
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
