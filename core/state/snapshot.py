"""The state, saved so that opening need not replay the log. It can always be rebuilt."""

import json
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Array, in_parallel
from ..store.store import Store
from .state import State

NAME = "state"
LAYOUT = 1  # raise it when a column changes its meaning; a change of names or types is noticed by itself
PIECE_ROWS = 1 << 18


def _layout(state: State) -> str:
    columns = [f"{n}.{c}:{a.dtype.str}" for n, t in state.tables().items() for c, a in t.arrays().items()]
    return f"{LAYOUT} {state.per_facility} {' '.join(columns)}"


def _slices(state: State) -> list[Array]:
    arrays = [array for table in state.tables().values() for array in table.arrays().values()]
    return [array[at : at + PIECE_ROWS] for array in arrays for at in range(0, len(array), PIECE_ROWS)]


def _planes(array: Array) -> Array:
    """Like bytes side by side compress several times better than whole numbers do."""
    return array.view(np.uint8).reshape(-1, array.itemsize).T


def save(store: Store, state: State, seq: int, head: str) -> None:
    header = {"layout": _layout(state), "seq": seq, "head": head, "words": list(state.words)}
    header["people"] = state.people
    header["rows"] = {name: len(table) for name, table in state.tables().items()}

    def pack(array: Array) -> bytes:
        return pa.Codec("zstd", 1).compress(_planes(array).tobytes(), asbytes=True)

    store.write_cache(NAME, [json.dumps(header).encode(), *in_parallel(pack, _slices(state))])


def load(store: Store, per_facility: bool) -> tuple[State, int, str]:
    """The saved state with the event that it reaches, or an empty one."""
    state = State(per_facility)
    pieces = store.cache(NAME)
    header: dict[str, Any] = json.loads(pieces[0]) if pieces else {}
    if header.get("layout") != _layout(state) or store.hash_at(header["seq"]) != header["head"]:
        return state, 0, ""
    state.people = header["people"]
    state.words = {word: number for number, word in enumerate(header["words"])}
    for name, table in state.tables().items():
        table.grow(header["rows"][name])

    def unpack(job: tuple[Array, bytes]) -> None:
        array, data = job
        planes = np.frombuffer(pa.decompress(data, array.nbytes, "zstd"), np.uint8).reshape(
            array.itemsize, -1
        )
        for target, plane in zip(_planes(array), planes, strict=True):
            target[:] = plane

    in_parallel(unpack, zip(_slices(state), pieces[1:], strict=True))
    return state, header["seq"], header["head"]
