"""From an extract to new pairs in the workspace."""

import contextlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..arrays import Array, Table, blanks, by_value, encoded, firsts
from ..clock import BACKLOG, NEVER, NO_TIME, day_of, today
from ..compare.lists import site_lists
from ..importing import identifying
from ..importing.importing import Importer, require_importable
from ..importing.request import Request
from ..intake.cells import Cells
from ..intake.dates import read_date
from ..intake.pairs import PairList, read_records
from ..intake.reading import read_sheet
from ..metrics.figure import Figure, ratio
from ..model import Origin, Scale
from ..period import YEARS
from ..problems import Problem
from ..progress import Progress, between, silent
from ..wording import counted
from ..workspace import Workspace
from . import linking, preparing

FEWEST_RECORDS = 50


@dataclass(frozen=True)
class Search:
    records: int
    comparisons: int
    likely: int
    known: int
    queued: int

    @property
    def reduction_ratio(self) -> Figure:
        possible = self.records * (self.records - 1) // 2
        return ratio(possible - self.comparisons, possible, "There are no possible pairs.")

    def sentences(self) -> list[str]:
        return [
            f"Searched {counted(self.records, 'record')} with {counted(self.comparisons, 'comparison')}, "
            f"a reduction ratio of {self.reduction_ratio.text()}.",
            f"Found {counted(self.likely, 'likely pair')}: {self.known:,} "
            f"already known, {self.queued:,} queued for review.",
        ]


class _NothingNew(Exception):
    pass


class _Finder(Importer):
    limit: int | None = None
    progress: Progress = staticmethod(silent)
    search: Search

    def read(self) -> PairList:
        workspace, name = self.workspace, self.sheet.name
        people = read_records(self.sheet, self.dates)
        people, record = identifying.identified(workspace, people, self.request.leading_zeros, name)
        if not identifying.ids_answer(workspace, self.request.ids):
            identifying.ask_about_facilities(workspace, people, record, name)
        rows = firsts(encoded(pa.array(record))[0])
        people, record = people.take(rows), record[rows]
        if len(rows) < FEWEST_RECORDS:
            raise Problem(
                f"{name} has {counted(len(rows), 'record')}. The "
                f"search learns from them, and needs {FEWEST_RECORDS}."
            )
        columns = preparing.plain_values(
            people, site_lists(workspace.settings), between(self.progress, 0.05, 0.25)
        )
        if len(columns.keys() - {"sex", "suffix", "state", "middle_name"}) < 3:
            raise Problem(
                f"{name} needs at least three of first name, last "
                "name, birth date, SSN, address, ZIP, phone and email."
            )
        blocks = preparing.choose_blocks(columns)
        left = right = np.zeros(0, int)
        score = np.zeros(0)
        if blocks:
            left, right, score = linking.likely_pairs(columns, blocks, between(self.progress, 0.3, 0.9))
        state = workspace.state
        known = np.append(state.pairs.present(), False)[state.find_pairs(record[left], record[right])]
        best = np.lexsort((right, left, -score))
        best = best[~known[best]][: self.limit]
        self.search = Search(
            len(rows), sum(block.comparisons for block in blocks), len(score), int(known.sum()), len(best)
        )
        if not len(best):
            raise _NothingNew
        self.scale, count = Scale.PROBABILITY, len(best)
        left, right = left[best], right[best]
        undecided = (
            np.full(count, NEVER),
            np.zeros(count, np.int8),
            np.full(count, NO_TIME),
            *[blanks(count)] * 3,
        )
        cells = Cells(
            self._days(people, left, right),
            np.full(count, self.request.origin, np.int8),
            score[best],
            *undecided,
        )
        return PairList(people, left, right, rows[left], cells, self.scale, {})

    def _days(self, people: Table, left: Array, right: Array) -> Array:
        """A duplicate dates from the creation of its newer record."""
        fallback = np.full(len(left), BACKLOG if self.day is None else self.day)
        if "created" not in people.column_names:
            return fallback
        now = today(self.workspace.zone)

        def read(text: str) -> int:
            when = read_date(text)
            return day_of(when) if when and when.year in YEARS and day_of(when) <= now else NEVER

        created = by_value(people["created"], read, np.int64)
        newer = np.maximum(created[left], created[right])
        return np.where(newer == NEVER, fallback, newer)

    def content(self) -> str:
        # The same extract can bring more pairs under another limit, and brings none twice.
        return f"{super().content()} {len(self.workspace.register.imports)}"


def find_duplicates(
    workspace: Workspace, request: Request, limit: int | None = None, progress: Progress = silent
) -> Search:
    linking.require_splink()
    require_importable(workspace)
    if request.origin not in (Origin.AUDIT, Origin.ALGORITHM) or (limit is not None and limit < 1):
        raise Problem("The origin must be audit or algorithm, and the limit at least 1.")
    progress("Reading the extract", 0)
    finder = _Finder(workspace, request, read_sheet(request.file, request.sheet))
    finder.limit, finder.progress = limit, progress
    with contextlib.suppress(_NothingNew):
        finder.run(lambda stage, share: progress(stage, 0.9 + share / 10) if share > 0.2 else None)
    return finder.search
