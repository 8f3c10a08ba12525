"""Who has a workspace file open. SQLite's own locks cannot be trusted between computers."""

import contextlib
import getpass
import os
import socket
import uuid
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

import psutil

from ..problems import Problem

_NETWORK_FILESYSTEMS = (
    "nfs",
    "cifs",
    "smb",
    "afp",
    "9p",
    "webdav",
    "davfs",
    "fuse.sshfs",
    "fuse.gvfs",
    "ceph",
)


class Holder(NamedTuple):
    marker: Path
    host: str
    user: str

    def __str__(self) -> str:
        return f"{self.user} on {self.host}"


def on_network(path: Path) -> bool:
    if str(path).startswith("\\\\"):
        return True
    mounts = [mount for mount in psutil.disk_partitions(all=True) if path.is_relative_to(mount.mountpoint)]
    mount = max(mounts, key=lambda mount: len(mount.mountpoint), default=None)
    return mount is not None and (
        mount.fstype.startswith(_NETWORK_FILESYSTEMS) or "remote" in mount.opts.split(",")
    )


def holders(path: Path) -> list[Holder]:
    """Clears away the markers of programs on this computer that have died."""
    found, prefix = [], f"{path.name}-open,"
    for marker in path.parent.iterdir():
        parts = marker.name.removeprefix(prefix).split(",")
        if marker.name.startswith(prefix) and len(parts) == 4 and parts[2].isdigit():
            holder = Holder(marker, unquote(parts[0]), unquote(parts[1]))
            if holder.host == socket.gethostname() and not _running(int(parts[2]), marker):
                with contextlib.suppress(OSError):
                    marker.unlink()
            else:
                found.append(holder)
    return found


def _running(pid: int, marker: Path) -> bool:
    try:
        process = psutil.Process(pid)
        # After a restart the number may belong to another program.
        return process.status() != psutil.STATUS_ZOMBIE and marker.read_text() in ("", str(_started(process)))
    except psutil.AccessDenied:
        return True
    except (psutil.NoSuchProcess, OSError):
        return False


def _started(process: psutil.Process) -> int:
    return round(process.create_time() - psutil.boot_time()) if psutil.LINUX else round(process.create_time())


def in_use(path: Path) -> bool:
    return bool(holders(path))


def require_unused(path: Path) -> None:
    if others := holders(path):
        raise Problem(f"{path.name} is also open for {others[0]}. Close it there, then try again.")


def hold(path: Path) -> Path:
    """Leaves a marker, to be deleted on closing. It is written before looking, so that two never both win."""
    host = socket.gethostname()
    who = ",".join(
        (quote(host, safe=""), quote(getpass.getuser(), safe=""), str(os.getpid()), uuid.uuid4().hex[:6])
    )
    marker = path.with_name(f"{path.name}-open,{who}")
    try:
        marker.write_text(str(_started(psutil.Process())))
        other = next((holder for holder in holders(path) if holder.host != host), None)
    except OSError as error:
        with contextlib.suppress(OSError):
            marker.unlink()
        raise Problem(
            f"The folder of {path.name} cannot be written to ({error.strerror}), so no work could be saved. "
            "Make room or get permission there, or copy the workspace to another folder."
        ) from None
    if other:
        marker.unlink()
        raise Problem(
            f"{path.name} is open for {other}, and only one "
            "computer can use it at a time. Ask them to close it. "
            f"If that computer crashed, open the workspace there once, or delete the file {other.marker.name}"
        )
    return marker
