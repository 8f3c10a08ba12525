"""A shared folder of packets: collect what has come back, and hand each reviewer a new one."""

from dataclasses import replace
from pathlib import Path

from ..problems import Cancelled, Problem
from ..progress import Progress, silent
from ..review.selection import TO_REVIEW, Selection
from ..store import sharing
from ..store.cipher import PACKET_SUFFIX
from ..wording import counted
from ..workspace import Workspace
from . import handouts
from .packets import create_packet, merge_packet

COLLECTED = "Collected"


def exchange(
    workspace: Workspace,
    folder: Path,
    passphrase: str,
    count: int,
    selection: Selection = TO_REVIEW,
    progress: Progress = silent,
) -> list[str]:
    """Returns a line for each packet. One that is in use, or cannot be read, stays where it is."""
    lines, reviewers = [], []
    paths = sorted(folder.glob(f"*{PACKET_SUFFIX}"))
    if not paths:
        raise Problem(f"{folder} holds no packets. Hand out each reviewer's first one into it.")
    for place, path in enumerate(paths):
        progress("Collecting packets", place / len(paths) / 2)
        try:
            if sharing.in_use(path):
                raise Problem(f"{path.name} is still open on a reviewer's computer.")
            merged = merge_packet(workspace, path, passphrase)
            (folder / COLLECTED).mkdir(exist_ok=True)
            path.replace(folder / COLLECTED / path.name)
        except Cancelled:
            raise
        except (Problem, OSError) as error:
            lines.append(f"Left in place: {error}")
            continue
        number, handout = next(
            (number, h)
            for number, h in enumerate(handouts.handouts(workspace))
            if h.event.id == merged.packet
        )
        if handout.is_out:
            handouts.recall(workspace, number)
        lines.append(merged.sentence())
        reviewers.append(merged.reviewer)
    for reviewer in dict.fromkeys(reviewers):
        path = folder / handouts.packet_name(workspace, reviewer)
        second = replace(selection, state="second")
        try:
            made = create_packet(workspace, path, passphrase, reviewer, count, second, then=selection)
            lines.append(f"Handed {reviewer} {counted(made, 'pair')} in {path.name}.")
        except Problem as error:
            lines.append(str(error))
    return lines
