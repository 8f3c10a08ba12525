"""How far reviewers agree, and how each one works."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, pairs_within, winners
from ..metrics.figure import Estimate, Figure, ratio
from ..metrics.intervals import cohen_kappa
from ..state.tables import IN_PROGRAM
from ..workspace import Workspace

FEWEST_TIMED = 10
FEWEST_FOR_KAPPA = 10  # pairs; its interval is a large-sample one


class Agreement(NamedTuple):
    reviewers: tuple[str, ...]  # none for everyone
    percent: Figure
    kappa: Estimate | None
    pairs: tuple[int, ...]


class Reviewer(NamedTuple):
    name: str
    verdicts: tuple[int, ...]  # true, false, indeterminate
    per_hour: float | None


@dataclass(frozen=True)
class Teamwork:
    agreements: list[Agreement]
    reviewers: list[Reviewer]


def pace(seconds: Array) -> float | None:
    """Pairs an hour, from the time that each was on screen."""
    timed = seconds[~np.isnan(seconds)]
    return 3600 / max(float(timed.mean()), 0.01) if len(timed) >= FEWEST_TIMED else None


def teamwork(workspace: Workspace, chosen: Array) -> Teamwork:
    state = workspace.state
    decisions, persons, names = state.decisions, state.persons(), list(state.words)

    def latest(rows: Array) -> Array:
        """Each person's latest on each pair, in order of pair and then of name."""
        by_name = np.argsort(np.argsort(names))[persons[decisions.reviewer[rows]]]
        voices, voice = np.unique(decisions.pair[rows].astype(np.int64) << 32 | by_name, return_inverse=True)
        return rows[winners(voice, len(voices), decisions.at[rows], decisions.verdict[rows])]

    made = np.flatnonzero((decisions.batch == IN_PROGRAM) & decisions.live & ~decisions.adjudicates)
    made = made[chosen[decisions.pair[made]]]
    blind = latest(made[decisions.blind[made]])
    left, right = (
        blind[side] for side in pairs_within(np.unique(decisions.pair[blind], return_counts=True)[1])
    )
    first, second = persons[decisions.reviewer[left]], persons[decisions.reviewer[right]]

    def agreement(reviewers: tuple[str, ...], among: Array) -> Agreement:
        cells = (decisions.verdict[left[among]] - 1) * 3 + decisions.verdict[right[among]] - 1
        table = np.bincount(cells, minlength=9).reshape(3, 3)
        percent = ratio(
            int(np.trace(table)), int(table.sum()), "No pair has had two blind reviews.", percent=True
        )
        return Agreement(
            reviewers,
            percent,
            cohen_kappa(table) if table.sum() >= FEWEST_FOR_KAPPA else None,
            tuple(np.unique(decisions.pair[left[among]]).tolist()),
        )

    twos = sorted(
        set(zip(first.tolist(), second.tolist(), strict=True)), key=lambda two: [names[n] for n in two]
    )
    agreements = [agreement((), np.ones(len(left), bool))] if len(left) else []
    agreements += [agreement((names[x], names[y]), (first == x) & (second == y)) for x, y in twos]
    made = latest(made)
    who = persons[decisions.reviewer[made]]
    reviewers = [
        Reviewer(
            names[person],
            tuple(np.bincount(decisions.verdict[made[who == person]], minlength=4)[1:].tolist()),
            pace(decisions.seconds[made[who == person]]),
        )
        for person in np.unique(who).tolist()
    ]
    return Teamwork(agreements, sorted(reviewers, key=lambda reviewer: reviewer.name))
