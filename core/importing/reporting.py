"""A pair that someone found outside the algorithm."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Array, numbers, pc
from ..clock import day_text, today
from ..intake.cells import read_day
from ..intake.faults import BadRows
from ..intake.headings import SIDES
from ..intake.pairs import PairList
from ..intake.reading import sheet_of_table
from ..model import Origin, Record
from ..problems import Problem, Question
from ..workspace import Workspace
from .importing import Importer
from .request import Request

FORM = "Reported duplicate"
_QUESTIONS = {
    "leading-zeros": "The workspace knows that id with more or fewer leading zeros. Is it the same record?",
    "date-order": "The birth date could be read in two ways. Which is right?",
    "year-first": "Does the birth date have its year first?",
    "ids": "That id is known under another facility. Do your facilities share one set of ids?",
}


def known_versions(workspace: Workspace, id_: str) -> list[int]:
    """The current version of each record that has this id, under any source."""
    ids = workspace.details.column("id")
    versions = np.flatnonzero(numbers(pc.equal(ids, id_.strip())))
    return workspace.state.records.version[np.unique(workspace.state.versions.record[versions])].tolist()


class _Reporter(Importer):
    def identify(self, pairs: PairList, ask: bool) -> tuple[PairList, Array]:
        """What is typed about a known record never replaces it."""
        pairs, record = super().identify(pairs, ask)
        state = self.workspace.state
        known = np.isin(record, state.versions.record[state.live_versions()])
        for place, name in enumerate(pairs.people.column_names):
            if name not in ("source", "id") and (name != "facility" or not state.per_facility):
                pairs.people = pairs.people.set_column(place, name, pc.if_else(known, "", pairs.people[name]))
        return pairs, record


def report_duplicate(
    workspace: Workspace, a: Record, b: Record, date: str = "", note: str = "", **answers: Any
) -> tuple[int, bool]:
    """Returns the pair, and whether it is new."""
    if not a.id.strip() or not b.id.strip():
        raise Problem("Both records need an id. Enter each one's MRN.")
    if date and read_day(date, workspace.zone) > today(workspace.zone):
        raise Problem("That date is in the future. Enter the day on which the pair was reported.")
    row = {"date": date or day_text(today(workspace.zone)), "note": note}
    typed = [{"id": record.id, "source": record.source} | record.fields for record in (a, b)]
    for name in sorted(typed[0] | typed[1]):
        row |= {f"{name}_{side}": fields.get(name, "") for side, fields in zip(SIDES, typed, strict=True)}
    sheet = sheet_of_table(FORM, pa.table({name: [value] for name, value in row.items()}))
    importer = _Reporter(workspace, Request(Path(), origin=Origin.REPORTED, **answers), sheet)
    try:
        outcome = importer.run()
    except BadRows as error:
        raise Problem(f"{error.rows[0].cause.split(';')[0].capitalize()}. Check what you entered.") from None
    except Question as question:
        raise Question(
            _QUESTIONS.get(question.option, question.text), question.option, question.choices
        ) from None
    fingerprint = importer.describe()["fingerprint"]
    entry = next(e for e in workspace.register.live_imports if e.event.body["fingerprint"] == fingerprint)
    return int(workspace.state.sightings.pair[entry.first_sighting]), outcome.new > 0
