"""One reviewer's way through a queue."""

import time
from collections import Counter
from typing import Any

import numpy as np

from ..arrays import Array
from ..model import Origin, Verdict
from ..problems import Problem
from ..store.events import Event, Kind
from ..workspace import Workspace
from . import deciding, groups, ordering
from .selection import TO_REVIEW, Selection

LONGEST_LOOK = 30 * 60  # seconds; after that the reviewer had walked away


_WORKED_ONCE = ("pending", "skipped", "second", "sample", "disputed")


class Taken(Problem):
    pass


class Session:
    def __init__(self, workspace: Workspace, selection: Selection | None = None) -> None:
        """With no selection, it carries on where this user last stopped."""
        self.workspace = workspace
        self.pair: int | None = None
        self.tally: Counter[Verdict] = Counter()
        self._redo: list[tuple[int, Event]] = []
        self._viewed: list[dict[str, Any]] = []
        self._looked_at, self._last_viewed = 0, -1
        self._asked_for = selection
        saved = None if selection else workspace.settings.get(self._place_key)
        self.start(Selection.from_json(saved["selection"]) if saved else selection or TO_REVIEW)
        if saved and saved["saw"] and not self._moved_on(saved):
            self._resume(int(workspace.state.pairs_of_versions([saved["saw"]])[0]))
        if self.pair is None and self.selection != TO_REVIEW:
            self.start(TO_REVIEW)

    @property
    def _place_key(self) -> str:
        return f"place:{self.workspace.user}"

    def _moved_on(self, saved: dict[str, object]) -> bool:
        return saved["per_facility"] != self.workspace.state.per_facility

    def _resume(self, pair: int) -> None:
        if len(place := np.flatnonzero(self._queue == pair)):
            self._queue = np.roll(self._queue, -place[0])
            self._advance(0)

    def start(self, selection: Selection) -> None:
        self.selection = selection
        self._begin(ordering.queue(self.workspace, selection))

    def _begin(self, queue: Array) -> None:
        self._queue = queue
        self._since = len(self.workspace.state.decisions)
        self._behind: list[int] = []
        self._ahead: list[int] = []
        self._advance(0)

    def look_again(self) -> None:
        """At the end of a queue: a sample draws on, and pairs may have come free or come in."""
        if self.selection.state not in _WORKED_ONCE or (
            self._looked_at == self.workspace.seq and not self.workspace.store.shared
        ):
            return
        if self.selection.state == "sample":
            from ..sampling import continue_samples

            continue_samples(self.workspace)
        self._looked_at = self.workspace.seq
        # What was passed over in these queues is still in them, and would come round for ever.
        behind, fresh = self._behind, ordering.queue(self.workspace, self.selection)
        if np.isin(fresh, [] if self.selection.state == "sample" else behind, invert=True).any():
            self._begin(fresh)
            self._behind = behind

    def take_over(self, old: "Session") -> None:
        """Carries on from a session whose workspace was loaded again."""
        self.tally, self._viewed = old.tally, old._viewed
        old.workspace.store.release_all_but(None)
        self.workspace.catch_up()
        state = self.workspace.state
        if old.workspace.state.per_facility != state.per_facility:  # the pairs have other numbers now
            self.start(TO_REVIEW)
            return
        if old.selection != self._asked_for:
            self.start(old.selection)
        self._redo = old._redo
        self._behind = [pair for pair in old._behind if state.pairs.origin[pair] != Origin.WITHDRAWN]
        if old.pair is not None:
            # The pair on screen must not change under a finger that is about to press a key.
            self._resume(old.pair)
            if state.pairs.present()[old.pair]:
                self.visit(old.pair)

    def contradicts(self, pair: int) -> bool:
        return groups.surroundings(self.workspace.state, pair).contradiction

    @property
    def in_turn(self) -> bool:
        return self._place < len(self._queue) and self.pair == self._queue[self._place]

    @property
    def total(self) -> int:
        return len(self._queue)

    @property
    def position(self) -> int:
        return self._place

    @property
    def upcoming(self) -> int | None:
        """The queue's next pair, which someone else may yet take."""
        place = self._place + self.in_turn
        return int(self._queue[place]) if place < len(self._queue) else None

    @property
    def can_go_back(self) -> bool:
        return bool(self._behind)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def _show(self, pair: int | None, queued: bool = False) -> None:
        self.pair, self._shown_at = pair, time.monotonic()
        self._queued = queued and self.selection.state in _WORKED_ONCE
        self._decisions_when_shown = len(self.workspace.state.decisions)
        self.workspace.store.release_all_but(pair)

    def _advance(self, place: int) -> None:
        while place < len(self._queue) and not self._free(int(self._queue[place])):
            place += 1
        self._place = place
        self._show(int(self._queue[place]) if place < len(self._queue) else None, queued=True)

    def _free(self, pair: int) -> bool:
        """Nobody has decided it since the queue was drawn up, and nobody has it on screen."""
        if self.selection.state not in _WORKED_ONCE:
            return True
        if self._decided_since(pair) or not self.workspace.store.claim(pair):
            return False
        # Whoever held it may have decided it just before letting go.
        return not (self.workspace.store.shared and self.workspace.catch_up() and self._decided_since(pair))

    def _decided_since(self, pair: int) -> bool:
        decisions = self.workspace.state.decisions
        return bool(((decisions.pair[self._since :] == pair) & decisions.live[self._since :]).any())

    def forward(self) -> None:
        if self.pair is None:
            return
        in_turn = self.in_turn
        self._behind.append(self.pair)
        if self._ahead:
            pair = self._ahead.pop()
            if self._ahead or self._place >= len(self._queue) or pair != self._queue[self._place]:
                self._show(pair)
            else:
                self._advance(self._place)
        else:
            self._advance(self._place + in_turn)

    def visit(self, pair: int) -> None:
        """Steps aside to any pair. Moving on comes back to the one in view."""
        if pair != self.pair:
            if self.pair is not None:
                self._ahead.append(self.pair)
            self._show(pair)

    def back(self) -> None:
        if self._behind:
            self.visit(self._behind.pop())

    def decide(
        self,
        verdict: Verdict,
        reason: str = "",
        note: str = "",
        warned: bool = False,
        saw: list[int] | None = None,
    ) -> int:
        """`saw` is the two versions on the reviewer's screen. A verdict is never saved on any others."""
        if saw is not None and (self.pair is None or saw != self.workspace.state.shown_versions(self.pair)):
            raise Taken("That pair changed while it was on your screen. Your verdict was not saved.")
        pair = self._in_view()
        # After a dropped connection, the first try may have arrived after all.
        if verdict not in self._own_since_shown(pair)[-1:]:
            seconds = time.monotonic() - self._shown_at
            timed = round(seconds, 2) if seconds < LONGEST_LOOK else None
            deciding.decide(self.workspace, pair, verdict, reason, note, timed, warned)
        self._redo.clear()
        self.tally[verdict] += 1
        try:
            self.forward()
        except Problem:  # the verdict is saved; the next pair comes when the server is back
            self._show(None)
        return pair

    def _own_since_shown(self, pair: int) -> list[int]:
        """Raises if someone else's verdict arrived meanwhile, which must not be overruled unseen."""
        workspace = self.workspace
        held = not self._queued or workspace.store.claim(pair)
        workspace.catch_up()
        decisions, since = workspace.state.decisions, self._decisions_when_shown
        arrived = since + np.flatnonzero((decisions.pair[since:] == pair) & decisions.live[since:])
        if (len(arrived) and not deciding.mine(workspace, arrived).all()) or not (held or len(arrived)):
            self.forward()
            raise Taken(
                "Someone else took that pair while it was on your screen. Your verdict was not saved."
            )
        return decisions.verdict[arrived].tolist()

    def skip(self) -> None:
        pair, pairs = self._in_view(), self.workspace.state.pairs
        if pairs.verdict[pair] == Verdict.NONE and not pairs.skipped[pair]:
            self.workspace.record(Kind.SKIP, deciding.naming(self.workspace, pair))
        self.forward()

    def undo(self) -> Event | None:
        undone = deciding.undo_last(self.workspace)
        if undone is None:
            return None
        pair, event = undone
        self._redo.append(undone)
        self.tally -= Counter([Verdict.named(event.body["verdict"])])
        if self._behind[-1:] == [pair]:
            self._behind.pop()
        self.visit(pair)
        return event

    def redo(self) -> Event | None:
        if not self._redo:
            return None
        pair, event = self._redo[-1]
        verdict = Verdict.named(event.body["verdict"])
        kept = {name: event.body[name] for name in ("reason", "note", "seconds", "warned")}
        deciding.decide(self.workspace, pair, verdict, **kept)
        self._redo.pop()
        self.tally[verdict] += 1
        if pair == self.pair:
            self.forward()
        return event

    def _in_view(self) -> int:
        if self.pair is None:
            raise ValueError("no pair is in view")
        return self.pair

    def reveal(self) -> None:
        self.workspace.record(Kind.REVEAL, deciding.naming(self.workspace, self._in_view()))

    def seen(self) -> None:
        if self.pair is not None and self._last_viewed != self.pair:
            self._last_viewed = self.pair
            self._viewed.append(deciding.naming(self.workspace, self.pair))

    def log_views(self) -> None:
        """Views are logged a few at a time, so that a key press waits for one write only."""
        if self._viewed:
            self.workspace.commit(lambda: [self.workspace.event(Kind.VIEW, pair) for pair in self._viewed])
        self._viewed.clear()

    def save_place(self) -> None:
        state = self.workspace.state
        saw = state.shown_versions(int(self._queue[self._place])) if self._place < len(self._queue) else None
        lasting = self.selection if self.selection.pairs is None and not self.selection.any_of else TO_REVIEW
        place = {"selection": lasting.as_json(), "saw": saw, "per_facility": state.per_facility}
        self.workspace.configure({self._place_key: place})
