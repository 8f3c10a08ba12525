"""Snapshots, checkpoints and backups of an open workspace."""

from pathlib import Path

from ..problems import Problem
from ..store.cipher import FileAccess
from ..workspace import Workspace
from . import backups
from .passphrases import rekey_backups


def keep_up(workspace: Workspace) -> None:
    """A snapshot and a checkpoint, and a backup if one is due."""
    workspace.catch_up()
    workspace.tidy()
    access = workspace.access
    if isinstance(access, FileAccess):
        rekey_backups(workspace, access)
        last = workspace.store.event_at(workspace.seq)
        if last and workspace.register.imports and backups.is_due(access, last.at):
            backups.back_up(access)


def back_up_now(workspace: Workspace) -> Path:
    return backups.back_up(file_access(workspace))


def file_access(workspace: Workspace) -> FileAccess:
    if not isinstance(workspace.access, FileAccess):
        raise Problem(
            "This is for workspace files. A server's backups and passwords are its administrator's."
        )
    return workspace.access
