"""A list of pairs becomes a batch, and one event publishes it."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from .. import clock
from ..arrays import Array, Table, Texts, encoded, filled, firsts, in_parallel, interleave, numbers, pc, texts
from ..intake.cells import Cells
from ..intake.pairs import PairList
from ..intake.people import digests
from ..intake.values import comparable, read_numbers
from ..model import ALL_REASONS, DEMOGRAPHICS, Scale
from ..problems import Problem
from ..progress import Progress
from ..store.batches import NOTE, Batch
from ..store.events import Event, Kind
from ..workspace import Workspace
from ..zones import instants

IMPORTED = "imported"


def new_versions(workspace: Workspace, pairs: PairList, record: Array) -> tuple[Table, Table, Array]:
    """The versions not yet stored, their digests, and the version of each side of each pair in turn."""
    state, details = workspace.state, workspace.details
    people, shown = pairs.people, interleave(pairs.left, pairs.right)
    described = [name for name in people.column_names if name not in ("source", "id")]
    kinds = (
        [name for name in described if name in DEMOGRAPHICS],
        [n for n in described if n not in DEMOGRAPHICS],
    )
    demographics, rest = (digests(people, names) for names in kinds)

    # Stored versions come first, so that a repeat of one takes its number.
    stored = len(state.versions)
    records = np.concatenate((state.versions.record, record[shown]))
    content = np.concatenate(
        (details.digests("demographics") + 3 * details.digests("rest"), (demographics + 3 * rest)[shown])
    )
    same_as = np.arange(len(records))
    repeated = np.flatnonzero(np.bincount(records)[records] > 1)
    if len(repeated):
        contents, _ = encoded(pa.array(content[repeated]))
        codes, _ = encoded(pa.array(contents.astype(np.int64) << 32 | records[repeated]))
        same_as[repeated] = repeated[firsts(codes)[codes]]
    is_new = same_as[stored:] == np.arange(stored, len(records))
    number = np.concatenate((np.arange(stored), stored + np.cumsum(is_new) - 1))
    rows = shown[is_new]

    # Rows that were left out may have taken record numbers, which must have no gaps.
    owner, known = record[rows], len(state.records)
    owner[owner >= known] = known + encoded(pa.array(owner[owner >= known]))[0]
    bare = (demographics[rows] == 0) & _no_own_columns(people, kinds[1])[rows]
    masked = numbers(pc.starts_with(people["ssn"], "***"))[rows] if "ssn" in described else bare & False
    hashes = pa.table(
        {
            "record": owner,
            "bare": bare,
            "masked": masked,
            "demographics": demographics[rows],
            "rest": rest[rows],
        }
    )
    kept = [name for name in people.column_names if name == "id" or filled(people[name]).any()]
    versions = pa.table(in_parallel(lambda name: people[name].take(rows), kept), names=kept)
    return versions, hashes, number[same_as[stored:]].astype(np.int32)


def _no_own_columns(people: Table, names: list[str]) -> Array:
    """A facility does not count, since it may be there only to tell ids apart."""
    present = [filled(people[name]) for name in names if name != "facility"]
    return ~np.any(present, axis=0) if present else np.ones(people.num_rows, bool)


def row_table(pairs: PairList, versions: Array, zone: str, undated_now: bool) -> Table:
    cells = pairs.cells
    return pa.table(
        {
            "version_a": versions[0::2],
            "version_b": versions[1::2],
            "day": cells.day.astype(np.int32),
            "origin": cells.origin,
            **_scores(pairs),
            "merged": np.where(cells.merged == clock.NEVER, clock.BACKLOG, cells.merged).astype(np.int32),
            "verdict": cells.verdict,
            "decided": _decision_times(cells, zone, undated_now),
            "reviewer": pc.if_else(filled(cells.reviewer), cells.reviewer, IMPORTED),
            "reason": _known_reasons(cells.reason),
        }
    )


def _known_reasons(reasons: Texts) -> Texts:
    """In our own spelling, so that TEST PATIENT holds a merge back too."""
    ours = {reason.casefold(): reason for reason in ALL_REASONS}
    codes, distinct = encoded(reasons)
    return texts(ours.get(reason.casefold(), reason) for reason in distinct.to_pylist()).take(codes)


def _scores(pairs: PairList) -> dict[str, Array]:
    score, scale = comparable(pairs.cells.score, pairs.scale), np.full(len(pairs.left), pairs.scale, np.int8)
    # Our own export has both columns where a workspace has both kinds of score.
    if pairs.scale == Scale.PROBABILITY and "score" in pairs.others and np.isnan(score).any():
        rank = read_numbers(pairs.others["score"], "The file", "score")[0]
        ranked = np.isnan(score) & np.isfinite(rank)
        score, scale[ranked] = np.where(ranked, rank, score), Scale.RANK
    return {"score": score, "scale": scale}


def _decision_times(cells: Cells, zone: str, undated_now: bool) -> Array:
    at = np.where(cells.verdict > 0, cells.decided, 0)
    undated = at == clock.NO_TIME
    by_row = undated & (cells.day != clock.BACKLOG) & (not undated_now)
    at[undated] = clock.now()
    at[by_row] = instants(cells.day[by_row].astype(np.int64) * clock.DAY, zone)
    return at


def remark_table(pairs: PairList) -> Table:
    columns = pairs.others | {NOTE: pairs.cells.note}
    return pa.table({name: column for name, column in columns.items() if filled(column).any()})


def import_event(workspace: Workspace, batch: Batch, sightings: bool, about: dict[str, Any]) -> Event:
    body = {
        "batch": uuid.uuid4().hex,
        "versions": batch.versions.num_rows,
        "sightings": batch.rows.num_rows if sightings else 0,
        "rows": batch.rows.num_rows,
        "remarks": batch.remarks.num_columns > 0,
        "per_facility": workspace.state.per_facility,
        "complete": None,
    }
    return workspace.event(Kind.IMPORT, body | about)


def publish(
    workspace: Workspace,
    batch: Batch,
    event: Event,
    progress: Progress,
    before: Callable[[], Sequence[Event]] = tuple,
) -> None:
    """Stores the batch, then makes it count. Until that last step, stopping changes nothing."""
    imports = len(workspace.state.imports)

    def draft() -> list[Event]:
        if len(workspace.register.imports) != imports:
            raise Problem("Another import finished while this one ran. Nothing was changed; import it again.")
        return [*before(), event]

    try:
        event.body["digest"] = workspace.store.write_batch(event.body["batch"], batch.pieces(progress))
        progress("Saving", 1)
        workspace.commit(draft, batch)
    except BaseException:
        workspace.discard_unpublished(event.body["batch"])
        raise
