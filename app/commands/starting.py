"""open, demo and init."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...core.problems import Problem
from ..display import display_problem
from .common import Address, progress_bar, say, with_secret
from .figures import print_kpis

commands = typer.Typer()


def show_window(address: str | None = None) -> None:
    if problem := display_problem():
        raise Problem(f"{problem} Every figure is also on the command line: see matchdesk --help.")
    from ..gui.launch import run

    if code := run(address):
        sys.exit(code)


@commands.command("open")
def open_(workspace: Address) -> None:
    """Open a workspace or a work packet in the window."""
    show_window(workspace)


@commands.command()
def demo(
    out: Annotated[Path, typer.Option(help="The folder for the demo and its report.")] = Path(
        "matchdesk-demo"
    ),
    no_window: Annotated[bool, typer.Option("--no-window", help="Do not open the window.")] = False,
) -> None:
    """Make a synthetic hospital, print its KPIs, write its report and open it."""
    from ...core.clock import today
    from ...core.demo.hospital import create_demo
    from ...core.period import Period
    from ...core.summary.kpis import kpis_of
    from ...reports.publishing import write_report

    with progress_bar() as progress, create_demo(out / "demo.matchdesk", progress) as workspace:
        last_month = Period.month_of(today(workspace.zone)).trailing_months(2)[0]
        write_report(workspace, last_month, out / "report.pdf", progress=progress)
        kpis = kpis_of(workspace, last_month)
    print_kpis(workspace.organization, kpis)
    say(f"The report is {out / 'report.pdf'}. All of its data is synthetic.")
    if no_window:
        return
    problem = display_problem() or (
        "There is no display." if os.environ.get("QT_QPA_PLATFORM") in ("offscreen", "minimal") else ""
    )
    if problem:
        say(f"{problem} The window was not opened.")
    else:
        show_window(str(out / "demo.matchdesk"))


@commands.command()
def init(
    workspace: Address,
    organization: Annotated[str, typer.Option(help="The name on reports.")] = "",
    recovery_key: Annotated[
        bool, typer.Option("--recovery-key", help="Print a key that opens it without the passphrase.")
    ] = False,
) -> None:
    """Create an encrypted workspace, or set one up in an empty database."""
    from ...core.workspace import Workspace

    with with_secret(
        workspace, lambda secret: Workspace.create(workspace, secret, organization), new=True
    ) as created:
        say(f"Created {created.access.address}.")
        if key := getattr(created.access, "recovery_key", None):
            if recovery_key:
                print(key)
            else:
                say(
                    "Nobody can open it without the passphrase. For a recovery key "
                    "to print, run: matchdesk passphrase WORKSPACE --recovery-key"
                )
