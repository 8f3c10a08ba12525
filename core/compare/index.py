"""Pairs' warnings, each worked out once, so that queues can filter by them."""

import json
from time import monotonic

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
_AT_ONCE = 2000  # pairs, between two chances to cancel
_SAVED_EVERY = 250_000
_FIRST_LOOK = 0.06  # seconds


class CautionIndex:
    """Each pair's warnings, with the two versions that they were worked out from."""

    def __init__(self, workspace: Workspace, edition: bytes) -> None:
        self._workspace, self._edition = workspace, edition
        self._a, self._b = np.full((2, len(workspace.state.pairs)), -1, np.int32)
        self.cautions = np.zeros(len(workspace.state.pairs), np.uint8)
        self._unsaved = 0

    def _versions(self, pairs: Array) -> tuple[Array, Array]:
        state = self._workspace.state
        return state.records.version[state.pairs.a[pairs]], state.records.version[state.pairs.b[pairs]]

    def _saved(self, pairs: Array, a: Array, b: Array) -> tuple[Array, Array]:
        """Whether the workspace holds each pair's warnings for these versions, and what they are."""
        pieces = self._workspace.store.cache(_NAME)
        if pieces[:1] != [self._edition]:
            return np.zeros(len(pairs), bool), self.cautions[pairs]
        saved = pa.concat_tables(map(unpack, pieces[1:]))
        then_a, then_b, found = (numbers(column).take(pairs, mode="clip") for column in saved.columns)
        return (then_a == a) & (then_b == b) & (pairs < len(saved)), found

    def unchecked(self, pairs: Array) -> Array:
        """Those of these pairs that no program has yet checked as they now stand."""
        a, b = self._versions(pairs)
        stale = (self._a[pairs] != a) | (self._b[pairs] != b)
        if stale.any():
            known, found = self._saved(pairs, a, b)
            self._keep(pairs[known], a[known], b[known], found[known])
            stale &= ~known
        return pairs[stale]

    def _keep(self, pairs: Array, a: Array, b: Array, found: Array | list[int]) -> None:
        self._a[pairs], self._b[pairs], self.cautions[pairs] = a, b, found

    def _check(self, pairs: Array) -> None:
        (a, b), lists = self._versions(pairs), site_lists(self._workspace.settings)
        table = self._workspace.details.table(interleave(a, b), FIELDS_READ)
        rows = [
            dict(zip(FIELDS_READ, r, strict=True)) for r in zip(*map(numbers, table.columns), strict=True)
        ]
        self._keep(pairs, a, b, [cautions(x, y, lists) for x, y in zip(rows[::2], rows[1::2], strict=True)])
        self._unsaved += len(pairs)

    def save(self) -> None:
        every, self._unsaved = np.arange(len(self.cautions)), 0
        known = np.delete(every, self.unchecked(every))  # which takes in what other programs have saved
        if self._saved(known, *self._versions(known))[0].all():
            return
        table = pa.table({"a": self._a, "b": self._b, "cautions": self.cautions})
        pieces = [pack(table.slice(at, _SAVED_EVERY)) for at in range(0, len(table), _SAVED_EVERY)]
        self._workspace.store.write_cache(_NAME, [self._edition, *pieces])

    def complete(self, pairs: Array, progress: Progress = silent) -> None:
        stale = self.unchecked(pairs)
        for start in range(0, len(stale), _AT_ONCE):
            progress("Checking the pairs for warnings", start / len(stale))
            self._check(stale[start : start + _AT_ONCE])
            if self._unsaved >= _SAVED_EVERY:
                self.save()

    def leading(self, pairs: Array) -> Array:
        """As many of these pairs, from the first on, as are known or can be checked at once."""
        stale, deadline, step = self.unchecked(pairs), monotonic() + _FIRST_LOOK, 25
        while len(stale) and monotonic() < deadline:
            self._check(stale[:step])
            stale, step = stale[step:], min(2 * step, 200)
        return pairs[: int(np.argmax(pairs == stale[0]))] if len(stale) else pairs


def caution_index(workspace: Workspace) -> CautionIndex:
    rules = [RULES, default_lists(), workspace.settings.get("lists"), workspace.state.per_facility]
    edition = xxhash.xxh3_128_digest(json.dumps(rules).encode())
    return workspace.details.remembered(f"{_NAME} {edition.hex()}", lambda: CautionIndex(workspace, edition))
