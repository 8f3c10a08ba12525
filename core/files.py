"""Users' files: telling them apart, and writing one safely."""

import glob
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .problems import Problem

WORKSPACE_MARKER = b"MDSK"


def is_workspace(path: Path) -> bool:
    # Closing any handle on a database drops the process's POSIX locks on it, so one in use is never read.
    if path.with_name(path.name + "-shm").exists():
        return True
    with path.open("rb") as file:
        return file.read(len(WORKSPACE_MARKER)) == WORKSPACE_MARKER


def _clear_drafts(target: Path) -> None:
    """Those of a program that was killed."""
    for leftover in target.parent.glob(f".{glob.escape(target.name)}.*.part*"):
        with suppress(OSError):
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()


@contextmanager
def replacing(target: Path, inputs: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yields a private draft that takes the target's place only when it is complete."""
    draft = None
    try:
        if target.is_file() and is_workspace(target):
            raise Problem(f"{target.name} is a workspace. Choose another name, so that it is not lost.")
        if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
            raise Problem(f"{target.name} was read as input. Choose another name, so that it is not lost.")
        _clear_drafts(target)
        handle, name = tempfile.mkstemp(".part", f".{target.name}.", target.parent)
        os.close(handle)
        draft = Path(name)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise Problem(
            f"{target} could not be written: {error.strerror or error}. "
            "Close it if it is open in another program, or choose another folder."
        ) from None
    finally:
        if draft:
            draft.unlink(missing_ok=True)


def fingerprint_of(path: Path) -> str:
    import xxhash

    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()  # type: ignore[arg-type]
