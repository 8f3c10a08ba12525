"""Records joined by pairs."""

import numpy as np

from ..arrays import Array, highest
from .tables import Pairs


def components(a: Array, b: Array, records: int) -> tuple[int, Array]:
    """How many connected groups the records form, and the group of each."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(a)), (a, b)), shape=(records, records))
    return connected_components(links, directed=False) if records else (0, np.empty(0, np.int32))


def leaders(a: Array, b: Array, records: int) -> Array:
    """For each record, the lowest-numbered one in its group. Most pairs stand alone, and need no search."""
    leader = np.arange(records, dtype=np.int32)
    degree = np.bincount(np.concatenate((a, b)), minlength=records).astype(np.int32)
    leader[np.maximum(a, b)] = np.minimum(a, b)
    shared = np.flatnonzero(degree[a] + degree[b] > 2)
    involved = np.zeros(records, bool)
    involved[a[shared]] = involved[b[shared]] = True
    members, place = np.flatnonzero(involved), np.empty(records, np.int32)
    place[members] = np.arange(len(members))
    count, group = components(place[a[shared]], place[b[shared]], len(members))
    leader[members] = -highest(group, count, -members, -records)[group]
    return leader


def surplus(a: Array, b: Array) -> int:
    """The records in these pairs, minus the groups that they form."""
    if len(a) < 3:  # a cycle takes three pairs
        return len(a)
    ends = np.concatenate((a, b))
    # Any one place where a record stands serves as its number; unused numbers cancel out below.
    place = np.empty(ends.max() + 1, np.int32)
    place[ends] = np.arange(len(ends), dtype=np.int32)
    return len(ends) - components(place[a], place[b], len(ends))[0]


def find_clusters(pairs: Pairs, records: int) -> None:
    count, cluster = components(pairs.a, pairs.b, records)
    pairs.cluster[:] = cluster[pairs.a]
    looped = np.bincount(pairs.cluster, minlength=count) >= np.bincount(cluster, minlength=count)
    pairs.looped[:] = looped[pairs.cluster]


class Surplus:
    """The surplus of a set of pairs that changes little between calls.

    In a cluster with no cycle every pair adds one. Of the others, only those whose part of the set
    has changed since the last call are counted again.
    """

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._last = np.zeros(len(pairs), bool), 0  # replaced whole, so that two threads may call

    def of(self, chosen: Array) -> int:
        pairs, (last, counted) = self._pairs, self._last
        looped = chosen & pairs.looped
        changed = pairs.cluster[looped != last]
        if len(changed):
            again = np.isin(pairs.cluster, changed, kind="table")
            now, before = np.flatnonzero(looped & again), np.flatnonzero(last & again)
            if len(now) + len(before) >= np.count_nonzero(looped):
                counted = surplus(pairs.a[looped], pairs.b[looped])
            else:
                counted += surplus(pairs.a[now], pairs.b[now]) - surplus(pairs.a[before], pairs.b[before])
            self._last = looped, counted
        return int(np.count_nonzero(chosen) - np.count_nonzero(looped)) + counted
