"""Small steps on NumPy and Arrow arrays that many modules need."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute
from numpy.typing import NDArray

# Arrow makes its compute functions at run time, out of a type checker's sight.
pc: Any = pyarrow.compute

Array = NDArray[Any]
Texts = Any  # an Arrow array of strings, without nulls
Table = Any  # an Arrow table
T = TypeVar("T")
R = TypeVar("R")


def whole(column: Any) -> Any:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def numbers(column: Any) -> Array:
    return whole(column).to_numpy(zero_copy_only=False)


def texts(values: Iterable[str]) -> Texts:
    return pa.array(list(values), pa.string())


def blanks(count: int) -> Texts:
    return pa.repeat("", count)


def filled(column: Texts) -> Array:
    return numbers(pc.binary_length(column)) > 0


def matches(column: Texts, pattern: str) -> Array:
    return numbers(pc.match_substring_regex(column, pattern, ignore_case=True))


def encoded(column: Any) -> tuple[Array, Any]:
    """Each value's number, in order of first appearance, and the distinct values."""
    coded = whole(column).dictionary_encode()
    return numbers(coded.indices), coded.dictionary


def by_value(column: Texts, convert: Callable[[str], Any], dtype: Any) -> Array:
    """Calls `convert` once for each distinct text."""
    codes, distinct = encoded(column)
    return np.array([convert(text) for text in distinct.to_pylist()], dtype)[codes]


def positions(wanted: Any, among: Any) -> Array:
    """Where each wanted value first stands in `among`, or -1."""
    if not len(among):
        return np.full(len(wanted), -1, np.int32)
    if len(wanted) * 8 > len(among):
        return numbers(pc.index_in(wanted, value_set=whole(among)).fill_null(-1)).copy()
    # Hashing a few wanted values is far cheaper than hashing millions of known ones.
    present = np.flatnonzero(numbers(pc.is_in(among, value_set=whole(wanted))))
    found = pc.index_in(wanted, value_set=whole(among.take(present))).fill_null(-1)
    return np.append(present, -1)[numbers(found)]


def places_of(wanted: Array, among: Array) -> Array:
    """As `positions`, for distinct numbers. Sorting both is quicker than Arrow's hashing."""
    found = np.full(len(wanted), -1)
    if len(among):
        order, rows = np.argsort(among), np.argsort(wanted)
        found[rows] = order.take(np.searchsorted(among[order], wanted[rows]), mode="clip")
        found[among[found] != wanted] = -1
    return found


def ascending_set(codes: Array) -> Array:
    """In ascending order, in a fraction of the time that np.unique takes."""
    codes = np.sort(codes)
    return codes[np.append(True, codes[1:] != codes[:-1])] if len(codes) else codes


def gathered(table: Table, rows: Array) -> Table:
    """`table.take`, without first copying every column into one piece."""
    wanted = np.zeros(table.num_rows, bool)
    wanted[rows] = True
    return table.filter(wanted).take(np.searchsorted(np.flatnonzero(wanted), rows))


def winners(group: Array, groups: int, *ranks: Array) -> Array:
    """For each group, the row that is highest by the ranks in turn (the last of equals), or -1."""
    best = np.full(groups, -1, np.int64)
    best[group] = np.arange(len(group))
    rows = np.flatnonzero(np.bincount(group, minlength=groups)[group] > 1)
    for rank in ranks:
        if not len(rows) or rank.min() == rank.max():
            continue
        values, among = rank[rows], group[rows]
        rows = rows[values == highest(among, groups, values, values.min())[among]]
    best[group[rows]] = rows
    return best


def highest(group: Array, groups: int, values: Array, default: Any) -> Array:
    top = np.full(groups, default, values.dtype)
    np.maximum.at(top, group, values)
    return top


def firsts(codes: Array) -> Array:
    """The row of each code's first appearance, for codes numbered in that order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def first_with_value(values: Array) -> Array:
    """For each row, the first that has its value. The values are small whole numbers."""
    rows = np.arange(len(values), dtype=np.int32)
    first = np.full(int(values.max(initial=0)) + 1, len(values), np.int32)
    np.minimum.at(first, values, rows)
    return first[values]


def renumbered(values: Array) -> Array:
    """Small whole numbers, numbered from 0 in order of first appearance."""
    first = first_with_value(values)
    return (np.cumsum(first == np.arange(len(values)), dtype=np.int32) - 1)[first]


def ordered_by(key: Array, rows: Array) -> Array:
    """The rows in order of their key, and then of themselves. Both fit in 32 bits."""
    packed = key.astype(np.int64) << 32 | rows
    packed.sort()
    return packed & 0xFFFFFFFF


def interleave(left: Array, right: Array) -> Array:
    return np.column_stack((left, right)).ravel()


def pairs_within(sizes: Array) -> tuple[Array, Array]:
    """Every two rows of each run, for consecutive runs of these sizes."""
    later = np.repeat(np.cumsum(sizes), sizes) - np.arange(sizes.sum()) - 1
    left = np.repeat(np.arange(len(later)), later)
    return left, left + 1 + np.arange(len(left)) - np.repeat(np.cumsum(later) - later, later)


def scrambled(pairs: Array) -> Array:
    """A fixed pseudo-random number from 0 to 1 for each pair (SplitMix64's finaliser)."""
    mixed = (pairs.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
    return (mixed ^ mixed >> 31) / 2.0**64


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """For Arrow work, which releases the interpreter's lock."""
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:
        return list(pool.map(work, items))
