"""Importing a file of pairs."""

import json
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np
import xxhash

from ..arrays import Array
from ..clock import BACKLOG, NEVER
from ..files import fingerprint_of
from ..intake.cells import check_threshold, read_day
from ..intake.dates import DateReader
from ..intake.faults import Faults
from ..intake.layout import Layout
from ..intake.pairs import PairList, layout_of, read_pairs, read_records, with_records
from ..intake.reading import read_sheet
from ..intake.sheet import Sheet
from ..model import Origin, Record
from ..problems import Problem, Question, UnknownColumns
from ..progress import Progress, between, silent
from ..state.register import Import
from ..store.batches import Batch
from ..store.events import Kind
from ..team.roles import require_supervisor
from ..workspace import Workspace
from . import batching, identifying, remembering
from .counting import Before
from .request import Outcome, Request

KEPT_BAD_ROWS = 200


def import_pairs(workspace: Workspace, request: Request, progress: Progress = silent) -> Outcome:
    require_importable(workspace)
    sheet = read_sheet(request.file, request.sheet, between(progress, 0, 0.2))
    return Importer(workspace, request, sheet).run(progress)


def require_importable(workspace: Workspace) -> None:
    if workspace.access.is_demo:
        raise Problem(
            "The demo has no secret passphrase, so it takes no files. Create a workspace of your own."
        )
    if workspace.packet:
        raise Problem("A work packet takes no files. Import them into the workspace that it came from.")


def withdraw(workspace: Workspace, number: int) -> None:
    """Takes back import `number`, counted from 0. Decisions that people made stay."""
    require_supervisor(workspace, "withdraw an import")
    imports = workspace.register.imports
    if not 0 <= number < len(imports):
        raise Problem(f"There is no import {number + 1}. This workspace has had {len(imports)}.")
    if imports[number].withdrawn:
        raise Problem(f"Import {number + 1} was already withdrawn.")
    workspace.record(Kind.WITHDRAWAL, {"file": imports[number].event.body["file"]}, imports[number].event.id)


class Importer:
    """One sheet on its way into a workspace."""

    brings_sightings = True

    def __init__(self, workspace: Workspace, request: Request, sheet: Sheet) -> None:
        workspace.catch_up()
        self.workspace, self.sheet = workspace, sheet
        self.request = remembering.with_remembered(workspace, request, sheet)
        self.layout: Layout = layout_of(sheet, self.request.columns)
        order = request.date_order or workspace.settings.get("date_order")
        self.dates = DateReader(sheet.name, workspace.zone, order, self.request.year_first)
        self.layout.repeated_groups = request.repeated_groups
        self.faults = Faults(sheet)
        self.outcome = Outcome()

    def run(self, progress: Progress = silent, trial: bool = False) -> Outcome:
        """A trial works out what would happen and stores nothing."""
        workspace = self.workspace
        ids = identifying.ids_answer(workspace, self.request.ids)
        try:
            if (ids == "per-facility") != workspace.state.per_facility:
                workspace.load(per_facility=ids == "per-facility")
            return self._run(ids, progress, trial)
        finally:
            if workspace.state.per_facility != workspace.register.per_facility:
                workspace.load()

    def _run(self, ids: str | None, progress: Progress, trial: bool) -> Outcome:
        workspace = self.workspace
        progress("Checking the rows", 0.2)
        pairs = self.read()
        progress("Matching with known records", 0.35)
        pairs, record = self.identify(pairs, ask=ids is None)
        about = self.describe()
        for earlier in workspace.register.live_imports:
            if earlier.event.body["fingerprint"] != about["fingerprint"]:
                continue
            if any(
                (earlier.event.body.get(name) or None) != (about[name] or None)
                for name in ("date_order", "year_first")
            ):
                raise Problem(
                    f"This file is import {earlier.number + 1}, read "
                    "with the other date order. Withdraw that one first."
                )
            return Outcome(repeated=True, first_pair=self.outcome.first_pair)
        progress("Matching with known records", 0.5)
        batch = self.batch(pairs, record)
        del pairs
        about |= {"left_out": self.outcome.left_out, "bad_rows": self.outcome.bad_rows[:KEPT_BAD_ROWS]}
        event = batching.import_event(workspace, batch, self.brings_sightings, about)
        before = Before(workspace.state)
        if trial:
            after = workspace.state.copy()
            workspace.absorb(
                after, Import(event, len(after.imports), len(after.versions), len(after.sightings)), batch
            )
            after.refresh()
            return before.counted(self.outcome, after)
        answers = partial(remembering.remember, workspace, self.request, self.sheet, ids)
        batching.publish(workspace, batch, event, between(progress, 0.6, 0.9), answers)
        workspace.tidy()
        return before.counted(self.outcome, workspace.state)

    def read(self) -> PairList:
        request = self.request
        pairs = read_pairs(self.sheet, self.layout, request.origin, request.scale, self.dates, self.faults)
        self.scale, self.outcome.columns = pairs.scale, self.layout.columns
        if not request.date_order:
            self.dates.doubt_remembered_order()
        if request.complete and request.origin != Origin.ALGORITHM:
            raise Problem(
                "Only the EMPI's own list can be its complete open list. Import this one as an ordinary list."
            )
        if request.records:
            sheet = read_sheet(request.records)
            records = read_records(
                sheet,
                replace(self.dates, file=sheet.name, settled=set()),
                self.layout.side("a").get("id", ""),
            )
            pairs.people, self.outcome.without_details = with_records(
                pairs.people, records, sheet, self.workspace.state.per_facility
            )
        if len(pairs.left):
            self.outcome.first_pair = _record(pairs, pairs.left[0]), _record(pairs, pairs.right[0])
        self.date_rows(pairs)
        if request.threshold is not None:
            if np.isnan(pairs.cells.score).all() and len(pairs.left):
                raise UnknownColumns(
                    f"{self.sheet.name} has no scores for a threshold "
                    "to apply to. Say which column holds them."
                )
            check_threshold(request.threshold, pairs.scale, self.sheet.name)
            below = (pairs.cells.score < request.threshold) & (pairs.cells.origin == int(Origin.ALGORITHM))
            pairs.cells.origin[below] = Origin.AUDIT
        return pairs

    @property
    def day(self) -> int | None:
        return read_day(self.request.date, self.workspace.zone) if self.request.date else None

    def date_rows(self, pairs: PairList) -> None:
        undated = pairs.cells.day == NEVER
        if (day := self.day) is not None:
            pairs.cells.day[undated] = day
        elif self.request.complete:
            raise Question("On which day was this the EMPI's whole open list?", "date", {})
        elif undated.all() and (undated & ~self.faults.bad[pairs.place]).any():
            raise Question(
                f"{self.sheet.name} has no dates, and each pair counts in the month that the EMPI listed it. "
                "When was that?",
                "date",
                {},
            )
        else:
            cause = "there is no date; fill it in, or give a date for rows that have none"
            self.faults.add(pairs.place[undated], self.layout.columns.get("date", ""), cause)

    def identify(self, pairs: PairList, ask: bool) -> tuple[PairList, Array]:
        workspace, name = self.workspace, self.sheet.name
        pairs.people, record = identifying.identified(
            workspace, pairs.people, self.request.leading_zeros, name
        )
        if ask:
            identifying.ask_about_facilities(workspace, pairs.people, record, name)
        distinct = record[pairs.left] != record[pairs.right]
        if self.layout.two_sided:
            cause = "the record is paired with itself; correct one of the ids, or delete the row"
            self.faults.add(pairs.place[~distinct], self.layout.columns.get("id_b", ""), cause)
        if workspace.state.per_facility:
            homeless = identifying.without_source(pairs.people)
            cause = "each facility has its own ids here, so a record needs its facility; fill it in"
            self.faults.add(pairs.place[homeless[pairs.left] | homeless[pairs.right]], "", cause)
        self.check(pairs, record)
        if not self.request.skip_bad_rows:
            self.faults.refuse()
        if self.faults.count and self.request.complete:
            raise Problem(
                f"{name} cannot be the complete list with rows left out: their pairs would be closed. "
                "Correct those rows, or import it as an ordinary list."
            )
        self.outcome.left_out, self.outcome.bad_rows = self.faults.count, self.faults.listed
        pairs = pairs.only(distinct & ~self.faults.bad[pairs.place])
        if not len(pairs.left) and not self.request.complete:
            self.faults.refuse()
            raise Problem(
                f"{name} holds no pairs. Check that it is the right file, and that the export finished."
            )
        return pairs, record

    def check(self, pairs: PairList, record: Array) -> None:
        """A place for faults that show only once the records are known."""

    def batch(self, pairs: PairList, record: Array) -> Batch:
        return batching.batch_of(self.workspace, pairs, record)

    def describe(self) -> dict[str, Any]:
        request = self.request
        options = asdict(replace(request, skip_bad_rows=False, date_order=None, ids=None, leading_zeros=None))
        del options["year_first"]
        options |= {
            "columns": self.layout.columns,
            "scale": self.scale,
            "date": self.day,
            "kind": type(self).__name__,
        }
        options |= {"file": self.content(), "records": request.records and fingerprint_of(request.records)}
        fingerprint = xxhash.xxh3_128_hexdigest(json.dumps(options, sort_keys=True).encode())
        complete = self.day if request.complete and self.day != BACKLOG else None
        paths = [str(path.resolve()) for path in (request.file, request.records) if path and path.is_file()]
        about = {"file": self.sheet.name, "paths": paths, "fingerprint": fingerprint, "complete": complete}
        return about | {
            "date_order": self.dates.relied_on and self.dates.order,
            "year_first": request.year_first == "yes",
            "retired": self.layout.retired_side,
        }

    def content(self) -> str:
        if self.request.file.is_file():
            return fingerprint_of(self.request.file)
        cells = [column.to_pylist() for column in self.sheet.columns.values()]
        return xxhash.xxh3_128_hexdigest(json.dumps(cells).encode())


def _record(pairs: PairList, row: int) -> Record:
    fields = pairs.people.slice(int(row), 1).to_pylist()[0]
    return Record(
        fields.pop("source"), fields.pop("id"), {name: value for name, value in fields.items() if value}
    )
