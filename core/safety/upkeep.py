"""What is done in the background so that nobody has to think of it."""

from ..progress import Progress, silent
from ..store.cipher import FileAccess
from ..store.events import Kind
from ..workspace import Workspace
from . import backups
from .passphrases import rekey_backups


def keep_up(workspace: Workspace, progress: Progress = silent) -> None:
    """A snapshot and a checkpoint, and a backup if one is due."""
    workspace.catch_up()
    workspace.tidy()
    access = workspace.access
    if isinstance(access, FileAccess):
        rekey_backups(
            access, [event.body["old_key"] for event in workspace.store.events_of([Kind.PASSPHRASE])]
        )
        last = workspace.store.event_at(workspace.seq)
        if last and workspace.register.imports and backups.is_due(access, last.at):
            backups.back_up(access)
