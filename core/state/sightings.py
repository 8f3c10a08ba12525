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


def close_pairs(
    pairs: Pairs, chosen: Array, seen: Sightings, rows: Array, merges: Merges, list_days: list[int]
) -> None:
    """Works out when the chosen pairs closed. `rows` are their live sightings."""
    pair, until = seen.pair[rows], seen.until[rows]

    def latest(days: Array) -> Array:
        return highest(pair, len(pairs), days, BACKLOG)

    merged = latest(seen.merged[rows])
    marked = merges.live & chosen[merges.pair]
    np.maximum.at(merged, merges.pair[marked], merges.day[marked])
    merged = np.where(merged[chosen] == BACKLOG, NEVER, merged[chosen])
    relisted = latest(np.where(seen.origin[rows] == int(Origin.ALGORITHM), until, BACKLOG))[chosen] > merged
    closed = np.where(relisted, NEVER, merged)
    if list_days:
        days = np.array([*sorted(list_days), NEVER], np.int32)
        dropped = days[np.searchsorted(days, latest(until)[chosen], side="right")]
        np.minimum(closed, dropped, out=closed, where=pairs.of(Origin.ALGORITHM)[chosen])
    pairs.merged[chosen], pairs.relisted[chosen], pairs.closed[chosen] = merged, relisted, closed


def choose_versions(records: Records, versions: Versions, seen: Sightings, live: Array) -> None:
    """A record's version is that of its latest sighting, but a bare id never replaces demographics."""
    shown = interleave(seen.version_a, seen.version_b)
    ranks = np.repeat(live, 2), ~versions.bare[shown], np.repeat(seen.until, 2), ~versions.masked[shown]
    records.version[:] = shown[winners(versions.record[shown], len(records), *ranks)]
