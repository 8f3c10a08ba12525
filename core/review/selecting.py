"""Finding the pairs that a selection describes."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Array
from ..clock import NEVER
from ..compare.index import caution_index
from ..model import Origin, Scale, Verdict
from ..progress import Progress, silent
from ..summary import places, standing, workload
from ..team import double_review, handouts
from ..workspace import Workspace
from . import groups, merging
from .selection import QUEUED, Selection


def matching(workspace: Workspace, selection: Selection) -> Array:
    return described_by(workspace, selection) & in_state(workspace, selection)


def described_by(workspace: Workspace, selection: Selection) -> Array:
    """By everything that a decision cannot change."""
    pairs = workspace.state.pairs
    chosen = pairs.of(*map(Origin, selection.origins)) if selection.origins else pairs.present()
    if selection.period and selection.state not in ("standing", "cleared"):
        chosen &= pairs.within(selection.period)
    if selection.scores:
        chosen &= (pairs.score >= selection.scores[0]) & (pairs.score < selection.scores[1])
    if selection.facility is not None:
        chosen &= _either(workspace, places.versions_at(workspace, "facility", selection.facility))
    if selection.newer:
        chosen &= places.versions_at(workspace, *selection.newer)[places.newer_versions(workspace)]
    if selection.overlap is not None:
        chosen &= places.overlaps(workspace)[selection.overlap]
    if selection.pairs is not None:
        chosen &= np.isin(np.arange(len(pairs)), np.array(selection.pairs, int), kind="table")
    for word in selection.search.replace(",", " ").split():
        found = [workspace.details.containing(name, word) for name in ("id", "last_name", "first_name")]
        chosen &= _either(workspace, found[0] | found[1] | found[2])
    if selection.caution:
        index = caution_index(workspace)
        index.complete(np.flatnonzero(chosen & in_state(workspace, selection)))
        chosen &= index.cautions & selection.caution > 0
    return chosen


def ignoring_warnings(workspace: Workspace, selection: Selection) -> Array:
    return np.flatnonzero(matching(workspace, replace(selection, caution=0)))


def warnings_known(workspace: Workspace, selection: Selection) -> bool:
    """False while it would take comparing pairs for their warnings, which `check_warnings` does."""
    return not selection.caution or not len(
        caution_index(workspace).unchecked(ignoring_warnings(workspace, selection))
    )


def check_warnings(workspace: Workspace, selection: Selection, progress: Progress = silent) -> None:
    index = caution_index(workspace)
    index.complete(ignoring_warnings(workspace, selection), progress)
    index.save()


def _either(workspace: Workspace, versions: Array) -> Array:
    state = workspace.state
    records = versions[state.records.version]
    return records[state.pairs.a] | records[state.pairs.b]


def in_state(workspace: Workspace, selection: Selection) -> Array:
    state = workspace.state
    pairs = state.pairs
    chosen = _state_mask(workspace, selection)
    if selection.verdicts:
        chosen &= pairs.judged(*map(Verdict, selection.verdicts))
    if selection.any_of:
        kinds = [
            pairs.of(*map(Origin, origins)) & pairs.judged(*map(Verdict, verdicts or Verdict))
            for origins, verdicts in selection.any_of
        ]
        chosen &= np.logical_or.reduce(kinds)
    if selection.reason is not None:
        reasons = np.append(state.decisions.reason, -1)[pairs.decision]
        chosen &= reasons == state.words.get(selection.reason, -2)
    if (
        selection.verdicts
        or any(verdicts for _, verdicts in selection.any_of)
        or selection.state in ("true", "false", "indeterminate")
    ):
        chosen &= ~double_review.concealed(workspace)
    return chosen


def _state_mask(workspace: Workspace, selection: Selection) -> Array:
    pairs = workspace.state.pairs
    match selection.state:
        case "pending" | "skipped":
            waiting = pairs.judged(Verdict.NONE) & (pairs.closed == NEVER)
            if not selection.origins and not workspace.packet:
                waiting &= pairs.of(*QUEUED)
            if selection.state == "skipped":
                return waiting & pairs.skipped
            return (waiting & ~pairs.skipped | changed_since_indeterminate(workspace)) & ~handouts.out(
                workspace
            )
        case "true" | "false" | "indeterminate" | "disputed":
            return pairs.judged(Verdict.named(selection.state))
        case "unsettled":
            return pairs.pending()
        case "closed":
            return pairs.judged(Verdict.NONE, Verdict.DISPUTED) & (pairs.closed != NEVER)
        case "ready" | "held":
            work = merging.worklist(workspace)
            status = np.append(work.status, -1)[work.group_of[pairs.a]]
            return pairs.confirmed() & (status == merging.Status[selection.state.upper()])
        case "cleared" if selection.period:
            return workload.cleared(workspace, selection.period)
        case "standing" if selection.period:
            return standing.standing_pairs(workspace, selection.period)
        case "contradicted":
            return groups.contradicted(workspace.state)
        case "second":
            return double_review.awaiting(workspace, workspace.person) & ~handouts.out(workspace)
        case "sample":
            from ..sampling import awaiting_review

            return awaiting_review(workspace) & ~handouts.out(workspace)
    return np.ones(len(pairs), bool)


def changed_since_indeterminate(workspace: Workspace) -> Array:
    """Indeterminate pairs whose demographics are no longer those that were judged."""
    state = workspace.state
    changed = np.zeros(len(state.pairs), bool)
    unsure = np.flatnonzero(state.pairs.judged(Verdict.INDETERMINATE) & (state.pairs.closed == NEVER))
    for side in (state.decisions.version_a, state.decisions.version_b):
        then = side[state.pairs.decision[unsure]]
        now = state.records.version[state.versions.record[then]]
        if (then != now).any():
            digests = workspace.details.digests("demographics")
            changed[unsure] |= digests[then] != digests[now]
    return changed


def score_bands(workspace: Workspace) -> list[tuple[tuple[float, float], str]]:
    """Ranges to filter by, highest first, with their labels."""
    pairs = workspace.state.pairs
    scored = np.flatnonzero(~np.isnan(pairs.score))
    if not len(scored):
        return []
    ranks = (pairs.scale[scored] == int(Scale.RANK)).any()
    some = pairs.score[scored[:: 1 + len(scored) // 10_000]]
    cuts = (
        sorted({float(f"{cut:.3g}") for cut in np.quantile(some, (0.2, 0.4, 0.6, 0.8))})
        if ranks
        else [0.1, 0.5, 0.7, 0.9, 0.99]
    )
    words = [f"{cut:g}" if ranks else f"{cut:.0%}" for cut in cuts]
    labels = [
        f"Below {words[0]}",
        *(f"{low} up to {high}" for low, high in pairwise(words)),
        f"{words[-1]} and above",
    ]
    return list(zip(pairwise([-np.inf, *cuts, np.inf]), labels, strict=True))[::-1]
