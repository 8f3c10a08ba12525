"""The log in plain words: who did what, and when."""

import re
from typing import NamedTuple

from ..clock import day_text, local
from ..progress import Progress, silent
from ..store.events import Event, Kind
from ..wording import counted
from ..workspace import Workspace

_AT_ONCE = 10_000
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
    Kind.FACT: "Changed a fact",
    Kind.SETTING: "Changed a setting",
    Kind.PASSPHRASE: "Changed the passphrase",
    Kind.ISSUE: "Issued a report",
    Kind.BLOCKING: "Kept a blocking result",
    Kind.SAMPLE: "Started a sample",
    Kind.DRAW: "Drew from a sample",
    Kind.PACKET: "Handed out a packet",
    Kind.RETURN: "Merged a packet",
    Kind.RECALL: "Recalled a packet",
}


class Entry(NamedTuple):
    event: int
    time: str
    who: str
    action: str
    detail: str


def _detail(event: Event) -> str:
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
        return f"{counted(len(body['saw']), 'pair')}, on {day_text(body['day'])}"
    ids = " and ".join(f"{id_} ({source})" if source else id_ for source, id_ in body.get("pair", ()))
    parts = (
        ids,
        *(body.get(name) for name in ("verdict", "what", "file", "period", "reviewer", "owner", "through")),
    )
    seed = f"seed {body['seed']}" if "seed" in body else ""
    return ", ".join(filter(None, (*parts, seed)))


def _entry(workspace: Workspace, event: Event) -> Entry:
    when = local(event.at, workspace.zone).isoformat(" ", "seconds")
    who = workspace.register.person(event.actor)
    who += f" ({event.actor})" if who != event.actor else ""
    place = event.kind == Kind.SETTING and all(name.startswith("place:") for name in event.body)
    told = ("Kept their place", "") if place else (ACTIONS[Kind(event.kind)], _detail(event))
    return Entry(event.seq, when, who, *told)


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
    found, seq = [], newest
    while most is None or len(found) < most:
        progress("Reading the audit trail", 1 - seq / newest)
        events = workspace.store.events_before(seq, most or _AT_ONCE, action, digits)
        if not events:
            break
        seq, read = events[-1].seq, (_entry(workspace, event) for event in events)
        found += [entry for entry in read if wanted in f"{entry.time} {entry.who} {entry.detail}".casefold()]
    return found[:most]
