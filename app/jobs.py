"""What the window asks of the worker, by name. Each is a thin call into the core or the reports."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from ..core.evaluation import blocking as blocks
from ..core.evaluation import matching
from ..core.exporting.exporting import export
from ..core.facts import import_facts
from ..core.finding.finding import find_duplicates
from ..core.importing.deciding import import_verdicts
from ..core.importing.importing import import_pairs, withdraw
from ..core.importing.previewing import preview
from ..core.period import Period
from ..core.progress import Progress
from ..core.review.selecting import make_ready
from ..core.safety.audit import entries
from ..core.safety.backups import back_up
from ..core.safety.copying import copy_workspace
from ..core.safety.upkeep import keep_up
from ..core.safety.verifying import verify
from ..core.summary.algorithm import DEFAULT_RATE
from ..core.summary.summary import Summary, summarise
from ..core.team.exchange import exchange
from ..core.team.packets import create_packet, merge_packet
from ..core.workspace import Workspace
from ..reports.composing import period_report
from ..reports.document import Ink, Options, Section
from ..reports.pictures import with_pictures
from ..reports.publishing import write_report
from ..reports.sections import technical

__all__ = [
    "copy_workspace",
    "create_packet",
    "entries",
    "exchange",
    "export",
    "find_duplicates",
    "import_facts",
    "import_pairs",
    "import_verdicts",
    "keep_up",
    "make_ready",
    "merge_packet",
    "preview",
    "verify",
    "withdraw",
    "write_report",
]


def tidy(workspace: Workspace) -> None:
    workspace.tidy()


def backup(workspace: Workspace) -> Path:
    access: Any = workspace.access
    return back_up(access)


@lru_cache(1)
def _summary(workspace: Workspace, period: Period, head: str) -> Summary:
    return summarise(workspace, period)


def dashboard(workspace: Workspace, period: Period, key: str, ink: Ink) -> tuple[list[Any], Any]:
    """One section's blocks, and the curve for the threshold slider."""
    summary = _summary(workspace, period, workspace.head)
    section = next(s for s in period_report(summary, Options(staff_names=True)).sections if s.key == key)
    return with_pictures(section, ink), summary.curve


def evaluate(
    workspace: Workspace,
    file: Path,
    truth: Path,
    threshold: float | None,
    scale: Any,
    ink: Ink,
    progress: Progress,
) -> tuple[Any, list[Any]]:
    found = matching.evaluate(file, truth, threshold, scale, progress)
    return found, with_pictures(Section("", "", technical.evaluation(found, DEFAULT_RATE)), ink)


def blocking(
    workspace: Workspace,
    file: Path,
    truth: Path | None,
    by_verdicts: bool,
    sizes: str,
    ink: Ink,
    progress: Progress,
) -> tuple[Any, list[Any]]:
    if by_verdicts:
        found = blocks.blocking_by_verdicts(workspace, file, blocks.read_sizes(sizes), progress)
    else:
        found = blocks.evaluate_blocking(file, truth, blocks.read_sizes(sizes), progress)
    return found, with_pictures(
        Section("", "", technical.blocking(found) + technical.blocking_details(found)), ink
    )


def write_analysis(workspace: Workspace, found: Any, target: Path, inputs: tuple[Path, ...]) -> None:
    from ..reports import publishing

    publishing.write_analysis(found, target, inputs)
