"""The merge worklist: one group a person, and which record survives."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array, highest, winners
from ..clock import NEVER, today
from ..model import Verdict
from ..problems import Problem
from ..store.events import Kind
from ..summary import places
from ..team import double_review
from ..workspace import Workspace
from . import follow_ups

SURVIVOR_RULE = (
    "Unless your file named the survivor, it is the record created first, or else the one with the lowest id."
)
CAUSES = (
    "Two of its records were judged different",
    "A pair within it is indeterminate",
    "A disputed pair touches it",
    "Suspected overlay",
    "Test patient",
    "A pair awaits its second review",
)


class Status(IntEnum):
    READY = 0
    HELD = 1
    MERGED = 2


@dataclass(frozen=True)
class Worklist:
    group_of: Array  # for each record, or -1
    status: Array
    causes: Array  # a bit for each of CAUSES
    true_pairs: Array

    def cause(self, group: int) -> str:
        return cause_text(int(self.causes[group]))

    def members(self, groups: Array) -> Array:
        if len(groups) == 1:
            return np.flatnonzero(self.group_of == int(groups[0]))
        return np.flatnonzero(np.isin(self.group_of, groups, kind="table"))

    def count(self, status: Status) -> int:
        return int(np.count_nonzero(self.status == status))


def cause_text(causes: int) -> str:
    return "; ".join(text for bit, text in enumerate(CAUSES) if causes >> bit & 1)


def worklist(workspace: Workspace) -> Worklist:
    state = workspace.state
    pairs = state.pairs
    true = pairs.confirmed()
    person = state.patients()
    grouped = np.bincount(person) > 1
    group_of = (np.cumsum(grouped, dtype=np.int32) * grouped - 1)[person]
    count = int(grouped.sum())
    a, b, present = group_of[pairs.a], group_of[pairs.b], pairs.present()

    def touched(chosen: Array) -> Array:
        return np.concatenate((a[chosen], b[chosen]))

    holds = (
        a[(a == b) & present & pairs.judged(Verdict.FALSE)],
        a[(a == b) & present & pairs.judged(Verdict.INDETERMINATE)],
        touched(present & pairs.judged(Verdict.DISPUTED)),
        group_of[np.array(list(follow_ups.overlaid(workspace)), int)],
        touched(present & pairs.test_patient),
        a[true & double_review.awaiting(workspace, None)],
    )
    causes = np.zeros(count, np.uint8)
    for bit, held in enumerate(holds):
        causes[held[held >= 0]] |= 1 << bit
    outstanding = highest(a[true], count, pairs.closed[true] == NEVER, False)
    status = np.where(causes > 0, Status.HELD, np.where(outstanding, Status.READY, Status.MERGED))
    return Worklist(group_of, status.astype(np.int8), causes, np.flatnonzero(true))


def survivors(workspace: Workspace, work: Worklist, records: Array) -> Array:
    """The survivor of each group of these ascending records: someone's latest choice, or else by the rule."""
    state = workspace.state
    chosen = np.zeros(len(records), np.int64)
    for event in workspace.register.events[Kind.SURVIVOR]:
        record = state.versions.record[event.body["saw"][0]]
        chosen[np.searchsorted(records, record) : np.searchsorted(records, record, "right")] = event.seq
    versions = state.records.version[records]
    by_rule = -places.created_days(workspace)[versions], -workspace.details.ranks("id")[versions]
    ranks = chosen, ~_retired_by_files(workspace)[records], *by_rule
    distinct, group = np.unique(work.group_of[records], return_inverse=True)
    return records[winners(group, len(distinct), *ranks, -records)]


def _retired_by_files(workspace: Workspace) -> Array:
    """A later file overrules an earlier. Within one, a survivor that is itself retired is retired."""
    state, seen = workspace.state, workspace.state.sightings
    naming = [entry for entry in state.imports if entry.event.body.get("retired") and not entry.withdrawn]

    def work_out() -> Array:
        retired = np.zeros(len(state.records), bool)
        for entry in naming:
            rows = slice(entry.first_sighting, entry.first_sighting + entry.sightings)
            a, b = (state.versions.record[shown[rows]] for shown in (seen.version_a, seen.version_b))
            retired[a] = retired[b] = False
            retired[a if entry.event.body["retired"] == "a" else b] = True
        return retired

    return workspace.details.remembered(f"retired by {[entry.number for entry in naming]}", work_out)


def choose_survivor(workspace: Workspace, record: int) -> None:
    known = workspace.details.record(record)
    body = {"saw": [int(workspace.state.records.version[record])], "pair": [[known.source, known.id]]}
    workspace.record(Kind.SURVIVOR, body)


def mark_merged(workspace: Workspace, records: Sequence[int] | Array, day: int | None = None) -> int:
    """Marks groups as merged in the EHR, given all their records, and returns how many were outstanding."""
    workspace.catch_up()
    state, work = workspace.state, worklist(workspace)
    wanted = np.unique(work.group_of[np.array(records, int)])
    if (wanted < 0).any() or len(work.members(wanted)) != len(records):
        raise Problem("A verdict has changed a chosen group, so nothing was marked. Look at the list again.")
    if len(held := wanted[work.status[wanted] == Status.HELD]):
        raise Problem(
            f"A chosen group is held back: {work.cause(held[0]).lower()}. Settle that before it is merged."
        )
    if day is not None and day > today(workspace.zone):
        raise Problem("A merge cannot be dated in the future.")
    pairs = work.true_pairs[np.isin(work.group_of[state.pairs.a[work.true_pairs]], wanted)]
    pairs = pairs[state.pairs.closed[pairs] == NEVER]
    if len(pairs):
        saw = np.column_stack([state.records.version[side[pairs]] for side in (state.pairs.a, state.pairs.b)])
        workspace.record(
            Kind.MERGE, {"saw": saw.tolist(), "day": today(workspace.zone) if day is None else day}
        )
    return int(np.count_nonzero(work.status[wanted] == Status.READY))


def undo_last_merge(workspace: Workspace) -> bool:
    merges = workspace.state.merges
    event = workspace.store.event_at(int(merges.place[merges.live].max(initial=0)))
    if event:
        workspace.record(Kind.UNDO, {"merge": True}, event.id)
    return event is not None
