"""Which records stand in which blocks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, ascending_set, ordered_by, pairs_within
from ..problems import Problem
from .inputs import Columns, numbered, record_keys

MOST_LOST = 1000


@dataclass
class Blocks:
    """Records and blocks by number, with each membership once and in order of record."""

    record: Array
    block: Array
    records: int
    side: Array | None  # of each record, for linkage
    record_name: Callable[[int], str]
    block_name: Callable[[int], str]
    extra: list[Array]  # the numbers of the other keys that were asked for


def keys_of(table: Columns, sourced: bool) -> tuple[list[Any], list[Any]]:
    """The table's record keys, in one part or in an x and a y part, with their sources where those count."""
    if "id" in table and "x" not in table:
        source = table.required("source") if sourced else None
        return [record_keys(source, table.required("id"))], [source]
    return [table.required(name) for name in ("x", "y") if name in table], []


def read_blocks(
    file: Columns, link: bool, sourced: bool, extra: Sequence[Any], extra_sources: Sequence[Any]
) -> Blocks:
    label = file.first_of("block", "group")
    if label is None or not ("id" in file or "x" in file):
        raise Problem(f"{file.name} needs the columns x, y and block, or id and block.")
    keys, sources = keys_of(file, sourced)
    parts, count, name = numbered(*keys, *extra)
    side, record_name = None, name
    if link and sources:
        side = np.zeros(count, np.int64)
        for part, codes in zip(parts, numbered(*sources, *extra_sources)[0], strict=False):
            side[part] = codes
    elif link:
        # x and y number their records separately.
        parts = [2 * part + place % 2 for place, part in enumerate(parts)]
        count, side = 2 * count, np.tile(np.array([0, 1], np.int8), count)
        record_name = lambda number: f"{'xy'[number & 1]} {name(number >> 1)}"  # noqa: E731
    (block,), _, block_name = numbered(file[label])
    record, block, placed = (
        np.concatenate(parts[: len(keys)]),
        np.tile(block, len(keys)),
        np.tile(file.given(label), len(keys)),
    )
    seen = np.unique(record[~placed])
    record, block = (record, block) if placed.all() else (record[placed], block[placed])
    home = np.full(count, -1, np.int32)
    home[record] = block
    if (home[record] == block).all():
        record = np.flatnonzero(home >= 0)
        block = home[record].astype(np.int64)
    else:
        memberships = ascending_set(record << 32 | block)
        record, block = memberships >> 32, memberships & 0xFFFFFFFF
    return Blocks(record, block, count, side, record_name, block_name, [*parts[len(keys) :], seen])


def together(blocks: Blocks, a: Array, b: Array) -> Array:
    """Whether each two records share a block."""
    start = np.searchsorted(blocks.record, a)
    count = np.searchsorted(blocks.record, a, "right") - start
    pair = np.repeat(np.arange(len(a)), count)
    wanted = blocks.block[start[pair] + np.arange(len(pair)) - (np.cumsum(count) - count)[pair]]
    there = np.searchsorted(blocks.record, b[pair])
    shared, width = np.zeros(len(pair), bool), np.searchsorted(blocks.record, b[pair], "right") - there
    for step in range(int(width.max(initial=0))):
        shared |= (step < width) & (blocks.block.take(there + step, mode="clip") == wanted)
    return np.bincount(pair[shared], minlength=len(a)) > 0


def lost_pairs(blocks: Blocks, entity: Array, members: Array) -> list[tuple[str, str]]:
    """Up to MOST_LOST true pairs that share no block."""
    home = np.full(blocks.records, -1, np.int32)
    home[blocks.record] = blocks.block
    own, homes = entity[members], home[members]
    one = np.empty(int(own.max()) + 1, np.int32)
    one[own] = homes
    split = own[(one[own] != homes) | (homes < 0)]
    wanted = np.zeros(len(one), bool)
    wanted[split] = True
    members = members[wanted[own]]
    members = ordered_by(entity[members], members)
    lost: list[tuple[str, str]] = []
    for start in range(0, len(members), 2000):
        # Each slice runs on to the end of its last entity, within reason.
        some = members[start : start + 2500]
        left, right = pairs_within(np.unique(entity[some], return_counts=True)[1])
        a, b = some[left[left < 2000]], some[right[left < 2000]]
        apart = ~together(blocks, a, b) & (True if blocks.side is None else blocks.side[a] != blocks.side[b])
        lost += [
            (blocks.record_name(x), blocks.record_name(y))
            for x, y in zip(a[apart][:MOST_LOST].tolist(), b[apart].tolist(), strict=False)
        ]
        if len(lost) >= MOST_LOST:
            break
    return lost[:MOST_LOST]
