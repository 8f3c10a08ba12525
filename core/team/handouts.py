"""Which packets are out, with whom, and since when."""

import re
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..clock import time_text
from ..problems import Problem
from ..store.cipher import PACKET_SUFFIX
from ..store.events import Event, Kind
from ..workspace import Workspace
from .roles import require_supervisor


class Handout(NamedTuple):
    event: Event
    pairs: Array
    waiting: Array  # those of its pairs that have not come back decided
    recalled: bool
    returned_at: int | None

    @property
    def reviewer(self) -> str:
        return self.event.body["reviewer"]

    @property
    def is_out(self) -> bool:
        return not self.recalled and len(self.waiting) > 0

    @property
    def status(self) -> str:
        if not len(self.waiting):
            return "Done"
        return "Recalled" if self.recalled else "Out" if self.returned_at is None else "Out, partly back"


def handouts(workspace: Workspace, with_recalled: bool = True) -> list[Handout]:
    state, events = workspace.state, workspace.register.events
    recalled = {event.body["packet"] for event in events[Kind.RECALL]}
    returned = {event.body["packet"]: event.at for event in events[Kind.RETURN]}
    wanted = [event for event in events[Kind.PACKET] if with_recalled or event.id not in recalled]
    if not wanted:
        return []
    decisions, found = state.decisions, []
    since = np.flatnonzero(decisions.at > min(event.body["after"] for event in wanted))
    since = since[decisions.live[since]]
    for event in wanted:
        pairs = workspace.details.remembered(
            f"packet {event.id}", partial(state.pairs_of_versions, event.body["shown"])
        )
        person = state.word_number(workspace.register.person(event.body["reviewer"]))
        theirs = (state.persons()[decisions.reviewer[since]] == person) & (
            decisions.at[since] > event.body["after"]
        )
        waiting = pairs[(pairs >= 0) & ~np.isin(pairs, decisions.pair[since[theirs]])]
        found.append(Handout(event, pairs, waiting, event.id in recalled, returned.get(event.id)))
    return found


def out(workspace: Workspace) -> Array:
    """The pairs that someone is working on elsewhere."""
    away = np.zeros(len(workspace.state.pairs), bool)
    for handout in handouts(workspace, with_recalled=False):
        away[handout.waiting] = True
    return away


def recall(workspace: Workspace, number: int) -> None:
    """Puts a packet's undecided pairs back in the queues. If it turns up later, it can still be merged."""
    require_supervisor(workspace, "recall a packet")
    every = handouts(workspace)
    if not 0 <= number < len(every) or not every[number].is_out:
        raise Problem(f"Packet {number + 1} is not out.")
    workspace.record(Kind.RECALL, {"packet": every[number].event.id, "reviewer": every[number].reviewer})


HANDOUT_HEADINGS = ("Packet", "Reviewer", "Handed out", "Pairs", "Not back", "Status", "Last brought back")


def handout_rows(workspace: Workspace) -> list[list[str]]:
    return [
        [
            str(number),
            handout.reviewer,
            time_text(handout.event.at, workspace.zone),
            f"{len(handout.pairs):,}",
            f"{len(handout.waiting):,}",
            handout.status,
            time_text(handout.returned_at, workspace.zone) if handout.returned_at else "",
        ]
        for number, handout in enumerate(handouts(workspace), 1)
    ]


def packet_name(workspace: Workspace, reviewer: str) -> str:
    safe = re.sub(r"[^\w -]+", "", reviewer).strip() or "Packet"
    return f"{safe} {len(handouts(workspace)) + 1}{PACKET_SUFFIX}"
