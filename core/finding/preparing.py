"""An extract made fit for the search: plain values, no placeholders, and blocks of bounded size."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..arrays import Array, Table, encoded, numbers, pc
from ..compare.lists import Lists
from ..compare.spelling import canonical
from ..metrics.blocking import pairs_sharing
from ..model import DEMOGRAPHICS
from ..progress import Progress

LARGEST_BLOCK = 200  # a value shared more widely than this identifies nobody, whether or not it is listed
COMPARISONS_A_RECORD = 12
FEWEST_ALLOWED = 1_000_000


class Block(NamedTuple):
    fields: tuple[str, ...]
    key: Array  # -1 for a record in no block
    comparisons: int


def plain_values(people: Table, lists: Lists, progress: Progress) -> dict[str, pa.Array]:
    """The demographic fields that have values, with nulls for what says nothing."""
    fields = [name for name in DEMOGRAPHICS if name in people.column_names]
    columns = {}
    for done, field in enumerate(fields):
        progress("Preparing the records", done / len(fields))
        codes, distinct = encoded(people[field])
        plain = [
            None if not v or lists.is_placeholder(field, v) else canonical(field, v)
            for v in distinct.to_pylist()
        ]
        columns[field] = pa.array(plain, pa.string()).take(codes)
    if "first_name" in columns and "last_name" in columns:
        codes, names = encoded(pc.binary_join_element_wise(people["first_name"], people["last_name"], "\x1f"))
        nobody = np.array([lists.unidentified(*name.split("\x1f")) for name in names.to_pylist()], bool)[
            codes
        ]
        for field in ("first_name", "last_name"):
            columns[field] = pc.if_else(nobody, pa.scalar(None, pa.string()), columns[field])
    return {field: column for field, column in columns.items() if len(pc.unique(column.drop_null())) > 1}


def _codes(column: pa.Array) -> Array:
    return numbers(column.dictionary_encode().indices.fill_null(-1)).astype(np.int64)


def _block(fields: tuple[str, ...], parts: list[Array]) -> Block:
    key = (
        parts[0]
        if len(parts) == 1
        else np.where((parts[0] < 0) | (parts[1] < 0), -1, parts[0] << 32 | parts[1])
    )
    codes = _codes(pa.array(key, mask=key < 0))
    sizes = np.bincount(codes + 1)[codes + 1]
    codes[(sizes > LARGEST_BLOCK) | (sizes < 2)] = -1
    return Block(fields, codes.astype(np.int32), pairs_sharing(codes[codes >= 0], None))


def choose_blocks(columns: dict[str, pa.Array]) -> list[Block]:
    """Single fields and twos of them, the most selective first, for as long as the budget lasts."""
    codes = {f: _codes(c) for f, c in columns.items() if f not in ("sex", "suffix", "state", "middle_name")}
    budget = max(FEWEST_ALLOWED, COMPARISONS_A_RECORD * len(next(iter(columns.values()))))
    singles = [_block((field,), [part]) for field, part in codes.items()]
    covering = [
        b
        for b in singles
        if b.comparisons <= budget / 6
        and pairs_sharing(codes[b.fields[0]][codes[b.fields[0]] >= 0], None) <= budget
    ]
    rest = [field for field in codes if (field,) not in [block.fields for block in covering]]
    twos = [
        _block(two, [codes[field] for field in two])
        for two in combinations(rest, 2)
        if two != ("city", "zip")
    ]
    if "first_name" in codes and "last_name" in codes:
        names = columns["first_name"], columns["last_name"]
        ordered = [
            _codes(pick(*names, skip_nulls=False)) for pick in (pc.min_element_wise, pc.max_element_wise)
        ]
        twos = [block for block in twos if block.fields != ("last_name", "first_name")]
        twos.append(_block(("last_name", "first_name"), ordered))  # in either order, for swapped names
    chosen = []
    for block in sorted(covering + twos, key=lambda block: block.comparisons):
        if 0 < block.comparisons <= budget:
            chosen.append(block)
            budget -= block.comparisons
    return chosen
