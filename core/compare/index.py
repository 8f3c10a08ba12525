"""Pairs' warnings, each worked out once, so that queues can filter by them."""

import json

import numpy as np
import pyarrow as pa
import xxhash

from ..arrays import Array, interleave, numbers
from ..progress import Progress, silent
from ..store.blobs import pack, unpack
from ..workspace import Workspace
from .lists import default_lists, site_lists
from .warnings import FIELDS_READ, cautions

RULES = 1  # raise it when a warning's rule changes
_NAME = "warnings"
_AT_ONCE = 20_000


def _edition(workspace: Workspace) -> bytes:
    rules = [RULES, default_lists(), workspace.settings.get("lists"), workspace.state.per_facility]
    return xxhash.xxh3_128_digest(json.dumps(rules).encode())


def _stored(workspace: Workspace, among: Array) -> tuple[dict[str, Array], Array]:
    """Each pair's warnings with the versions that they are of, and which of `among` are out of date."""
    state = workspace.state
    index: dict[str, Array] = {side: np.full(len(state.pairs), -1, np.int32) for side in "ab"}
    index["cautions"] = np.zeros(len(state.pairs), np.uint8)
    pieces = workspace.store.cache(_NAME)
    if len(pieces) > 1 and pieces[0] == _edition(workspace):
        old = pa.concat_tables(map(unpack, pieces[1:]))[: len(state.pairs)]
        for name, column in index.items():
            column[: len(old)] = numbers(old[name])
    a, b = state.records.version[state.pairs.a], state.records.version[state.pairs.b]
    stale = np.flatnonzero(among & ((index["a"] != a) | (index["b"] != b)))
    index["a"][stale], index["b"][stale] = a[stale], b[stale]
    return index, stale


def unchecked(workspace: Workspace, among: Array) -> int:
    return len(_stored(workspace, among)[1])


def index_cautions(workspace: Workspace, among: Array, progress: Progress = silent) -> Array:
    """Each pair's warnings, up to date for those marked in `among`."""
    index, stale = _stored(workspace, among)
    lists = site_lists(workspace.settings)
    for start in range(0, len(stale), _AT_ONCE):
        progress("Checking the pairs for warnings", start / len(stale))
        pairs = stale[start : start + _AT_ONCE]
        table = workspace.details.table(interleave(index["a"][pairs], index["b"][pairs]), FIELDS_READ)
        rows = [
            dict(zip(FIELDS_READ, row, strict=True)) for row in zip(*map(numbers, table.columns), strict=True)
        ]
        index["cautions"][pairs] = [cautions(a, b, lists) for a, b in zip(rows[::2], rows[1::2], strict=True)]
    if len(stale):
        table = pa.table(index)
        pieces = [pack(table.slice(at, 200_000)) for at in range(0, len(table), 200_000)]
        workspace.store.write_cache(_NAME, [_edition(workspace), *pieces])
    return index["cautions"]
