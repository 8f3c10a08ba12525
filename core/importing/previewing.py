"""What an import would do, for the wizard. Nothing is stored."""

from dataclasses import dataclass, field

import numpy as np

from ..compare.differences import is_ssn, masked
from ..intake.layout import SCORE_FIELDS
from ..intake.reading import read_sheet
from ..model import Record, Scale
from ..problems import Cancelled, Problem
from ..progress import Progress, silent
from ..workspace import Workspace
from .importing import Importer, require_importable
from .request import Outcome, Request

SHOWN_ROWS = 3
# A longer file is tried on its first rows, unless it is a complete list, whose effect takes all of them.
TRIED_ROWS = 100_000


@dataclass
class Preview:
    rows: int = 0
    samples: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    scale: Scale | None = None
    first_pair: tuple[Record, Record] | None = None
    outcome: Outcome | None = None
    partial: bool = False
    problem: Problem | None = None


def preview_import(workspace: Workspace, request: Request, progress: Progress = silent) -> Preview:
    seen, importer = Preview(), None
    try:
        require_importable(workspace)
        progress("Reading the file", 0)
        sheet = read_sheet(request.file, request.sheet)
        seen.rows, seen.partial = len(sheet), len(sheet) > TRIED_ROWS and not request.complete
        for heading, column in sheet.columns.items():
            values = column[:SHOWN_ROWS].to_pylist()
            seen.samples[heading] = list(map(masked, values)) if is_ssn(heading) else values
        tried = sheet.only(np.arange(len(sheet)) < TRIED_ROWS // 10) if seen.partial else sheet
        importer = Importer(workspace, request, tried)
        seen.columns = importer.layout.columns
        seen.outcome = importer.run(progress, trial=True)
    except Cancelled:
        raise
    except Problem as problem:
        seen.problem = problem
    if importer:
        seen.first_pair = importer.outcome.first_pair
        seen.scale = getattr(importer, "scale", None) if seen.columns.keys() & SCORE_FIELDS else None
    return seen
