"""A share of the work as a file of its own, and its way back."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from .. import clock
from ..arrays import Array, blanks, interleave, numbers
from ..importing import batching, identifying
from ..intake.cells import Cells
from ..intake.pairs import PairList
from ..model import Scale
from ..problems import Problem
from ..progress import Progress, silent
from ..review import ordering
from ..review.selection import TO_REVIEW, Selection
from ..safety.verifying import verify
from ..state.register import Import
from ..store.events import Event, Kind
from ..wording import counted
from ..workspace import Workspace
from . import double_review, handouts
from .roles import require_supervisor

_CARRIED = {
    *(Kind.DECISION, Kind.SKIP, Kind.UNDO, Kind.OVERLAY, Kind.REVEAL, Kind.VIEW, Kind.OPEN, Kind.EXPORT)
}
_SHARED_SETTINGS = ("lists", "idle_minutes", "date_order")


@dataclass(frozen=True)
class Merged:
    packet: str
    reviewer: str
    decisions: int
    reported: int
    events: int

    def sentence(self) -> str:
        if not self.events and not self.reported:
            return (
                f"Nothing new from {self.reviewer}. If you expected "
                "more, check that this is the copy that they sent back."
            )
        reported = f" and {counted(self.reported, 'reported pair')}" if self.reported else ""
        return f"Brought back {counted(self.decisions, 'decision')}{reported} from {self.reviewer}."


def _copy(
    source: Workspace, target: Workspace, sightings: Array, shown: Array, about: dict[str, Any]
) -> None:
    """Brings these sightings to the target as an import, showing these versions and no verdict."""
    seen, count = source.state.sightings, len(sightings)
    people = source.details.table(shown)
    rows = np.arange(count)
    nothing = np.full(count, clock.NEVER), np.zeros(count, np.int8), np.zeros(count, np.int64)
    cells = Cells(
        seen.day[sightings], seen.origin[sightings], seen.score[sightings], *nothing, *[blanks(count)] * 3
    )
    pairs = PairList(people, 2 * rows, 2 * rows + 1, rows, cells, Scale.RANK, {})
    batch = batching.batch_of(target, pairs, identifying.record_numbers(target, people))
    scale = batch.rows.column_names.index("scale")
    batch = replace(batch, rows=batch.rows.set_column(scale, "scale", pa.array(seen.scale[sightings])))
    entry = source.state.imports[seen.batch[sightings[0]]]
    if source.packet and (remarks := source.details.all_remarks(entry)) is not None:
        batch = replace(batch, remarks=remarks)
    batching.publish(target, batch, batching.import_event(target, batch, True, about), silent)


def _available(workspace: Workspace, reviewer: str, selection: Selection, overlap: bool) -> Array:
    person, state = workspace.register.person(reviewer), workspace.state
    # These queues leave out what is away or what the supervisor decided, which is not the question here.
    widened = {"second": "", "pending": "unsettled"} if overlap else {"second": ""}
    queue = ordering.queue(workspace, replace(selection, state=widened.get(selection.state, selection.state)))
    free = np.ones(len(state.pairs), bool) if overlap else ~handouts.out(workspace)
    if selection.state == "second":
        free &= double_review.awaiting(workspace, person)
    for handout in handouts.handouts(workspace, with_recalled=False):
        if workspace.register.person(handout.reviewer) == person:
            free[handout.waiting] = False
    return queue[free[queue]]


def create_packet(
    workspace: Workspace,
    path: Path,
    passphrase: str,
    reviewer: str,
    count: int,
    selection: Selection = TO_REVIEW,
    overlap: bool = False,
    progress: Progress = silent,
    then: Selection | None = None,
) -> int:
    """Hands out the first pairs of a queue, filled up from `then`, and returns how many there were."""
    require_supervisor(workspace, "hand out packets")
    workspace.catch_up()
    reviewer = " ".join(reviewer.split())
    if not reviewer or count < 1:
        raise Problem("A packet needs a reviewer's name and at least one pair.")
    known = {
        name.casefold(): name
        for name in (*workspace.state.words, *(h.reviewer for h in handouts.handouts(workspace)))
    }
    reviewer = known.get(reviewer.casefold(), reviewer)
    queues = dict.fromkeys((selection, then or selection))
    state = workspace.state
    pairs = np.concatenate([_available(workspace, reviewer, queue, overlap) for queue in queues])[:count]
    pairs = np.array(list(dict.fromkeys(pairs.tolist())), int)
    if not len(pairs):
        raise Problem(f"That queue has no pairs left to give {reviewer}.")
    progress("Making the packet", 0.2)
    shown = interleave(*(state.records.version[side[pairs]] for side in (state.pairs.a, state.pairs.b)))
    # Whatever the reviewer's clock says, their decisions come after all that was known here.
    after = int(state.decisions.at[np.isin(state.decisions.pair, pairs)].max(initial=clock.now()))
    event = workspace.event(
        Kind.PACKET, {"reviewer": reviewer, "after": after, "shown": shown.reshape(-1, 2).tolist()}
    )
    about = {
        "id": event.id,
        "workspace": workspace.settings["workspace"],
        "reviewer": reviewer,
        "after": after,
    }
    packet = Workspace.create(path, passphrase, workspace.organization, workspace.zone)
    try:
        with packet:
            inherited = {
                name: workspace.settings[name]
                for name in (*_SHARED_SETTINGS, "ids")
                if name in workspace.settings
            }
            packet.configure(inherited | {"packet": about, "supervisors": []})
            _copy(
                workspace,
                packet,
                state.pairs.sighting[pairs],
                shown,
                {"file": "Work packet", "fingerprint": event.id},
            )
            packet.tidy()
        progress("Making the packet", 0.9)
        workspace.commit(lambda: [event])
    except BaseException:
        path.unlink()
        raise
    return len(pairs)


def merge_packet(workspace: Workspace, path: Path, passphrase: str, progress: Progress = silent) -> Merged:
    """Brings back whatever of the packet's log is not here yet."""
    require_supervisor(workspace, "merge packets")
    workspace.catch_up()
    progress("Reading the packet", 0)
    if not path.exists():
        raise Problem(f"There is no packet at {path}. Check the name.")
    with Workspace.open(path, passphrase) as packet:
        handout = _handout_of(workspace, packet, path.name)
        progress("Merging the packet", 0.5)
        return _merge(workspace, packet, handout)


def _handout_of(workspace: Workspace, packet: Workspace, name: str) -> Event:
    about = packet.packet
    if about is None:
        raise Problem(f"{name} is a workspace, not a work packet.")
    if about["workspace"] != workspace.settings["workspace"]:
        raise Problem(f"{name} was handed out from another workspace. Open that one, and merge it there.")
    if faults := verify(packet).faults:
        raise Problem(f"{name} is damaged: {faults[0]} Ask for it to be copied again.")
    handout = next(
        (event for event in workspace.register.events[Kind.PACKET] if event.id == about["id"]), None
    )
    if handout is None:
        raise Problem(
            f"{name} was handed out after this copy of the workspace was made. Open the newer copy."
        )
    return handout


def _merge(workspace: Workspace, packet: Workspace, handout: Event) -> Merged:
    seen = packet.state.sightings
    theirs = interleave(seen.version_a, seen.version_b)
    ours = np.array(handout.body["shown"]).ravel()
    reported = 0
    for entry in packet.register.imports[1:]:
        fingerprint = hashlib.sha256(entry.event.id.encode()).hexdigest()
        if _copied(workspace, fingerprint) is None:
            rows = np.flatnonzero(seen.batch == entry.number)
            about = {"file": f"{entry.event.body['file']} ({packet.user})", "fingerprint": fingerprint}
            _copy(packet, workspace, rows, theirs.reshape(-1, 2)[rows].ravel(), about)
            reported += len(rows)
        copy = _copied(workspace, fingerprint)
        table = workspace.batches.table(copy.batch, "rows") if copy else None
        if table is not None:
            ours = np.append(ours, interleave(numbers(table["version_a"]), numbers(table["version_b"])))
    version = dict(zip(theirs.tolist(), ours.tolist(), strict=True))

    def translated(event: Event) -> Event:
        saw = {"saw": [version[number] for number in event.body["saw"]]} if "saw" in event.body else {}
        return replace(event, body=event.body | saw | {"packet": handout.id})

    carried = [translated(event) for event in packet.store.events_of(_CARRIED)]
    new: list[Event] = []

    def draft() -> list[Event]:
        here = workspace.store.known_ids([event.id for event in carried])
        new[:] = [event for event in carried if event.id not in here]
        receipt = workspace.event(Kind.RETURN, {"packet": handout.id, "reviewer": packet.user})
        return [*new, receipt] if new else []

    workspace.commit(draft)
    return Merged(
        handout.id, packet.user, sum(event.kind == Kind.DECISION for event in new), reported, len(new)
    )


def _copied(workspace: Workspace, fingerprint: str) -> Import | None:
    return next((e for e in workspace.register.imports if e.event.body["fingerprint"] == fingerprint), None)
