"""The state's tables. Rows are only ever added, so a row's number is a lasting name for it."""

import numpy as np

from ..arrays import Array
from ..clock import BACKLOG, NEVER, NO_TIME
from ..model import Origin, Verdict
from ..period import Period
from .columns import Columns, column

IN_PROGRAM = -1  # in place of a batch's number


class Versions(Columns):
    record = column(np.int32)
    bare = column(np.bool_)  # an id with nothing else
    masked = column(np.bool_)  # its SSN is as our exports write one


class Records(Columns):
    version = column(np.int32)


class Sightings(Columns):
    pair = column(np.int32)
    batch = column(np.int32)
    version_a = column(np.int32)
    version_b = column(np.int32)
    day = column(np.int32)
    until = column(np.int32)  # a complete list sights its rows again on its own date
    origin = column(np.int8)
    score = column(np.float64, np.nan)
    scale = column(np.int8)
    merged = column(np.int32, BACKLOG)


class Decisions(Columns):
    pair = column(np.int32)
    batch = column(np.int32, IN_PROGRAM)
    place = column(np.int64)  # in the log, or in its batch
    reviewer = column(np.int32)
    verdict = column(np.int8)
    at = column(np.int64)
    adjudicates = column(np.bool_)
    blind = column(np.bool_)  # made without sight of anyone else's verdict
    warned = column(np.bool_)
    noted = column(np.bool_)  # its event has a note
    reason = column(np.int32)
    seconds = column(np.float32, np.nan)
    version_a = column(np.int32)  # what the reviewer saw
    version_b = column(np.int32)
    live = column(np.bool_, True)

    def on(self, pair: int) -> Array:
        return self.rows_with("pair", int(pair))


class Merges(Columns):
    pair = column(np.int32)
    place = column(np.int64)
    day = column(np.int32)
    live = column(np.bool_, True)


class Pairs(Columns):
    a = column(np.int32)
    b = column(np.int32)
    sighting = column(np.int32, -1)  # the earliest, which gives the next four
    day = column(np.int32, NEVER)
    origin = column(np.int8, Origin.WITHDRAWN)
    score = column(np.float64, np.nan)  # a probability, unless the scale is rank
    scale = column(np.int8)
    merged = column(np.int32, NEVER)  # as marked, even if the EMPI has listed the pair since
    relisted = column(np.bool_)
    closed = column(np.int32, NEVER)
    verdict = column(np.int8)
    decision = column(np.int32, -1)  # the latest of those that stand
    settled = column(np.int64, NO_TIME)  # its adjudication, or the first decision that stands
    test_patient = column(np.bool_)
    skipped = column(np.bool_)
    cluster = column(np.int32)  # pairs joined through shared records, whatever their verdicts
    looped = column(np.bool_)  # its cluster has a cycle

    def of(self, *origins: Origin) -> Array:
        return _any_of(self.origin, origins)

    def judged(self, *verdicts: Verdict) -> Array:
        return _any_of(self.verdict, verdicts)

    def within(self, period: Period) -> Array:
        return (self.day >= period.first) & (self.day <= period.last)

    def present(self) -> Array:
        return ~self.of(Origin.WITHDRAWN)

    def pending(self) -> Array:
        return self.judged(Verdict.NONE, Verdict.DISPUTED) & (self.closed == NEVER)

    def confirmed(self) -> Array:
        """True pairs that the EMPI did not join by itself."""
        return self.judged(Verdict.TRUE) & ~self.of(Origin.LINKED, Origin.WITHDRAWN)


def _any_of(codes: Array, wanted: tuple[int, ...]) -> Array:
    # Plain ints, because NumPy would widen the whole column to compare it with an enum.
    found = codes == int(wanted[0])
    for code in wanted[1:]:
        found |= codes == int(code)
    return found


def pair_codes(a: Array, b: Array) -> Array:
    """One number for two records in either order."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)
