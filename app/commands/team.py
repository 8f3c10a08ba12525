"""packet create, merge, list, recall and exchange."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.wording import counted
from .common import PACKET_PASSPHRASE, Address, File, ask_secret, opened, print_table, progress_bar, say

if TYPE_CHECKING:
    from ...core.review.selection import Selection
    from ...core.workspace import Workspace

commands = typer.Typer()
packet = typer.Typer(
    help="Hand work to reviewers as encrypted files, and merge it back.", no_args_is_help=True
)
commands.add_typer(packet, name="packet")
QueueName = StrEnum("QueueName", ["pending", "skipped", "indeterminate", "second", "sample"])
Queue = Annotated[QueueName, typer.Option(help="Which pairs.")]
OfPeriod = Annotated[str | None, typer.Option(help="Only this period's pairs.")]
Count = Annotated[int, typer.Option(help="How many pairs.")]


def _selection(workspace: "Workspace", queue: str, period: str | None) -> "Selection":
    from ...core.facts import period_named
    from ...core.review.selection import Selection

    return Selection(str(queue), period_named(workspace, period) if period else None)


@packet.command()
def create(
    workspace: Address,
    reviewer: Annotated[str, typer.Option()],
    count: Count,
    out: Annotated[Path, typer.Option("--out", help="Best named .mdpacket.")],
    queue: Queue = QueueName["pending"],
    period: OfPeriod = None,
    overlap: Annotated[
        bool, typer.Option("--overlap", help="Include pairs that are out with someone else.")
    ] = False,
) -> None:
    """Hand a reviewer a share of a queue."""
    from ...core.team.packets import create_packet

    with opened(workspace) as source:
        secret = ask_secret(PACKET_PASSPHRASE, "A passphrase for the packet", twice=True)
        made = create_packet(source, out, secret, reviewer, count, _selection(source, queue, period), overlap)
    say(f"Wrote {counted(made, 'pair')} to {out}.")


@packet.command()
def merge(workspace: Address, file: File) -> None:
    """Bring back a packet's work, finished or not."""
    from ...core.team.packets import merge_packet

    with opened(workspace, changes=True) as target:
        print(merge_packet(target, file, ask_secret(PACKET_PASSPHRASE, "The packet's passphrase")).sentence())


@packet.command("list")
def list_(workspace: Address) -> None:
    """Show what is out, with whom and since when."""
    from ...core.team.handouts import HANDOUT_HEADINGS, handout_rows

    with opened(workspace) as source:
        print_table(list(HANDOUT_HEADINGS), handout_rows(source), {0, 3, 4})


@packet.command()
def recall(workspace: Address, number: int) -> None:
    """Put a packet's undecided pairs back in the queues."""
    from ...core.team import handouts

    with opened(workspace) as target:
        handouts.recall(target, number - 1)
    say(f"Packet {number} is recalled.")


@packet.command()
def exchange(
    workspace: Address,
    folder: Path,
    count: Count,
    queue: Queue = QueueName["pending"],
    period: OfPeriod = None,
) -> None:
    """Collect every packet in a shared folder, and leave each reviewer a new one."""
    from ...core.team import exchange as core

    with opened(workspace, changes=True) as target:
        secret = ask_secret(PACKET_PASSPHRASE, "The packets' passphrase")
        with progress_bar() as progress:
            lines = core.exchange(target, folder, secret, count, _selection(target, queue, period), progress)
    print(*lines, sep="\n")
