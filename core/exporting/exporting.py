"""Writing an export, and logging that it was written."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..arrays import Array, Table
from ..files import replacing
from ..problems import Problem
from ..progress import Progress, silent
from ..review.merging import Status
from ..safety import audit
from ..store.events import Kind
from ..wording import counted
from ..workspace import Workspace
from . import tables, writing

EXPORTS = ("pairs", "decisions", "merges", "audit")


def imported_files(workspace: Workspace) -> tuple[Path, ...]:
    return tuple(
        Path(path) for entry in workspace.register.imports for path in entry.event.body.get("paths", ())
    )


def export(
    workspace: Workspace,
    what: str,
    target: Path,
    full_ssn: bool = False,
    pairs: Array | None = None,
    audit_filter: tuple[str, str] = ("", ""),
    merges: Status | None = None,
    progress: Progress = silent,
) -> int:
    """Returns the number of rows. `what` may also be "sample", which is pairs without their verdicts."""
    workspace.catch_up()
    writing.require_format(target, 0)
    progress("Exporting", 0)
    if what in ("pairs", "sample"):
        chosen = np.flatnonzero(workspace.state.pairs.present()) if pairs is None else pairs
        rows, parts = len(chosen), tables.pair_rows(workspace, chosen, full_ssn, verdicts=what == "pairs")
    else:
        if what == "audit":
            table = tables.audit_rows(audit.entries(workspace, *audit_filter, progress=progress))
        elif what in EXPORTS:
            table = (
                tables.decision_rows(workspace)
                if what == "decisions"
                else tables.merge_rows(workspace, merges)
            )
        else:
            raise Problem(f"There is no export called {what}. Choose from {', '.join(EXPORTS)}.")
        rows, parts = table.num_rows, [table]
    writing.require_format(target, rows)
    with replacing(target, imported_files(workspace)) as draft:
        if target.suffix.lower() == ".csv":
            writing.write_csv(_reporting(parts, rows, 125_000, progress), draft)
        else:
            writing.write_workbook(
                _reporting(parts, rows, 2_000, progress), draft, what.capitalize(), progress
            )
        described = f"{what}, {counted(rows, 'row')}{', full SSNs' if full_ssn else ''}"
        workspace.record(Kind.EXPORT, {"what": described, "file": target.name})
    return rows


def _reporting(parts: Iterable[Table], rows: int, step: int, progress: Progress) -> Iterator[Table]:
    done = 0
    for part in parts:
        for start in range(0, max(1, part.num_rows), step):
            progress("Exporting", (done + start) / max(1, rows))
            yield part.slice(start, step)
        done += part.num_rows
