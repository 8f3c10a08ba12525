"""Where duplicates arise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import facts
from ..metrics.figure import Figure, ratio
from ..model import UNITS, Origin
from ..period import Period
from ..workspace import Workspace
from . import places


class Source(NamedTuple):
    name: str  # empty where the record does not say
    listed: int
    confirmed: int
    rate: Figure  # confirmed pairs for every 100 registrations


@dataclass(frozen=True)
class Sources:
    by: dict[str, list[Source]]
    within: int
    across: int
    dated: bool  # whether creation dates told which record is the newer


def sources_of(workspace: Workspace, period: Period) -> Sources:
    pairs = workspace.state.pairs
    inside = pairs.within(period)
    listed, confirmed = inside & pairs.of(Origin.ALGORITHM), inside & pairs.confirmed()
    values = {field: places.values_of(workspace, field) for field in UNITS}
    values = {field: coded for field, coded in values.items() if any(coded[1])}
    if not values:
        return Sources({}, 0, 0, False)
    newer, by = places.newer_versions(workspace), {}
    for field, (codes, names) in values.items():
        counts = [
            np.bincount(codes[newer[chosen]], minlength=len(names)).tolist() for chosen in (listed, confirmed)
        ]
        rows = []
        for name, shown, true in zip(names, *counts, strict=True):
            if shown or true:
                total = facts.look_up(workspace.register.facts, period, facts.registrations_key(field, name))
                rows.append(
                    Source(name, shown, true, ratio(true, total, "No registrations.", True, "Not entered."))
                )
        if any(row.name for row in rows):
            by[field] = sorted(rows, key=lambda row: (not row.name, -row.confirmed, -row.listed, row.name))
    overlaps = places.overlaps(workspace)
    within, across = (int(np.count_nonzero(confirmed & overlaps[key])) for key in (False, True))
    return Sources(by, within, across, any(places.values_of(workspace, "created")[1]))
