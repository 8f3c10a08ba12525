"""How a pair sits among the other pairs that touch its records."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..clock import NEVER
from ..model import Origin, Verdict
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


def _among(records: Array, found: Array) -> Array:
    """np.isin for a sorted `found`, at a tenth of its fixed cost."""
    return found.take(np.searchsorted(found, records), mode="clip") == records


def _reach(start: int, a: Array, b: Array) -> Array:
    found = np.array([start], a.dtype)
    while (near := _among(a, found) | _among(b, found)).any():
        found = np.sort(np.concatenate((found, a[near], b[near])))
        a, b = a[~near], b[~near]
    return found


def surroundings(state: State, pair: int) -> Surroundings:
    pairs = state.pairs
    others = pairs.rows_with("cluster", int(pairs.cluster[pair]))
    if len(others) == 1:
        return Surroundings([], False, None, False)
    others = others[pairs.origin[others] != int(Origin.WITHDRAWN)]
    x, y = int(pairs.a[pair]), int(pairs.b[pair])
    a, b = pairs.a[others], pairs.b[others]
    touching = others[((a == x) | (a == y) | (b == x) | (b == y)) & (others != pair)]
    if not pairs.looped[pair] or not pairs.verdict[touching].any():
        return Surroundings(touching.tolist(), False, None, False)

    verdict = pairs.verdict[others]
    true = (verdict == int(Verdict.TRUE)) & (pairs.origin[others] != int(Origin.LINKED))
    false = np.flatnonzero(verdict == int(Verdict.FALSE))
    person = _reach(x, a[true], b[true])
    joined = y in person
    contradiction = joined and bool((_among(a[false], person) & _among(b[false], person)).any())
    merged = (pairs.merged[others] != NEVER) & ~pairs.relisted[others] & (others != pair)
    apart = None
    if merged.any():
        left, right = _reach(x, a[merged], b[merged]), _reach(y, a[merged], b[merged])
        across = _among(a[false], left) & _among(b[false], right) | _among(a[false], right) & _among(
            b[false], left
        )
        apart = next((other for other in others[false[across]].tolist() if other != pair), None)
    return Surroundings(
        touching.tolist(), contradiction, apart, joined and pairs.verdict[pair] == Verdict.NONE
    )
