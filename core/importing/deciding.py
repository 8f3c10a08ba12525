"""Verdicts made elsewhere, for pairs that are already imported."""

import numpy as np

from ..arrays import Array, interleave
from ..intake.pairs import PairList
from ..intake.reading import read_sheet
from ..problems import Problem
from ..progress import Progress, between, silent
from ..store.batches import Batch
from ..workspace import Workspace
from . import batching
from .importing import Importer, require_importable
from .request import Outcome, Request

_READ = ("id", "source", "facility", "group", "verdict", "reviewer", "decided", "reason", "note")


def import_verdicts(workspace: Workspace, request: Request, progress: Progress = silent) -> Outcome:
    require_importable(workspace)
    sheet = read_sheet(request.file, request.sheet, between(progress, 0, 0.2))
    return Decider(workspace, request, sheet).run(progress)


class Decider(Importer):
    brings_sightings = False

    def read(self) -> PairList:
        columns = self.layout.columns
        if "verdict" not in columns:
            raise Problem(f"{self.sheet.name} has no verdict column. Head it Verdict or Decision.")
        # Where there are no ids, the other fields are what names a record.
        if "id" in columns or "id_a" in columns:
            self.layout.columns = {
                n: h for n, h in columns.items() if n.removesuffix("_a").removesuffix("_b") in _READ
            }
        pairs = super().read()
        pairs.others = {}
        return pairs

    def date_rows(self, pairs: PairList) -> None:
        """The pairs have their dates already."""

    def check(self, pairs: PairList, record: Array) -> None:
        state = self.workspace.state
        pair = state.find_pairs(record[pairs.left], record[pairs.right])
        unknown = ~np.append(state.pairs.present(), False)[pair]
        cause = "this pair is not in the workspace; check the ids, or import the pair first"
        self.faults.add(
            pairs.place[unknown & (pairs.cells.verdict > 0)], self.layout.columns.get("id_a", ""), cause
        )

    def batch(self, pairs: PairList, record: Array) -> Batch:
        pairs = pairs.only(pairs.cells.verdict > 0)
        shown = self.workspace.state.records.version[record[interleave(pairs.left, pairs.right)]]
        rows = batching.row_table(pairs, shown, self.workspace.zone, undated_now=True)
        return Batch(rows, batching.remark_table(pairs))
