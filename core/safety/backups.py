"""Encrypted copies of a workspace file, kept in a folder beside it."""

import contextlib
import os
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from ..problems import Problem
from ..store import cipher, sharing
from ..store.cipher import FileAccess

EVERY = timedelta(hours=1)
_STAMP = "%Y-%m-%d %H%M%S.%f UTC"
# Up to each age, the newest backup of each hour, day, week or month is kept.
_KEPT = (
    (timedelta(hours=8), "%F %H"),
    (timedelta(days=7), "%F"),
    (timedelta(weeks=5), "%G %V"),
    (timedelta(days=366), "%Y %m"),
)
_ALWAYS_KEPT = 3


class Backup(NamedTuple):
    made: datetime
    path: Path


def folder_of(path: Path) -> Path:
    return path.with_name(f"{path.name} backups")


def backups_of(path: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for backup in folder_of(path).glob("*.matchdesk"):
        with contextlib.suppress(ValueError):
            found.append(Backup(datetime.strptime(backup.stem, _STAMP).replace(tzinfo=UTC), backup))
    return sorted(found, reverse=True)


def write_copy(source: FileAccess, target: FileAccess, closed: bool = False) -> None:
    """The target appears only when it is whole. `closed` insists that nobody has it open."""
    draft = target.path.with_name(f".{target.path.name}.{os.getpid()}.part")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(target.path.stat().st_mode & 0o777 if target.path.exists() else 0o600)
        cipher.copy_encrypted(source, replace(target, path=draft))
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if closed:
            sharing.require_unused(target.path)
        draft.replace(target.path)
    except OSError as error:
        raise Problem(f"{target.path} could not be written: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _new_path(path: Path) -> Path:
    try:
        folder_of(path).mkdir(exist_ok=True)
    except OSError as error:
        raise Problem(
            f"The folder for backups could not be made beside {path.name}: {error.strerror}."
        ) from None
    return folder_of(path) / f"{datetime.now(UTC):{_STAMP}}.matchdesk"


def back_up(access: FileAccess) -> Path:
    path = _new_path(access.path)
    write_copy(access, replace(access, path=path))
    for backup in surplus_backups(backups_of(access.path), datetime.now(UTC)):
        with contextlib.suppress(OSError):
            backup.path.unlink()
    clear_drafts(access.path)
    return path


def clear_drafts(path: Path) -> None:
    """Removes the half-made copies of programs that were killed."""
    import psutil

    for draft in (*folder_of(path).glob(".*.part"), *path.parent.glob(".*.part")):
        name, _, pid = draft.stem.rpartition(".")
        ours = draft.parent != path.parent or name == f".{path.name}"
        if ours and pid.isdigit() and not psutil.pid_exists(int(pid)):
            with contextlib.suppress(OSError):
                draft.unlink()


def surplus_backups(backups: list[Backup], now: datetime) -> list[Backup]:
    seen, surplus = set(), []
    for place, backup in enumerate(backups):
        slot = next((backup.made.strftime(form) for age, form in _KEPT if now - backup.made <= age), None)
        if place >= _ALWAYS_KEPT and (slot is None or slot in seen):
            surplus.append(backup)
        seen.add(slot)
    return surplus


def is_due(access: FileAccess, last_change: int) -> bool:
    if access.is_demo or access.path.suffix == cipher.PACKET_SUFFIX:
        return False
    newest = next(iter(backups_of(access.path)), None)
    return newest is None or (
        datetime.now(UTC) - newest.made >= EVERY and last_change / 1e6 > newest.made.timestamp()
    )
