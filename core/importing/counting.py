"""What an import changed, in numbers."""

from dataclasses import replace

import numpy as np

from ..clock import NEVER
from ..model import VERDICTS, Origin
from ..state.state import State
from .request import Outcome


class Before:
    """The pairs as they stood before an import."""

    def __init__(self, state: State) -> None:
        self._present = state.pairs.present()
        self._decided = self._present & state.pairs.judged(*VERDICTS)
        self._open = self._present & (state.pairs.closed == NEVER)

    def counted(self, outcome: Outcome, after: State) -> Outcome:
        pairs, decisions = after.pairs, after.decisions
        old, number = len(self._present), len(after.imports) - 1
        mine = np.flatnonzero(decisions.batch == number)
        brought, said, stands = np.zeros((3, len(pairs)), bool)
        said[decisions.pair[mine]] = True
        stands[decisions.pair[mine[pairs.verdict[decisions.pair[mine]] == decisions.verdict[mine]]]] = True
        brought[after.sightings.pair[after.sightings.batch == number]] = True
        brought |= said
        counts = {
            "pairs": brought,
            "known": brought[:old] & self._present,
            "already_decided": brought[:old] & self._decided,
            "overruled": said & ~stands,
            "linked": brought & pairs.of(Origin.LINKED),
            "closed": self._open & ~brought[:old] & (pairs.closed[:old] != NEVER),
        }
        found = {name: int(np.count_nonzero(chosen)) for name, chosen in counts.items()}
        return replace(outcome, new=found["pairs"] - found["known"], verdicts=len(mine), **found)
