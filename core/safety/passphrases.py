"""Changing a passphrase, and keeping one in the system's keyring."""

import contextlib
from dataclasses import replace
from pathlib import Path

from ..problems import Problem
from ..progress import Progress, silent
from ..store import cipher, sharing
from ..store.access import public_address
from ..store.cipher import FileAccess
from ..store.events import Kind
from . import backups

_SERVICE = "MatchDesk"


def remembered(address: str | Path) -> str | None:
    import keyring

    with contextlib.suppress(Exception):  # each system's keyring fails in its own way, and none is needed
        return keyring.get_password(_SERVICE, public_address(address))
    return None


def remember(address: str | Path, secret: str | None) -> None:
    """None forgets it."""
    import keyring

    try:
        if secret is not None:
            keyring.set_password(_SERVICE, public_address(address), secret)
        elif remembered(address) is not None:
            keyring.delete_password(_SERVICE, public_address(address))
    except Exception:
        raise Problem(
            "This computer has no keyring that can hold the passphrase, so it will be asked for."
        ) from None


def change_passphrase(access: FileAccess, passphrase: str, progress: Progress = silent) -> FileAccess:
    """The workspace must be closed. At every moment, the old passphrase or the new one opens all of it."""
    from ..team.roles import require_supervisor
    from ..workspace import Workspace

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
        rekey_backups(new, [event.body["old_key"] for event in workspace.store.events_of([Kind.PASSPHRASE])])
    return new


def rekey_backups(access: FileAccess, old_keys: list[str]) -> None:
    by_salt = {key[-cipher.SALT_BYTES :]: key for key in map(bytes.fromhex, old_keys) if key != access.key}
    backups.clear_drafts(access.path)
    for backup in backups.backups_of(access.path) if by_salt else ():
        if key := by_salt.get(cipher.salt_of(backup.path)):
            backups.write_copy(FileAccess(backup.path, key), replace(access, path=backup.path))
