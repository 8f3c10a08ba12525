"""The worker's jobs that join several calls, or that must return something that a pipe can carry."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from ..core import sampling
from ..core.evaluation import blocking as blocks
from ..core.evaluation import matching
from ..core.metrics.thresholds import Curve
from ..core.model import Origin, Scale
from ..core.period import Period
from ..core.progress import Progress
from ..core.summary.algorithm import DEFAULT_RATE, accepted_rate, curve_of
from ..core.summary.estimating import SampleNote, note_on
from ..core.summary.kpis import kpis_of
from ..core.summary.summary import summarise
from ..core.workspace import Workspace
from ..reports import publishing
from ..reports.composing import period_report
from ..reports.document import SECTIONS, Ink, Options, Section
from ..reports.pictures import with_pictures
from ..reports.sections import algorithm
from ..reports.sections import blocking as blocking_section


@lru_cache(1)
def _sections(workspace: Workspace, period: Period, head: str) -> dict[str, Section]:
    document = period_report(summarise(workspace, period), Options(staff_names=True))
    return {section.key: section for section in document.sections}


@lru_cache(len(SECTIONS))
def _drawn(workspace: Workspace, period: Period, head: str, key: str, ink: Ink) -> list[Any]:
    return with_pictures(_sections(workspace, period, head)[key].blocks, ink)


def dashboard(workspace: Workspace, period: Period, key: str, ink: Ink) -> list[Any]:
    """One section of the report."""
    return _drawn(workspace, period, workspace.head, key, ink)


def prepare_dashboard(
    workspace: Workspace, period: Period, keys: list[str], ink: Ink, progress: Progress
) -> None:
    for done, key in enumerate(keys):
        progress("Drawing", done / len(keys))
        dashboard(workspace, period, key, ink)


def algorithm_page(workspace: Workspace, period: Period, ink: Ink) -> tuple[list[Any], Curve | None]:
    """Its blocks, and the curve for the threshold slider."""
    curve, blocked = curve_of(workspace, period), blocks.kept_blocking(workspace, period)
    shown = algorithm.algorithm(kpis_of(workspace, period), curve, accepted_rate(workspace), blocked)
    return with_pictures(shown, ink), curve


def draw_sample(
    workspace: Workspace, period: Period, origin: Origin, margin: float, afresh: bool
) -> SampleNote:
    return note_on(sampling.draw_sample(workspace, period, origin, margin, afresh=afresh))


def evaluate(
    workspace: Workspace,
    file: Path,
    truth: Path,
    threshold: float | None,
    scale: Scale | None,
    ink: Ink,
    progress: Progress,
) -> tuple[matching.Evaluation, list[Any]]:
    found = matching.evaluate(file, truth, threshold, scale, progress)
    return found, with_pictures(algorithm.evaluation(found, DEFAULT_RATE), ink)


def blocking(
    workspace: Workspace,
    file: Path,
    truth: Path | None,
    by_verdicts: bool,
    sizes: str,
    ink: Ink,
    progress: Progress,
) -> tuple[blocks.Blocking, list[Any]]:
    if by_verdicts:
        found = blocks.blocking_by_verdicts(workspace, file, blocks.read_sizes(sizes), progress)
    else:
        found = blocks.evaluate_blocking(file, truth, blocks.read_sizes(sizes), progress)
    shown = blocking_section.blocking(found) + blocking_section.blocking_details(found)
    return found, with_pictures(shown, ink)


def write_analysis(workspace: Workspace, found: Any, target: Path, inputs: tuple[Path, ...]) -> None:
    publishing.write_analysis(found, target, inputs)
