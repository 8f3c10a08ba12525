"""What the commands share: arguments, passphrases and progress."""

import contextlib
import getpass
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from ...core.problems import Problem, WrongPassphrase
from ...core.progress import Progress, silent

if TYPE_CHECKING:
    from ...core.workspace import Workspace

T = TypeVar("T")
PASSPHRASE = "MATCHDESK_PASSPHRASE"
PACKET_PASSPHRASE = "MATCHDESK_PACKET_PASSPHRASE"
NEW_PASSPHRASE = "MATCHDESK_NEW_PASSPHRASE"

Address = Annotated[
    str, typer.Argument(metavar="WORKSPACE", help="A workspace file, or a postgresql:// address.")
]
File = Annotated[Path, typer.Argument(metavar="FILE")]
PeriodOption = Annotated[
    str, typer.Option(help="2026-03, 2026-Q1, 2026, 2026-01-15..2026-02-14, backlog or all.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
OriginName = StrEnum("OriginName", ["algorithm", "reported", "audit", "linked"])
ScaleName = StrEnum("ScaleName", ["probability", "weight", "percent", "rank"])


def say(*lines: str) -> None:
    """Messages go to standard error, and results to standard output."""
    print(*lines, sep="\n", file=sys.stderr)


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def ask_secret(variable: str, prompt: str, twice: bool = False) -> str:
    if secret := os.environ.get(variable):
        return secret
    if not (sys.stdin and sys.stdin.isatty()):
        raise Problem(f"{prompt} is needed, and there is no terminal to ask on. Set {variable}.")
    secret = getpass.getpass(f"{prompt}: ")
    if twice and getpass.getpass("Once more: ") != secret:
        raise Problem("The two passphrases differ. Nothing was changed; try again.")
    return secret


def with_secret(address: str, action: Callable[[str], T], new: bool = False) -> T:
    """From the environment, then the keyring, then a prompt."""
    from ...core.safety.keyring import remembered
    from ...core.store import cipher, server

    if server.is_server(address):
        with contextlib.suppress(WrongPassphrase):
            return action("")  # libpq looks in its usual places
        return action(remembered(address) or ask_secret("PGPASSWORD", "The database password"))
    if new:
        return action(ask_secret(PASSPHRASE, "A passphrase for the workspace", twice=True))
    if cipher.is_demo(Path(address)):
        return action("")
    packet = address.endswith(cipher.PACKET_SUFFIX)
    variables = [PACKET_PASSPHRASE, PASSPHRASE] if packet else [PASSPHRASE, PACKET_PASSPHRASE]
    given = [secret for variable in variables if (secret := os.environ.get(variable))]
    for secret in given[:-1] if given else filter(None, [remembered(address)]):
        with contextlib.suppress(WrongPassphrase):
            return action(secret)
    return action(given[-1] if given else ask_secret(variables[0], "The passphrase"))


@contextlib.contextmanager
def opened(address: str, changes: bool = False) -> Iterator["Workspace"]:
    """With `changes`, a backup is made first if one is due."""
    from ...core.store.access import unlock
    from ...core.store.events import Kind

    def open_with(secret: str) -> "Workspace":
        access = unlock(address, secret)
        from ...core.workspace import Workspace

        return Workspace(access)

    # These load while the passphrase is typed, the key derived and the file read.
    ahead = ("...core.workspace", "pandas", "scipy.sparse.csgraph")
    threading.Thread(target=lambda: [import_module(name, __package__) for name in ahead]).start()
    with with_secret(address, open_with) as workspace:
        workspace.record(Kind.OPEN, {"through": "command line"})
        if changes:
            from ...core.safety.upkeep import keep_up

            keep_up(workspace)
        yield workspace
        workspace.tidy()


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda stage, share: bar.update(task, description=stage, completed=share)


def print_table(headings: list[str], rows: list[list[str]], right: set[int]) -> None:
    widths = [max(len(row[place]) for row in (headings, *rows)) for place in range(len(headings))]
    for row in (headings, ["-" * width for width in widths], *rows):
        cells = (
            c.rjust(w) if place in right else c.ljust(w)
            for place, (c, w) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(cells).rstrip())
    print()


def print_figures(title: str, figures: dict[str, Any]) -> None:
    from ...core.metrics.catalog import CATALOG, KPIS
    from ...core.metrics.figure import count_text

    rows = []
    for name, figure in figures.items():
        label = f"{name:<5} {KPIS[name].name}" if name in KPIS else CATALOG[name].name
        notes = (
            figure.reason,
            figure.bounds and f"ends {figure.range_text()}",
            figure.estimate and f"estimate {figure.estimate_text()}",
        )
        rows.append(
            [
                label,
                figure.text(),
                count_text(figure.numerator),
                count_text(figure.denominator),
                "; ".join(filter(None, notes)),
            ]
        )
    print_table([title, "Result", "Numerator", "Denominator", ""], rows, {1, 2, 3})
