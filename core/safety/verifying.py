"""Checking that a workspace is whole and that its history has not been rewritten."""

from typing import NamedTuple

from ..problems import Cancelled, Problem
from ..progress import Progress, between, silent
from ..state.register import KINDS
from ..store.events import BatchDigest
from ..wording import counted
from ..workspace import Workspace

HEAD_DIGITS = 24  # of the chain's head, as reports print it


class Verification(NamedTuple):
    events: int
    head: str
    faults: list[str]

    def sentence(self) -> str:
        if self.faults:
            return " ".join((*self.faults, "Stop using this file, and restore a backup."))
        return (
            f"The workspace is whole, and its log of {counted(self.events, 'event')} is unbroken. "
            f"Audit code: {self.head}"
        )


def verify(workspace: Workspace, progress: Progress = silent, head: str = "") -> Verification:
    """`head` is one that an issued report printed. It must still be in the chain."""
    store, faults = workspace.store, []
    try:
        progress("Checking the file", 0)
        if store.is_damaged():
            faults.append("The file's structure is damaged.")
        if (broken := store.first_broken_link(between(progress, 0.2, 0.5))) is not None:
            faults.append(f"The log was changed or cut at event {broken:,}.")
        if head and not store.has_hash("".join(head.lower().split())):
            faults.append(
                "The log does not contain that audit code: its history is not the one that the report saw."
            )
        published = [event for event in store.events_of(KINDS) if "digest" in event.body]
        for done, event in enumerate(published):
            progress("Checking the stored data", 0.5 + done / len(published) / 2)
            digest = BatchDigest()
            for piece in store.batch_pieces(event.body["batch"]):
                digest.add(*piece)
            if digest.text != event.body["digest"]:
                faults.append(f"The data stored with event {event.seq:,} was changed or lost.")
    except Cancelled:
        raise
    except Problem as error:
        faults.append(str(error))
    return Verification(workspace.seq, workspace.head[:HEAD_DIGITS], faults)
