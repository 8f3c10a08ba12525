"""Recording and undoing a decision."""

from typing import Any, NamedTuple

import numpy as np

from .. import clock
from ..arrays import Array
from ..model import VERDICTS, Verdict
from ..problems import Problem
from ..state.tables import IN_PROGRAM
from ..state.verdicts import standing
from ..store.batches import NOTE
from ..store.events import Event, Kind
from ..team import double_review
from ..team.roles import require_supervisor
from ..workspace import Workspace


class NeedsNote(Problem):
    pass


class PastDecision(NamedTuple):
    reviewer: str
    verdict: Verdict
    at: int
    reason: str
    note: str
    adjudicates: bool
    imported: bool
    undone: bool
    saw: tuple[int, int]


def naming(workspace: Workspace, pair: int) -> dict[str, Any]:
    """How an event names a pair: by the versions shown, and by sources and ids for any other reader."""
    records = workspace.details.pair(pair)
    return {"saw": workspace.state.shown_versions(pair), "pair": [[r.source, r.id] for r in records]}


def mine(workspace: Workspace, rows: Array) -> Array:
    state = workspace.state
    me = state.word_number(workspace.person)
    return (state.persons()[state.decisions.reviewer[rows]] == me) & (
        state.decisions.batch[rows] == IN_PROGRAM
    )


def decide(
    workspace: Workspace,
    pair: int,
    verdict: Verdict,
    reason: str = "",
    note: str = "",
    seconds: float | None = None,
    warned: bool = False,
) -> Event:
    """On disk when it returns. Overruling someone else, or a file, is an adjudication and needs a note."""
    if verdict not in VERDICTS:
        raise ValueError(verdict)
    state = workspace.state
    decisions, rows = state.decisions, state.decisions.on(pair)
    stands = standing(decisions, rows, state.persons()) if len(rows) else rows
    others = stands[~mine(workspace, stands) | decisions.adjudicates[stands]]
    hidden = len(others) > 0 and double_review.is_concealed(workspace, pair)
    overrules = (
        not hidden
        and bool(len(others))
        and (state.pairs.verdict[pair] != verdict or decisions.adjudicates[others].any())
    )
    if overrules:
        require_supervisor(workspace, "change someone else's verdict")
        if not note.strip():
            raise NeedsNote("This overrules another verdict. Write a note that says why, then decide again.")
    # Someone who decided this pair after another did was shown that verdict afterwards.
    own = mine(workspace, rows)
    blind = bool(own.all() or (hidden and not own[np.argmin(own) :].any()))
    floor = max(decisions.at[rows].max(initial=0), workspace.packet["after"] if workspace.packet else 0)
    body = naming(workspace, pair) | {"verdict": verdict.word, "reason": reason, "note": note.strip()}
    body |= {"seconds": seconds, "blind": blind, "warned": warned}
    kind = Kind.ADJUDICATION if overrules else Kind.DECISION
    event = workspace.event(kind, body, at=max(clock.now(), int(floor) + 1))
    workspace.commit(lambda: [event])
    return event


def undo_last(workspace: Workspace) -> tuple[int, Event] | None:
    """Reverses this person's latest decision that still stands. Returns its pair and its event."""
    state = workspace.state
    rows = np.flatnonzero((state.decisions.batch == IN_PROGRAM) & state.decisions.live)
    rows = rows[mine(workspace, rows) & state.pairs.present()[state.decisions.pair[rows]]]
    event = workspace.store.event_at(int(state.decisions.place[rows[-1]])) if len(rows) else None
    if event is None:
        return None
    pair = int(state.decisions.pair[rows[-1]])
    workspace.record(Kind.UNDO, {name: event.body[name] for name in ("saw", "pair")}, event.id)
    return pair, event


def history(workspace: Workspace, pair: int) -> list[PastDecision]:
    state = workspace.state
    decisions, rows = state.decisions, state.decisions.on(pair)
    words = list(state.words) if len(rows) else []
    past = []
    for row in rows[np.argsort(decisions.at[rows], kind="stable")].tolist():
        batch, place, live = int(decisions.batch[row]), int(decisions.place[row]), decisions.live[row]
        if batch == IN_PROGRAM:
            event = workspace.store.event_at(place) if decisions.noted[row] else None
            note = event.body["note"] if event else ""
        elif live:
            note = workspace.details.remarks(batch, place).get(NOTE, "")
        else:
            continue
        past.append(
            PastDecision(
                workspace.register.person(words[decisions.reviewer[row]]),
                Verdict(decisions.verdict[row]),
                int(decisions.at[row]),
                words[decisions.reason[row]],
                note,
                bool(decisions.adjudicates[row]),
                batch != IN_PROGRAM,
                not live,
                (int(decisions.version_a[row]), int(decisions.version_b[row])),
            )
        )
    return list(dict.fromkeys(past))
