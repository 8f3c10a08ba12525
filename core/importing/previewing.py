"""The wizard's work on one file: trying an import, and then making it."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..compare.differences import is_ssn, masked
from ..files import fingerprint_of
from ..intake.layout import ALL_FIELDS, SCORE_FIELDS
from ..intake.reading import read_sheet
from ..intake.sheet import Sheet
from ..model import Record, Scale
from ..problems import Cancelled, Problem
from ..progress import Progress, between, silent
from ..workspace import Workspace
from .importing import Importer, require_importable
from .request import Outcome, Request

SHOWN_ROWS = 3
# A longer file is tried on its first rows, unless it is a complete list, whose effect takes all of them.
TRIED_WHOLE = 100_000
FIRST_ROWS = 10_000


@dataclass
class Preview:
    rows: int = 0
    samples: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    offered: list[str] = field(default_factory=lambda: list(ALL_FIELDS))
    scale: Scale | None = None
    first_pair: tuple[Record, Record] | None = None
    outcome: Outcome | None = None
    partial: bool = False
    problem: Problem | None = None


_last_read: dict[tuple[Path, str | None, str], Sheet] = {}


def _sheet(request: Request, progress: Progress) -> Sheet:
    """Each answer in the wizard tries the file again, and a large workbook is slow to read."""
    try:
        key = request.file, request.sheet, fingerprint_of(request.file)
    except OSError:
        return read_sheet(request.file)  # which names the cause
    if key not in _last_read:
        _last_read.clear()
        _last_read[key] = read_sheet(request.file, request.sheet, between(progress, 0, 0.2))
    return _last_read[key]


def import_previewed(workspace: Workspace, request: Request, progress: Progress = silent) -> Outcome:
    require_importable(workspace)
    return Importer(workspace, request, _sheet(request, progress)).run(progress)


def end_preview(_: Workspace) -> None:
    _last_read.clear()


def preview_import(workspace: Workspace, request: Request, progress: Progress = silent) -> Preview:
    seen, importer = Preview(), None
    try:
        require_importable(workspace)
        sheet = _sheet(request, progress)
        seen.rows, seen.partial = len(sheet), len(sheet) > TRIED_WHOLE and not request.complete
        for heading, column in sheet.columns.items():
            values = column[:SHOWN_ROWS].to_pylist()
            seen.samples[heading] = list(map(masked, values)) if is_ssn(heading) else values
        tried = sheet.only(np.arange(len(sheet)) < FIRST_ROWS) if seen.partial else sheet
        importer = Importer(workspace, request, tried)
        seen.columns, seen.offered = importer.layout.columns, importer.layout.offered
        seen.outcome = importer.run(progress, trial=True)
    except Cancelled:
        raise
    except Problem as problem:
        seen.problem = problem
    if importer:
        seen.first_pair = importer.outcome.first_pair
        seen.scale = getattr(importer, "scale", None) if seen.columns.keys() & SCORE_FIELDS else None
    return seen
