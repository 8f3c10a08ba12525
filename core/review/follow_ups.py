"""What is urgent: suspected overlays, and merges that went wrong."""

from typing import NamedTuple

import numpy as np

from ..arrays import numbers, pc
from ..clock import NEVER, day_of, local, today
from ..model import Verdict
from ..problems import Problem
from ..store.events import Event, Kind
from ..workspace import Workspace

OVERLAY = "Suspected overlay"
REVERSED = "Verdict reversed after the merge"
RELISTED = "Merged, but the EMPI lists it again"


class FollowUp(NamedTuple):
    key: str
    kind: str
    versions: list[int]
    opened: int
    note: str
    owner: str
    closed: int | None
    typed_id: str = ""  # of a record that no pair holds


def flag_overlay(workspace: Workspace, versions: list[int], note: str = "") -> None:
    """Flags one record, or both of a pair, as perhaps holding two people."""
    records = [workspace.details.version(version) for version in versions]
    workspace.record(
        Kind.OVERLAY, {"saw": versions, "pair": [[r.source, r.id] for r in records], "note": note.strip()}
    )


def flag_unlisted_overlay(workspace: Workspace, source: str, id_: str, note: str = "") -> None:
    """For a record that is in no pair yet. The flag applies to it if it ever comes in one."""
    if not id_.strip():
        raise Problem("Enter the record's id.")
    workspace.record(Kind.OVERLAY, {"saw": [], "pair": [[source.strip(), id_.strip()]], "note": note.strip()})


def _flagged(workspace: Workspace, event: Event) -> list[int]:
    if event.body["saw"]:
        return event.body["saw"]
    (source, id_), details = event.body["pair"][0], workspace.details

    def find() -> list[int]:
        return [
            v
            for v in np.flatnonzero(numbers(pc.equal(details.column("id"), id_))).tolist()
            if source in ("", details.version(v).source)
        ]

    return details.remembered(f"flag {event.id}", find)


def update(workspace: Workspace, key: str, owner: str, closed: int | None, note: str) -> None:
    if closed is not None and closed > today(workspace.zone):
        raise Problem("A follow-up cannot be closed on a day that has not come yet.")
    workspace.record(
        Kind.FOLLOW_UP, {"key": key, "owner": owner.strip(), "closed": closed, "note": note.strip()}
    )


def _handled(
    workspace: Workspace, key: str, kind: str, versions: list[int], opened: int, note: str = ""
) -> FollowUp:
    updates = [event.body for event in workspace.register.events[Kind.FOLLOW_UP] if event.body["key"] == key]
    last = updates[-1] if updates else {"note": note, "owner": "", "closed": None}
    return FollowUp(key, kind, versions, opened, last["note"], last["owner"], last["closed"])


def overlays(workspace: Workspace) -> list[FollowUp]:
    return [
        _handled(
            workspace,
            e.id,
            OVERLAY,
            _flagged(workspace, e),
            day_of(local(e.at, workspace.zone)),
            e.body["note"],
        )._replace(typed_id=e.body["pair"][0][1])
        for e in workspace.register.events[Kind.OVERLAY]
        if max(e.body["saw"], default=-1) < len(workspace.state.versions)
    ]


def overlaid(workspace: Workspace) -> set[int]:
    """The records with a flag that is still open."""
    owner = workspace.state.versions.record
    return {int(owner[v]) for item in overlays(workspace) if item.closed is None for v in item.versions}


def follow_ups(workspace: Workspace) -> list[FollowUp]:
    """Open ones first, then the oldest."""
    state = workspace.state
    pairs, decisions, seen = state.pairs, state.decisions, state.sightings
    merged = (pairs.merged != NEVER) & pairs.present()
    # A file's closing date may only mean that a false pair left the list, so it must once have been true.
    once_true = np.zeros(len(pairs), bool)
    withdrawn = np.array([*(entry.withdrawn for entry in state.imports), False])
    once_true[decisions.pair[(decisions.verdict == int(Verdict.TRUE)) & ~withdrawn[decisions.batch]]] = True
    marked = np.zeros(len(pairs), bool)
    marked[state.merges.pair[state.merges.live]] = True
    true = pairs.judged(Verdict.TRUE)
    items = overlays(workspace)
    for kind, chosen in (
        (REVERSED, merged & ~true & (marked | once_true)),
        (RELISTED, merged & pairs.relisted & (marked | true)),
    ):
        for pair in np.flatnonzero(chosen).tolist():
            first = seen.version_a[pairs.sighting[pair]], seen.version_b[pairs.sighting[pair]]
            records = sorted(state.versions.record[list(first)].tolist())
            day = int(pairs.merged[pair])
            items.append(
                _handled(workspace, f"{kind} {records} {day}", kind, state.shown_versions(pair), day)
            )
    return sorted(items, key=lambda item: (item.closed is not None, item.opened))
