"""A list of pairs becomes a batch, and one event publishes it."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from .. import clock
from ..arrays import (
    Array,
    Table,
    Texts,
    encoded,
    filled,
    first_with_value,
    firsts,
    interleave,
    numbers,
    pc,
    renumbered,
    texts,
)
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


def batch_of(workspace: Workspace, pairs: PairList, record: Array) -> Batch:
    """Versions that are stored already, or that the list repeats, are left out."""
    state, details = workspace.state, workspace.details
    people, shown = pairs.people, interleave(pairs.left, pairs.right)
    described = [name for name in people.column_names if name not in ("source", "id")]
    others = [name for name in described if name not in DEMOGRAPHICS]
    demographics = digests(people, [name for name in described if name in DEMOGRAPHICS])
    rest = digests(people, others)

    # Stored versions come first, so that a repeat of one takes its number.
    stored = len(state.versions)
    same_as = _first_alike(
        np.concatenate((state.versions.record, record[shown])),
        np.concatenate(
            (details.digests("demographics") + 3 * details.digests("rest"), (demographics + 3 * rest)[shown])
        ),
    )[stored:]
    is_new = same_as == np.arange(stored, stored + len(shown))
    number = np.concatenate((np.arange(stored), stored + np.cumsum(is_new) - 1), dtype=np.int32)
    new = shown[is_new]

    owner, known = record[new], len(state.records)
    # Rows that were left out may have taken record numbers, which must have no gaps.
    unknown = owner >= known
    owner[unknown] = known + renumbered(owner[unknown])
    bare = (demographics[new] == 0) & _no_own_columns(people, others)[new]
    masked = numbers(pc.starts_with(people["ssn"], "***"))[new] if "ssn" in described else bare & False
    traits = {"record": owner, "bare": bare, "masked": masked}
    return Batch(
        row_table(pairs, number[same_as], workspace.zone, undated_now=False),
        remark_table(pairs),
        people.select([name for name in people.column_names if name == "id" or filled(people[name]).any()]),
        new,
        pa.table(traits | {"demographics": demographics[new], "rest": rest[new]}),
    )


def _first_alike(records: Array, content: Array) -> Array:
    """For each row, the first that has the same record and content."""
    first = first_with_value(records)
    # Most records have one version, which spares hashing them.
    changed = np.flatnonzero(content != content[first])
    contents, _ = encoded(pa.array(content[changed]))
    codes, _ = encoded(pa.array(contents.astype(np.int64) << 32 | records[changed]))
    first[changed] = changed[firsts(codes)[codes]]
    return first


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
        "versions": len(batch.new),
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
