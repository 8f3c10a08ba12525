"""The log in plain words: who did what, and when."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..arrays import Array, pc
from ..clock import day_text, local
from ..progress import Progress, silent
from ..store.events import Event, Kind
from ..team import double_review
from ..wording import counted, listed
from ..workspace import Workspace

_AT_ONCE = 10_000
_MOST_IDS = 20
ACTIONS = {
    Kind.OPEN: "Opened",
    Kind.VIEW: "Viewed",
    Kind.REVEAL: "Revealed SSNs",
    Kind.DECISION: "Decided",
    Kind.ADJUDICATION: "Adjudicated",
    Kind.UNDO: "Undid",
    Kind.SKIP: "Skipped",
    Kind.MERGE: "Marked merged",
    Kind.SURVIVOR: "Chose a survivor",
    Kind.OVERLAY: "Flagged an overlay",
    Kind.FOLLOW_UP: "Updated a follow-up",
    Kind.IMPORT: "Imported",
    Kind.WITHDRAWAL: "Withdrew an import",
    Kind.EXPORT: "Exported",
    Kind.FACT: "Changed a monthly total",
    Kind.SETTING: "Changed a setting",
    Kind.PASSPHRASE: "Changed the passphrase",
    Kind.ISSUE: "Issued a report",
    Kind.BLOCKING: "Kept a blocking result",
    Kind.SAMPLE: "Started a sample",
    Kind.DRAW: "Drew from a sample",
    Kind.PACKET: "Handed out a packet",
    Kind.RETURN: "Brought back a packet",
    Kind.RECALL: "Recalled a packet",
}


class Entry(NamedTuple):
    event: int
    time: str
    who: str
    action: str
    detail: str


def _merged(workspace: Workspace, event: Event, wanted: str) -> str:
    """Its first ids, with any that are being looked for in front."""
    ids = workspace.details.column("id").take(np.ravel(event.body["saw"])).unique()
    found = pc.match_substring(ids, wanted, ignore_case=True)
    first = pa.concat_arrays([ids.filter(found), ids.filter(pc.invert(found))])[:_MOST_IDS]
    named = listed(first.to_pylist(), among=len(ids))
    return f"{counted(len(event.body['saw']), 'pair')}, on {day_text(event.body['day'])}: {named}"


def _detail(workspace: Workspace, event: Event, wanted: str) -> str:
    body = event.body
    if event.kind == Kind.SETTING:
        return "; ".join(
            name.partition(":")[0] + ("" if name == "logo" or ":" in name else f" = {value}"[:200])
            for name, value in body.items()
        )
    if event.kind == Kind.FACT:
        values = (
            f"{name} {'removed' if value is None else f'= {value:,}'}"
            for name, value in body["values"].items()
        )
        return f"{body['period']}: {', '.join(values)}"
    if event.kind == Kind.MERGE:
        return _merged(workspace, event, wanted)
    if body.get("merge") and (undone := workspace.store.event_at(event.undone_seq)):
        return f"the marking of {_merged(workspace, undone, wanted)}"
    ids = " and ".join(f"{id_} ({source})" if source else id_ for source, id_ in body.get("pair", ()))
    parts = (
        ids,
        *(
            body.get(name)
            for name in ("verdict", "what", "file", "period", "reviewer", "owner", "through", "note")
        ),
    )
    seed = f"seed {body['seed']}" if "seed" in body else ""
    return ", ".join(filter(None, (*parts, seed)))


def _entry(workspace: Workspace, event: Event, wanted: str) -> Entry:
    when = local(event.at, workspace.zone).isoformat(" ", "seconds")
    who = workspace.register.person(event.actor)
    who += f" ({event.actor})" if who != event.actor else ""
    place = event.kind == Kind.SETTING and all(name.startswith("place:") for name in event.body)
    told = (
        ("Saved their place in the queue", "")
        if place
        else (ACTIONS[Kind(event.kind)], _detail(workspace, event, wanted))
    )
    return Entry(event.seq, when, who, *told)


def _blinded(workspace: Workspace, events: list[Event], concealed: Array) -> list[Event]:
    """The trail must not give a first verdict away to the second reviewer."""
    if not concealed.any():
        return events
    decided = [event for event in events if event.kind == Kind.DECISION]
    pairs = workspace.state.pairs_of_versions([event.body["saw"] for event in decided])
    hidden = {event.seq for event, pair in zip(decided, pairs, strict=True) if pair >= 0 and concealed[pair]}
    blank = {"verdict": "hidden until the second review", "note": ""}
    return [replace(event, body=event.body | blank) if event.seq in hidden else event for event in events]


def entries(
    workspace: Workspace,
    action: str = "",
    text: str = "",
    before: int | None = None,
    most: int | None = None,
    progress: Progress = silent,
) -> list[Entry]:
    """Newest first. `action` is a kind of event, and `text` is looked for in the other columns."""
    wanted, newest = text.strip().casefold(), before or workspace.seq + 1
    # So long a number is no part of a time. It is an id, which the database finds far sooner.
    digits = max(re.findall("[0-9]{5,}", wanted), key=len, default="")
    digits *= not any(digits in name for name in workspace.settings.get("people", {}).values())
    found, seq, concealed = [], newest, double_review.concealed(workspace)
    while most is None or len(found) < most:
        progress("Reading the audit trail", 1 - seq / newest)
        events = workspace.store.events_before(seq, most or _AT_ONCE, action, digits)
        if not events:
            break
        seq = events[-1].seq
        read = (_entry(workspace, event, wanted) for event in _blinded(workspace, events, concealed))
        found += [entry for entry in read if wanted in f"{entry.time} {entry.who} {entry.detail}".casefold()]
    return found[:most]
