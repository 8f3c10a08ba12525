"""Copying a workspace whole, from a file to a server or back."""

from pathlib import Path

from ..progress import Progress, silent
from ..store.access import new_access
from ..store.backends import new_store
from ..store.events import Kind
from ..team.roles import require_supervisor
from ..workspace import Workspace


def copy_workspace(
    workspace: Workspace, address: str | Path, secret: str, progress: Progress = silent
) -> None:
    """The log is copied last and at once, with the same hashes, so a copy is whole or is not a workspace."""
    require_supervisor(workspace, "copy the workspace")
    access = new_access(address, secret)
    with new_store(access) as store:
        workspace.record(Kind.EXPORT, {"what": "a copy of the workspace", "file": access.name})
        events = workspace.store.events_after(0)
        batches = [event.body["batch"] for event in events if "digest" in event.body]
        for done, batch in enumerate(batches):
            progress("Copying", done / len(batches))
            store.discard_batch(batch)  # from a copy that was interrupted
            store.write_batch(batch, workspace.store.batch_pieces(batch))
        store.append(events, 0, "")
    with Workspace(access) as copy:
        if copy.user != workspace.user:
            # The same person has another account here.
            copy.configure(
                {"people": copy.settings.get("people", {}) | {copy.user: workspace.person}}
                if copy.user != workspace.person
                else {}
            )
        copy.tidy()
