"""Which pairs go to a second reviewer, who must not see the first verdict."""

import numpy as np

from ..arrays import Array, highest, scrambled
from ..clock import NEVER
from ..problems import Problem
from ..state.tables import IN_PROGRAM
from ..store.events import Kind
from ..workspace import Workspace
from .roles import require_supervisor

OFF = {"share": 0.0, "warned": False}


def policy(workspace: Workspace) -> dict[str, float]:
    return workspace.settings.get("double_review", OFF)


def set_policy(workspace: Workspace, share: float, warned: bool) -> None:
    require_supervisor(workspace, "set double review")
    if not 0 <= share <= 1:
        raise Problem("The share of pairs for double review must be from 0 to 100%.")
    workspace.record(Kind.SETTING, {"double_review": {"share": share, "warned": warned}})


def _awaiting(workspace: Workspace, rows: Array, person: str | None) -> Array:
    """The chosen pairs among these decisions' that only one person, not `person`, has decided."""
    state, rules = workspace.state, policy(workspace)
    decisions = state.decisions
    rows = rows[decisions.live[rows]]
    pairs, pair = np.unique(decisions.pair[rows], return_inverse=True)
    me = state.word_number(person) if person else -1
    who = state.persons()[decisions.reviewer[rows]]
    first = highest(pair, len(pairs), who, -1)
    settled = (who != first[pair]) | decisions.adjudicates[rows] | (decisions.batch[rows] != IN_PROGRAM)
    chosen = scrambled(pairs) < rules["share"]
    if rules["warned"]:
        chosen |= highest(pair, len(pairs), decisions.warned[rows], False)
    still_open = state.pairs.closed[pairs] == NEVER
    return pairs[chosen & still_open & ~highest(pair, len(pairs), settled, False) & (first != me)]


def awaiting(workspace: Workspace, person: str | None) -> Array:
    """The pairs that await a second review that `person` could give, or that anyone could."""
    state = workspace.state
    waiting = np.zeros(len(state.pairs), bool)
    if policy(workspace) != OFF:
        waiting[state.decisions.pair[state.decisions.batch == IN_PROGRAM]] = True
        rows = np.flatnonzero(waiting[state.decisions.pair])
        waiting[:] = False
        waiting[_awaiting(workspace, rows, person)] = True
    return waiting


def concealed(workspace: Workspace) -> Array:
    return awaiting(workspace, workspace.person)


def is_concealed(workspace: Workspace, pair: int) -> bool:
    if policy(workspace) == OFF:
        return False
    return len(_awaiting(workspace, workspace.state.decisions.on(pair), workspace.person)) > 0
