"""Putting a backup in a workspace's place."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ..problems import Problem
from ..progress import Progress, silent
from ..store import sharing
from ..store.cipher import FileAccess
from ..workspace import Workspace
from .backups import write_copy
from .verifying import verify


def restore_backup(backup: FileAccess, path: Path, progress: Progress = silent) -> Path | None:
    """What stood there is kept, and its new name returned."""
    sharing.require_unused(path)
    staged = replace(backup, path=path.resolve().with_name(f".{path.name}.restored"))
    write_copy(backup, staged)
    try:
        with Workspace(staged) as restored:
            faults = verify(restored, progress).faults
        if faults:
            raise Problem(f"That backup is damaged: {faults[0]} Choose an earlier one.")
        aside = path.with_name(f"{path.stem} before restore {datetime.now():%Y-%m-%d %H%M%S.%f}{path.suffix}")
        kept = aside if path.exists() else None
        # A leftover journal belongs to the old file, and would corrupt the restored one.
        for ending in ("", "-wal", "-shm", "-journal"):
            if (part := Path(f"{path}{ending}")).exists():
                part.replace(f"{aside}{ending}")
        staged.path.replace(path)
    except OSError as error:
        raise Problem(f"{path.name} could not be replaced: {error.strerror}.") from None
    finally:
        staged.path.unlink(missing_ok=True)
    return kept
