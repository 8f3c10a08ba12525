"""verify, backup, restore, passphrase, copy and doctor."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.problems import Problem
from .common import NEW_PASSPHRASE, Address, ask_secret, opened, progress_bar, say, with_secret

if TYPE_CHECKING:
    from ...core.store.cipher import FileAccess

commands = typer.Typer()


def _file_access(address: str) -> "FileAccess":
    from ...core.safety.upkeep import file_access

    with opened(address) as workspace:
        return file_access(workspace)


@commands.command()
def verify(
    workspace: Address,
    head: Annotated[str, typer.Option(help="The audit code at the foot of a report.")] = "",
) -> None:
    """Check the file's integrity and the log's hash chain."""
    from ...core.safety import verifying
    from ...core.workspace import Workspace

    # Nothing is written to a workspace that may be damaged.
    with (
        with_secret(workspace, lambda secret: Workspace.open(workspace, secret)) as source,
        progress_bar() as progress,
    ):
        found = verifying.verify(source, progress, head)
    if found.faults:
        raise Problem(found.sentence())
    print(found.sentence())


@commands.command()
def backup(workspace: Address) -> None:
    """Make an encrypted backup now."""
    from ...core.safety.backups import back_up

    print(back_up(_file_access(workspace)))


@commands.command()
def restore(workspace: Address, backup: Annotated[Path, typer.Argument(metavar="BACKUP")]) -> None:
    """Put a backup in the workspace's place. The file that stood there is kept."""
    from ...core.safety.restoring import restore_backup
    from ...core.store.cipher import unlock

    kept = with_secret(str(backup), lambda secret: restore_backup(unlock(backup, secret), Path(workspace)))
    say(f"Restored {workspace}." + (f" The file that it replaced is {kept}." if kept else ""))


@commands.command()
def passphrase(
    workspace: Address,
    change: Annotated[
        bool, typer.Option("--change", help=f"To {NEW_PASSPHRASE}, or as asked; the backups too.")
    ] = False,
    recovery_key: Annotated[bool, typer.Option("--recovery-key", help="Print the recovery key.")] = False,
    remember: Annotated[
        bool | None, typer.Option("--remember/--forget", help="In this computer's keyring.")
    ] = None,
) -> None:
    """Change the passphrase, print a recovery key, or keep the passphrase in the keyring."""
    from ...core.safety import keyring, passphrases
    from ...core.workspace import Workspace

    if not change and not recovery_key and remember is None:
        raise Problem("Say what to do: --change, --recovery-key, --remember or --forget.")

    def keep(secret: str) -> None:
        Workspace.open(workspace, secret).close()
        keyring.remember(workspace, secret if remember else None)

    if remember is not None:
        with_secret(workspace, keep)
    if change or recovery_key:
        access = _file_access(workspace)
        if change:
            access = passphrases.change_passphrase(
                access, ask_secret(NEW_PASSPHRASE, "The new passphrase", twice=True)
            )
            say(
                "The passphrase is changed. The old recovery key no "
                "longer works; print a new one with --recovery-key."
            )
        if recovery_key:
            print(passphrases.recovery_key(access))


@commands.command()
def copy(
    workspace: Address,
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A new file, or an empty database.")],
) -> None:
    """Copy a workspace from a file to a server, or back."""
    from ...core.safety.copying import copy_workspace

    with opened(workspace) as source:
        with_secret(target, lambda secret: copy_workspace(source, target, secret), new=True)
    say("Copied. From now on work in the copy only: the two are not kept in step.")


@commands.command()
def doctor() -> None:
    """Check this installation from end to end."""
    from ..doctor import check_installation

    failed = False
    for check in check_installation():
        print(f"{check.status:<5} {check.name}: {check.detail}", flush=True)
        failed |= check.status == "FAIL"
    if failed:
        sys.exit(1)
