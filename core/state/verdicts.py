"""What the decisions say of each pair."""

import numpy as np

from ..arrays import Array, highest, winners
from ..clock import NO_TIME
from ..model import Verdict
from .tables import Decisions, Pairs


def standing(decisions: Decisions, rows: Array, persons: Array) -> Array:
    """Of these rows, each pair's latest adjudication or else each reviewer's latest decision."""
    rows = rows[decisions.live[rows]]
    adjudicates = decisions.adjudicates[rows]
    speaker = np.where(adjudicates, 0, persons[decisions.reviewer[rows]] + 1)
    voices = decisions.pair[rows].astype(np.int64) << 32 | speaker
    distinct, voice = np.unique(voices, return_inverse=True)
    rows = rows[winners(voice, len(distinct), decisions.at[rows], decisions.verdict[rows])]
    final = decisions.adjudicates[rows]
    if not final.any():
        return rows
    return rows[final | ~np.isin(decisions.pair[rows], decisions.pair[rows[final]])]


def settle(pairs: Pairs, decisions: Decisions, touched: Array, persons: Array, test_reason: int) -> None:
    """Works out the verdicts of the touched pairs, which are sorted and distinct."""
    count = len(touched)
    if count == 1:
        rows = standing(decisions, decisions.on(touched[0]), persons)
    else:
        rows = standing(decisions, np.flatnonzero(np.isin(decisions.pair, touched, kind="table")), persons)
    pair = np.searchsorted(touched, decisions.pair[rows])
    verdict, at = decisions.verdict[rows], decisions.at[rows]
    top = highest(pair, count, verdict, 0)
    top[pair[verdict != top[pair]]] = Verdict.DISPUTED
    pairs.verdict[touched] = top
    pairs.settled[touched] = np.where(top > 0, -highest(pair, count, -at, NO_TIME), NO_TIME)
    pairs.decision[touched] = np.append(rows, -1)[winners(pair, count, at)]
    pairs.test_patient[touched] = highest(pair, count, decisions.reason[rows] == test_reason, False)
