"""What the sightings say of each pair and record."""

import numpy as np

from ..arrays import Array, highest, interleave, winners
from ..clock import BACKLOG, NEVER
from ..model import Origin
from .tables import Merges, Pairs, Records, Sightings, Versions


def date_pairs(pairs: Pairs, seen: Sightings, live: Array) -> None:
    """A pair takes its date, origin and score from its earliest sighting."""
    score = np.nan_to_num(seen.score, nan=-np.inf)
    first = winners(seen.pair, len(pairs), live, -seen.day, -seen.origin, score, -seen.scale)
    gone = ~live[first]
    pairs.sighting[:] = first
    pairs.day[:] = np.where(gone, NEVER, seen.day[first])
    pairs.origin[:] = np.where(gone, int(Origin.WITHDRAWN), seen.origin[first])
    pairs.score[:] = seen.score[first]
    pairs.scale[:] = seen.scale[first]


def close_pairs(pairs: Pairs, seen: Sightings, live: Array, merges: Merges, list_days: list[int]) -> None:
    def latest(days: Array, counted: Array) -> Array:
        return highest(seen.pair, len(pairs), np.where(counted, days, BACKLOG), BACKLOG)

    merged = latest(seen.merged, live)
    np.maximum.at(merged, merges.pair[merges.live], merges.day[merges.live])
    merged[merged == BACKLOG] = NEVER
    pairs.merged[:] = merged
    pairs.relisted[:] = latest(seen.until, live & (seen.origin == int(Origin.ALGORITHM))) > merged
    pairs.closed[:] = np.where(pairs.relisted, NEVER, merged)
    if list_days:
        days = np.array([*sorted(list_days), NEVER], np.int32)
        dropped = days[np.searchsorted(days, latest(seen.until, live), side="right")]
        np.minimum(pairs.closed, dropped, out=pairs.closed, where=pairs.of(Origin.ALGORITHM))


def choose_versions(records: Records, versions: Versions, seen: Sightings, live: Array) -> None:
    """A record's version is that of its latest sighting, but a bare id never replaces demographics."""
    shown = interleave(seen.version_a, seen.version_b)
    ranks = np.repeat(live, 2), ~versions.bare[shown], np.repeat(seen.until, 2), ~versions.masked[shown]
    records.version[:] = shown[winners(versions.record[shown], len(records), *ranks)]
