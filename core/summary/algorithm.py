"""What a workspace's verdicts say of the EMPI's scores."""

import numpy as np

from ..metrics.thresholds import Curve, curve
from ..model import Scale, Verdict
from ..period import Period
from ..sampling import samples
from ..workspace import Workspace

DEFAULT_RATE = 0.01


def accepted_rate(workspace: Workspace) -> float:
    return workspace.settings.get("false_match_rate", DEFAULT_RATE)


def curve_of(workspace: Workspace, period: Period) -> Curve | None:
    pairs = workspace.state.pairs
    rows = np.flatnonzero(pairs.within(period) & ~np.isnan(pairs.score))
    true, false = pairs.judged(Verdict.TRUE)[rows], pairs.judged(Verdict.FALSE)[rows]
    ranks = pairs.scale[rows] == int(Scale.RANK)
    judged_ranks = ranks[true | false]
    if not len(judged_ranks) or judged_ranks.any() != judged_ranks.all():
        return None
    unjudged, weight = pairs.judged(Verdict.NONE, Verdict.DISPUTED), None
    for sample in samples(workspace, period):
        if sample.total(Verdict.TRUE):
            weight = np.ones(len(pairs)) if weight is None else weight
            unjudged[sample.weigh(weight)] = False
    alike = ranks == judged_ranks[0]
    rows = rows[alike]
    weights = None if weight is None else weight[rows]
    return curve(pairs.score[rows], true[alike], false[alike], unjudged[rows], weights, not judged_ranks[0])
