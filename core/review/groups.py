"""How a pair sits among the other pairs that touch its records."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, ascending_set
from ..clock import NEVER
from ..model import Origin, Verdict
from ..state.graph import Links
from ..state.state import State

SPRAWLING = 100  # pairs in one cluster


class Surroundings(NamedTuple):
    touching: list[int]
    contradiction: bool
    judged_apart: int | None  # a false pair that separates these two by way of a merge
    implied_true: bool


def contradicted(state: State) -> Array:
    """False pairs whose records true pairs join all the same, and those true pairs."""
    pairs = state.pairs
    person = state.patients()
    false = np.flatnonzero(pairs.judged(Verdict.FALSE) & pairs.present() & pairs.looped)
    broken = false[person[pairs.a[false]] == person[pairs.b[false]]]
    torn = np.zeros(len(person), bool)
    torn[person[pairs.a[broken]]] = True
    found = pairs.confirmed() & torn[person[pairs.a]]
    found[broken] = True
    return found


def prepare_surroundings(state: State) -> None:
    """For the clusters whose links take long enough to notice."""
    for cluster in np.flatnonzero(np.bincount(state.pairs.cluster) > 50_000).tolist():
        state.links(cluster)


def _reach(state: State, links: Links, start: Array, joins: Callable[[Array], Array]) -> tuple[Array, Array]:
    """A mask of the records that chosen pairs join to `start`, and the false pairs that touch them."""
    pairs, found, edge, false = state.pairs, np.zeros(len(state.records), bool), start, []
    while len(edge):
        found[edge] = True
        near = links.touching(edge)
        false.append(near[pairs.verdict[near] == int(Verdict.FALSE)])
        near = near[joins(near)]
        ends = np.concatenate((pairs.a[near], pairs.b[near]))
        edge = ascending_set(ends[~found[ends]])
    return found, np.concatenate(false)


def surroundings(state: State, pair: int) -> Surroundings:
    """Takes time by the size of the pair's own group, however large its cluster."""
    pairs, links = state.pairs, state.links(int(state.pairs.cluster[pair]))
    x, y = pairs.a[pair : pair + 1], pairs.b[pair : pair + 1]
    touching = links.touching(np.concatenate((x, y)))
    touching = np.sort(touching[touching != pair])
    if not pairs.looped[pair] or not pairs.verdict[touching].any():
        return Surroundings(touching.tolist(), False, None, False)

    def true(rows: Array) -> Array:
        return (pairs.verdict[rows] == int(Verdict.TRUE)) & (pairs.origin[rows] != int(Origin.LINKED))

    def merged(rows: Array) -> Array:
        return (pairs.merged[rows] != NEVER) & ~pairs.relisted[rows] & (rows != pair)

    person, false = _reach(state, links, x, true)
    joined = bool(person[y].all())
    contradiction = joined and bool((person[pairs.a[false]] & person[pairs.b[false]]).any())
    apart = None
    if merged(touching).any():
        (left, false), (right, _) = _reach(state, links, x, merged), _reach(state, links, y, merged)
        a, b = pairs.a[false], pairs.b[false]
        across = (left[a] & right[b] | right[a] & left[b]) & (false != pair)
        apart = min(false[across].tolist(), default=None)
    return Surroundings(
        touching.tolist(), contradiction, apart, joined and pairs.verdict[pair] == Verdict.NONE
    )
