"""A random sample of a period's unreviewed pairs, drawn a little at a time."""

import secrets
import uuid
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from .arrays import Array, numbers
from .metrics import estimates
from .metrics.figure import Estimate
from .model import Origin, Verdict
from .period import Period
from .problems import Problem
from .state.tables import Pairs
from .store.blobs import pack
from .store.events import Event, Kind
from .workspace import Workspace

DEFAULT_MARGIN = 2.0  # points
_PIECE_ROWS = 100_000


@dataclass
class Sample:
    """The frame lists the pairs that were unreviewed at the start, stratum by stratum, in random order.

    A stratum's sample is the first so many of its list, so an auditor needs only frame and draws.
    """

    workspace: Workspace
    event: Event

    @property
    def period(self) -> Period:
        return Period.parse(self.event.body["period"])

    @property
    def origin(self) -> Origin:
        return Origin.named(self.event.body["origin"])

    @property
    def _draws(self) -> list[Event]:
        return [e for e in self.workspace.register.events[Kind.DRAW] if e.body["sample"] == self.event.id]

    @property
    def margin(self) -> float:
        return [self.event, *self._draws][-1].body["margin"]

    @cached_property
    def frame(self) -> Array:
        def read() -> Array:
            table = self.workspace.batches.table(self.event.body["batch"], "frame") or pa.table({})
            if self.event.body["per_facility"] == self.workspace.state.per_facility:
                return numbers(table["pair"])
            return self.workspace.state.pairs_of_versions(np.column_stack([numbers(table[s]) for s in "ab"]))

        return self.workspace.details.remembered(f"frame {self.event.id}", read)

    @cached_property
    def _lists(self) -> list[Array]:
        """The frame, stratum by stratum."""
        return np.split(self.frame, np.cumsum(self.event.body["sizes"])[:-1])

    @cached_property
    def _stratum(self) -> Array:
        """For each pair, or -1 outside the frame."""

        def label() -> Array:
            stratum = np.full(len(self.workspace.state.pairs), -1, np.int8)
            for number, listed in enumerate(self._lists):
                stratum[listed] = number
            return stratum

        return self.workspace.details.remembered(f"strata {self.event.id}", label)

    def _by_stratum(self, pairs: Array) -> Array:
        return np.bincount(self._stratum[pairs], minlength=len(self._lists))

    @cached_property
    def _reach(self) -> list[int]:
        """How far down each stratum's list the draws have gone."""
        return self._draws[-1].body["reach"] if self._draws else [0] * len(self._lists)

    @cached_property
    def drawn(self) -> Array:
        return np.concatenate([listed[:most] for listed, most in zip(self._lists, self._reach, strict=True)])

    def _in_scope(self, pairs: Pairs) -> Array:
        return pairs.within(self.period) & pairs.of(self.origin)

    @cached_property
    def _belongs(self) -> Array:
        return self._in_scope(self.workspace.state.pairs)

    @cached_property
    def _open(self) -> Array:
        return self.workspace.state.pairs.pending() & self._belongs

    @cached_property
    def covered(self) -> Array:
        """The period's pairs that the sample speaks for: the frame, and those known at the start."""
        known = ~self._open
        known[self.event.body["pairs"] :] = False
        return (known | (self._stratum >= 0)) & self._belongs

    @property
    def uncovered(self) -> int:
        return int(np.count_nonzero(self._belongs & ~self.covered))

    @cached_property
    def _gone(self) -> Array:
        """The frame's pairs that have been settled since, or have left the period."""
        return np.flatnonzero((self._stratum >= 0) & ~self._open)

    @cached_property
    def reviewed(self) -> Array:
        return self.drawn[~self._open[self.drawn] & self._belongs[self.drawn]]

    @property
    def awaiting(self) -> Array:
        drawn = self.workspace.state.pairs.taken(self.drawn)
        return self.drawn[drawn.pending() & self._in_scope(drawn)]

    def _strata(self, verdict: Verdict) -> tuple[Array, Array, Array]:
        """By stratum: the reviewed with this verdict, all the reviewed, and the unreviewed."""
        hits = self.reviewed[self.workspace.state.pairs.verdict[self.reviewed] == int(verdict)]
        rest = self.event.body["sizes"] - self._by_stratum(self._gone)
        return self._by_stratum(hits), self._by_stratum(self.reviewed), rest

    def total(self, verdict: Verdict) -> Estimate | None:
        """How many covered pairs have this verdict or would get it. None until each stratum is seen."""
        hits, drawn, rest = self._strata(verdict)
        if ((drawn < np.minimum(estimates.PILOT // 2, drawn + rest)) & (rest > 0)).any():
            return None
        judged = self.workspace.state.pairs.judged(verdict)
        known = int(np.count_nonzero(judged & self.covered))
        value, low, high = estimates.estimate_rest(hits, drawn, rest)
        outside = self._gone[self._belongs[self._gone] & ~np.isin(self._gone, self.drawn, kind="table")]
        if len(outside):
            # Work since the draw may have picked the easy pairs, and left a rest unlike the sample.
            # The interval therefore also covers what the sample alone says of them all.
            alone = estimates.estimate_rest(hits, drawn, rest + self._by_stratum(outside))
            found = int(np.count_nonzero(judged[outside]))
            low, high = (
                max(0, min(low, alone.low - found)),
                min(float(rest.sum()), max(high, alone.high - found)),
            )
        return Estimate(known + value, known + low, known + high)

    def weigh(self, weight: Array) -> Array:
        """Gives each reviewed sample pair the weight of those it stands for, and returns those pairs."""
        _, drawn, rest = self._strata(Verdict.TRUE)
        weight[self.reviewed] = (1 + rest / np.maximum(drawn, 1))[self._stratum[self.reviewed]]
        return np.flatnonzero((self._stratum >= 0) & self._open)

    def wanted(self, margin: float) -> Array:
        """How many more pairs each stratum needs reviewed."""
        return estimates.next_draws(
            *self._strata(Verdict.TRUE), int(np.count_nonzero(self.covered)), margin / 100
        )

    def draw(self, margin: float) -> None:
        """Draws on, unless drawn pairs still await a verdict: a skipped pair is never replaced."""
        reach = np.array(self._reach)
        more = np.zeros_like(reach) if len(self.awaiting) else self.wanted(margin)
        for stratum in np.flatnonzero(more).tolist():
            ahead = self._lists[stratum][reach[stratum] :][: more[stratum] + len(self._gone)]
            reach[stratum] += np.flatnonzero(self._open[ahead])[more[stratum] - 1] + 1
        if more.any() or margin != self.margin:
            self.workspace.record(
                Kind.DRAW, {"sample": self.event.id, "reach": reach.tolist(), "margin": margin}
            )


def samples(workspace: Workspace, period: Period | None = None) -> list[Sample]:
    """The latest sample for each period and origin."""
    events = [
        e for e in workspace.register.events[Kind.SAMPLE] if e.body["pairs"] <= len(workspace.state.pairs)
    ]
    latest = {(event.body["period"], event.body["origin"]): event for event in events}
    return [Sample(workspace, e) for (text, _), e in latest.items() if period is None or text == period.text]


def awaiting_review(workspace: Workspace) -> Array:
    waiting = np.zeros(len(workspace.state.pairs), bool)
    for sample in samples(workspace):
        waiting[sample.awaiting] = True
    return waiting


def draw_sample(
    workspace: Workspace,
    period: Period,
    origin: Origin = Origin.ALGORITHM,
    margin: float | None = None,
    seed: int | None = None,
    afresh: bool = False,
) -> Sample:
    """Starts the period's sample, or carries it on."""
    if margin is not None and not 0.1 <= margin <= 25:
        raise Problem("The margin must be from 0.1 to 25 points.")
    if origin == Origin.REPORTED:
        raise Problem("Reported pairs are each reviewed, not sampled. Choose algorithm, audit or linked.")
    workspace.catch_up()
    sample = next((s for s in samples(workspace, period) if s.origin == origin and not afresh), None)
    if sample is None:
        sample = _start(workspace, period, origin, margin or DEFAULT_MARGIN, seed)
    elif seed not in (None, sample.event.body["seed"]):
        raise Problem(
            "This period's sample was drawn with seed "
            f"{sample.event.body['seed']}. Leave the seed out, or start afresh."
        )
    sample.draw(margin or sample.margin)
    return Sample(workspace, sample.event)


def continue_samples(workspace: Workspace) -> None:
    for sample in samples(workspace):
        sample.draw(sample.margin)


def _start(workspace: Workspace, period: Period, origin: Origin, margin: float, seed: int | None) -> Sample:
    state = workspace.state
    pairs = state.pairs
    frame = np.flatnonzero(pairs.within(period) & pairs.of(origin) & pairs.pending())
    if not len(frame):
        raise Problem(
            f"{period.label} has no unreviewed {origin.word} pairs, so there is nothing to estimate."
        )
    if seed is not None and seed < 0:
        raise Problem("The seed cannot be negative.")
    seed = secrets.randbelow(10**9) if seed is None else seed
    frame = np.random.default_rng(seed).permutation(frame)
    stratum = estimates.stratify(pairs.score[frame])
    frame = frame[np.argsort(stratum, kind="stable")].astype(np.int32)
    shown = {"a": state.records.version[pairs.a[frame]], "b": state.records.version[pairs.b[frame]]}
    table, batch = pa.table({"pair": frame} | shown), uuid.uuid4().hex
    starts = range(0, len(frame), _PIECE_ROWS)
    digest = workspace.store.write_batch(
        batch, (("frame", number, pack(table.slice(at, _PIECE_ROWS))) for number, at in enumerate(starts))
    )
    body = {"period": period.text, "origin": origin.word, "margin": margin, "seed": seed, "pairs": len(pairs)}
    body |= {"sizes": np.bincount(stratum).tolist(), "batch": batch, "digest": digest}
    return Sample(workspace, workspace.record(Kind.SAMPLE, body | {"per_facility": state.per_facility}))
