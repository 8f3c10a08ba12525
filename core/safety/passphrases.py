"""Changing a passphrase, for the workspace and its backups."""

from dataclasses import replace

from ..problems import Problem
from ..progress import Progress, silent
from ..store import cipher, sharing
from ..store.cipher import FileAccess
from ..store.events import Kind
from ..team.roles import require_supervisor
from ..workspace import Workspace
from . import backups
from .keyring import remember, remembered


def change_passphrase(access: FileAccess, passphrase: str, progress: Progress = silent) -> FileAccess:
    """The workspace must be closed. At every moment, the old passphrase or the new one opens all of it."""
    if access.is_demo:
        raise Problem("The demo has no passphrase to change.")
    new = cipher.new_access(access.path, passphrase)
    sharing.require_unused(access.path)
    with Workspace(access) as workspace:
        require_supervisor(workspace, "change the passphrase")
        progress("Changing the passphrase", 0.1)
        # With the old key in the log, backups that a crash leaves behind can be brought along later.
        workspace.record(Kind.PASSPHRASE, {"old_key": access.key.hex()})
    backups.write_copy(access, new, closed=True)
    if remembered(access.path) is not None:
        remember(access.path, passphrase)
    with Workspace(new) as workspace:
        rekey_backups(workspace, new)
    return new


def recovery_key(access: FileAccess) -> str:
    with Workspace(access) as workspace:
        workspace.record(Kind.EXPORT, {"what": "the recovery key"})
    return access.recovery_key


def rekey_backups(workspace: Workspace, access: FileAccess) -> None:
    old_keys = (event.body["old_key"] for event in workspace.store.events_of([Kind.PASSPHRASE]))
    by_salt = {key[-cipher.SALT_BYTES :]: key for key in map(bytes.fromhex, old_keys) if key != access.key}
    backups.clear_drafts(access.path)
    for backup in backups.backups_of(access.path) if by_salt else ():
        if key := by_salt.get(cipher.salt_of(backup.path)):
            backups.write_copy(FileAccess(backup.path, key), replace(access, path=backup.path))
