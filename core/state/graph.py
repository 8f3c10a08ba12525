"""Records joined by pairs."""

import numpy as np

from ..arrays import Array, highest, ordered_by
from ..model import Origin
from .tables import Pairs


def components(a: Array, b: Array, records: int) -> tuple[int, Array]:
    """How many connected groups the records form, and the group of each."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(a)), (a, b)), shape=(records, records))
    return connected_components(links, directed=False) if records else (0, np.empty(0, np.int32))


def _groups(a: Array, b: Array) -> tuple[Array, int, Array]:
    """The records in these pairs, how many groups they form, and the group of each."""
    ends = np.concatenate((a, b))
    rows, place = np.arange(len(ends), dtype=np.int32), np.empty(ends.max(initial=0) + 1, np.int32)
    place[ends] = rows
    members = ends[place[ends] == rows]
    place[members] = rows[: len(members)]
    return members, *components(place[a], place[b], len(members))


def surplus(a: Array, b: Array) -> int:
    """The records in these pairs, minus the groups that they form."""
    if len(a) < 3:  # a cycle takes three pairs
        return len(a)
    members, count, _ = _groups(a, b)
    return len(members) - count


def find_clusters(pairs: Pairs, records: int) -> None:
    count, cluster = components(pairs.a, pairs.b, records)
    pairs.cluster[:] = cluster[pairs.a]
    looped = np.bincount(pairs.cluster, minlength=count) >= np.bincount(cluster, minlength=count)
    pairs.looped[:] = looped[pairs.cluster]


class Links:
    """One cluster's pairs, by record. A linker's weak pairs can chain most of a file into one cluster."""

    def __init__(self, pairs: Pairs, cluster: int) -> None:
        rows = np.flatnonzero(pairs.cluster == cluster)
        rows = rows[pairs.origin[rows] != int(Origin.WITHDRAWN)]
        ends = np.concatenate((pairs.a[rows], pairs.b[rows]))
        order = ordered_by(ends, np.arange(len(ends)))
        self._ends, self._rows = ends[order], np.concatenate((rows, rows))[order]

    def touching(self, records: Array) -> Array:
        """A pair of two of these records comes twice."""
        stop = self._ends.searchsorted(records, "right")
        counts = stop - self._ends.searchsorted(records)
        return self._rows[(stop - counts.cumsum()).repeat(counts) + np.arange(counts.sum())]


def _in_changed_clusters(pairs: Pairs, now: Array, before: Array) -> Array:
    changed = np.zeros(int(pairs.cluster.max()) + 1, bool)
    changed[pairs.cluster[now != before]] = True
    return changed[pairs.cluster]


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
        if (looped != last).any():
            again = _in_changed_clusters(pairs, looped, last)
            now, before = np.flatnonzero(looped & again), np.flatnonzero(last & again)
            if len(now) + len(before) >= np.count_nonzero(looped):
                counted = surplus(pairs.a[looped], pairs.b[looped])
            else:
                counted += surplus(pairs.a[now], pairs.b[now]) - surplus(pairs.a[before], pairs.b[before])
            self._last = looped, counted
        return int(np.count_nonzero(chosen) - np.count_nonzero(looped)) + counted


class Leaders:
    """For each record, the lowest-numbered one that a set of pairs joins it to. Likewise kept up to date."""

    def __init__(self, pairs: Pairs, records: int) -> None:
        self._pairs = pairs
        self._last = np.zeros(len(pairs), bool), np.arange(records, dtype=np.int32)

    def of(self, chosen: Array) -> Array:
        pairs, (last, leader) = self._pairs, self._last
        if (chosen != last).any():
            again, leader = _in_changed_clusters(pairs, chosen, last), leader.copy()
            for side in (pairs.a[last & again], pairs.b[last & again]):
                leader[side] = side
            members, count, group = _groups(pairs.a[chosen & again], pairs.b[chosen & again])
            leader[members] = -highest(group, count, -members, -len(leader))[group]
            self._last = chosen, leader
        return leader
