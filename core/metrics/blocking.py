"""Counting pairs from group sizes, without listing them."""

from typing import Any

import numpy as np

from ..arrays import Array, ascending_set, pairs_within
from ..problems import Problem

MOST_WORK = 200_000_000


def exact_sum(left: Array, right: Array) -> int:
    if float(left.sum()) * float(right.max(initial=0)) < 2**62:
        return int(np.einsum("i,i", left, right, dtype=np.int64))
    return sum(a * b for a, b in zip(left.tolist(), right.tolist(), strict=True))


def pairs_sharing(group: Array, side: Array | None) -> int:
    """Pairs of rows with one group code. With `side`, only pairs from different sides."""
    if not len(group):
        return 0
    if (top := int(group.max())) < 4 * len(group):
        if side is not None and side.max() < 2:
            sizes = np.bincount(2 * group.astype(np.int64, copy=False) + side, minlength=2 * top + 2)
            return exact_sum(sizes[0::2], sizes[1::2])
        sizes = np.bincount(group)
    else:
        ordered = np.sort(group)
        sizes = np.diff(np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1], [True]))))
    within = (exact_sum(sizes, sizes) - len(group)) // 2
    return (
        within
        if side is None
        else within - pairs_sharing(group.astype(np.int64) * (int(side.max()) + 1) + side, None)
    )


def all_pairs(records: int, side: Array | None) -> int:
    """With `side`, only those across sides."""
    within = 0 if side is None else sum(size * (size - 1) for size in np.bincount(side).tolist())
    return (records * (records - 1) - within) // 2


def candidates(record: Array, block: Array, entity: Array, side: Array | None) -> tuple[int, int]:
    """The distinct pairs that share a block, and how many of them share an entity.

    Each (record, block) appears once, in order of record. `entity` and `side` are indexed by record.
    """

    def count(members: Array, group: Array) -> Array:
        def pairs(codes: Array, among: Any = slice(None)) -> int:
            return pairs_sharing(codes, None if sides is None else sides[among])

        sides, own = None if side is None else side[members], entity[members]
        # Most of an entity shares one group, and can be counted without sorting.
        usual = np.empty(int(own.max(initial=0)) + 1, np.int64)
        usual[own] = group
        at_home = usual[own] == group
        away = np.flatnonzero(~at_home)
        true = pairs(own[at_home], at_home) + pairs(group[away] * len(usual) + own[away], away)
        return np.array([pairs(group), true], object)

    totals = count(record, block)
    if not (record[1:] == record[:-1]).any():
        return totals[0], totals[1]
    blocks_each = np.bincount(record)
    by_subsets, by_listing = float(np.exp2(blocks_each.clip(max=60)).sum()), pairs_sharing(block, None)
    if min(by_subsets, by_listing) > MOST_WORK:
        raise Problem("The records stand in too many large blocks to count. Evaluate fewer passes at a time.")
    if by_listing < by_subsets:
        return _listed(record, block, entity, side)

    # Inclusion and exclusion: take away pairs that share two blocks, add back those that share three...
    ends = np.cumsum(blocks_each)
    row, group, sign = np.arange(len(record)), block, 1
    while len(row):
        later = ends[record[row]] - row - 1
        row = np.repeat(row + 1, later) + np.arange(later.sum()) - np.repeat(np.cumsum(later) - later, later)
        extended = np.repeat(group, later) * (int(block.max()) + 1) + block[row]
        _, group, sizes = np.unique(extended, return_inverse=True, return_counts=True)
        row, group, sign = row[sizes[group] > 1], group[sizes[group] > 1], -sign
        totals += sign * count(record[row], group)
    return totals[0], totals[1]


def _listed(record: Array, block: Array, entity: Array, side: Array | None) -> tuple[int, int]:
    members = record[np.argsort(block, kind="stable")]
    left, right = pairs_within(np.bincount(block))
    codes = ascending_set(members[left] << 32 | members[right])
    a, b = codes >> 32, codes & 0xFFFFFFFF
    counted = np.ones(len(codes), bool) if side is None else side[a] != side[b]
    return int(counted.sum()), int((counted & (entity[a] == entity[b])).sum())
