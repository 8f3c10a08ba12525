"""Why duplicates arise, and why other pairs were not confirmed."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import interleave
from ..compare.differences import levels_of
from ..compare.levels import Level
from ..compare.lists import site_lists
from ..model import DEMOGRAPHICS, REASONS, Origin, Verdict
from ..period import Period
from ..review import follow_ups
from ..workspace import Workspace

MOST_EXAMINED = 2000
KINDS = {
    Level.MISSING: "Missing",
    Level.PLACEHOLDER: "Placeholder",
    **dict.fromkeys((Level.TYPO, Level.TRANSPOSED, Level.SOUNDS_ALIKE), "Typo"),
    **dict.fromkeys((Level.NICKNAME, Level.INITIAL, Level.PART), "Nickname or part"),
    **dict.fromkeys((Level.NAMES_SWAPPED, Level.DAY_MONTH_SWAPPED), "Swapped"),
    Level.DIFFERENT: "Different",
}


class FieldCause(NamedTuple):
    field: str
    pairs: dict[str, tuple[int, ...]]  # by kind of difference

    @property
    def total(self) -> int:
        return sum(map(len, self.pairs.values()))


@dataclass(frozen=True)
class Causes:
    confirmed: int
    examined: int
    fields: list[FieldCause]
    reasons: dict[Verdict, list[tuple[str | None, int]]]  # None stands for any reason of the file's own
    overlays: int
    open_overlays: int


def causes_of(workspace: Workspace, period: Period) -> Causes:
    state = workspace.state
    pairs = state.pairs
    inside = pairs.within(period)
    confirmed = examined = np.flatnonzero(inside & pairs.confirmed())
    if len(confirmed) > MOST_EXAMINED:
        examined = np.sort(np.random.default_rng(0).choice(confirmed, MOST_EXAMINED, replace=False))
    versions = interleave(*(state.records.version[side[examined]] for side in (pairs.a, pairs.b)))
    rows = workspace.details.table(versions, list(DEMOGRAPHICS)).to_pylist()
    found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    lists = site_lists(workspace.settings)
    for pair, a, b in zip(examined.tolist(), rows[::2], rows[1::2], strict=True):
        for field, level in levels_of(a, b, lists).items():
            if level in KINDS:
                found[field][KINDS[level]].append(pair)
    fields = [
        FieldCause(field, {kind: tuple(p) for kind, p in kinds.items()}) for field, kinds in found.items()
    ]

    reasons = {}
    for verdict in (Verdict.FALSE, Verdict.INDETERMINATE):
        decided = pairs.decision[inside & pairs.judged(verdict) & ~pairs.of(Origin.LINKED)]
        counts = np.bincount(state.decisions.reason[decided], minlength=len(state.words))
        # Only our own list is named. A file's reasons are free text, which could name a patient.
        named: list[tuple[str | None, int]] = [
            (r, int(counts[state.words[r]])) for r in REASONS[verdict] if r in state.words
        ]
        named.sort(key=lambda entry: -entry[1])
        named += [
            (None, len(decided) - int(counts[0]) - sum(count for _, count in named)),
            ("", int(counts[0])),
        ]
        reasons[verdict] = [(reason, count) for reason, count in named if count]
    flags = follow_ups.overlays(workspace)
    return Causes(
        len(confirmed),
        len(examined),
        sorted(fields, key=lambda cause: (-cause.total, cause.field)),
        reasons,
        sum(period.first <= flag.opened <= period.last for flag in flags),
        sum(flag.closed is None for flag in flags),
    )
