"""Every pair's warnings, worked out once so that queues can filter by them."""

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


def _stored(workspace: Workspace) -> tuple[dict[str, Array], Array]:
    """The index, and the pairs for which it is missing or out of date."""
    state = workspace.state
    index = {"a": state.records.version[state.pairs.a], "b": state.records.version[state.pairs.b]}
    index["cautions"] = np.zeros(len(state.pairs), np.uint8)
    stale = np.ones(len(state.pairs), bool)
    pieces = workspace.store.cache(_NAME)
    if len(pieces) > 1 and pieces[0] == _edition(workspace):
        old = pa.concat_tables(map(unpack, pieces[1:]))[: len(stale)]
        index["cautions"][: len(old)] = numbers(old["cautions"])
        stale[: len(old)] = (numbers(old["a"]) != index["a"][: len(old)]) | (
            numbers(old["b"]) != index["b"][: len(old)]
        )
    return index, np.flatnonzero(stale)


def ready_cautions(workspace: Workspace) -> Array | None:
    index, stale = _stored(workspace)
    return None if len(stale) else index["cautions"]


def index_cautions(workspace: Workspace, progress: Progress = silent) -> Array:
    index, stale = _stored(workspace)
    lists = site_lists(workspace.settings)
    for start in range(0, len(stale), _AT_ONCE):
        progress("Checking every pair for warnings", start / len(stale))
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
