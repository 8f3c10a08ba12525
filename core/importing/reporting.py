"""A pair that someone found outside the algorithm."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import numbers, pc
from ..clock import day_text, today
from ..intake.faults import BadRows
from ..intake.headings import SIDES
from ..intake.reading import sheet_of_table
from ..model import Origin, Record
from ..problems import Problem
from ..workspace import Workspace
from .identifying import record_numbers
from .importing import Importer
from .request import Request
from .spellings import with_one_spelling

FORM = "Reported duplicate"


def known_versions(workspace: Workspace, id_: str) -> list[int]:
    """The current version of each record that has this id, under any source."""
    ids = workspace.details.column("id")
    versions = np.flatnonzero(numbers(pc.equal(ids, id_.strip())))
    return workspace.state.records.version[np.unique(workspace.state.versions.record[versions])].tolist()


def report_duplicate(
    workspace: Workspace, a: Record, b: Record, date: str = "", note: str = "", **answers: Any
) -> tuple[int, bool]:
    """Returns the pair, and whether it is new. What is typed about a known record never replaces it."""
    if not a.id.strip() or not b.id.strip():
        raise Problem("Both records need an id. Enter each one's MRN.")
    row = {"date": date or day_text(today(workspace.zone)), "note": note}
    for side, record in zip(SIDES, (a, b), strict=True):
        known = _is_known(workspace, record)
        fields = {
            n: v for n, v in record.fields.items() if not known or (n == "facility" and not record.source)
        }
        row |= {f"{n}_{side}": v for n, v in ({"id": record.id, "source": record.source} | fields).items()}
    names = {name[:-2] for name in row if name[-2:] in ("_a", "_b")}
    row = {f"{name}_{side}": "" for name in sorted(names) for side in SIDES} | row
    sheet = sheet_of_table(FORM, pa.table({name: [value] for name, value in row.items()}))
    request = Request(Path(), origin=Origin.REPORTED, **answers)
    importer = Importer(workspace, request, sheet)
    try:
        outcome = importer.run()
    except BadRows as error:
        raise Problem(f"{error.rows[0].cause.split(';')[0].capitalize()}. Check what you entered.") from None
    entry = next(
        e
        for e in workspace.register.live_imports
        if e.event.body["fingerprint"] == importer.describe()["fingerprint"]
    )
    return int(workspace.state.sightings.pair[entry.first_sighting]), outcome.new > 0


def _is_known(workspace: Workspace, record: Record) -> bool:
    typed = {"source": record.source, "id": record.id, "facility": record.fields.get("facility", "")}
    person = with_one_spelling(workspace, pa.table({name: [value.strip()] for name, value in typed.items()}))
    return record_numbers(workspace, person)[0] < len(workspace.state.records)
