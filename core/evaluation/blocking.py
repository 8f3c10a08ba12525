"""A blocking result against the truth."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ..arrays import Array
from ..metrics.blocking import all_pairs, candidates, pairs_sharing
from ..metrics.classification import Classification, classify
from ..metrics.figure import Figure, ratio
from ..model import Verdict
from ..period import Period
from ..problems import Problem
from ..progress import Progress, silent
from ..store.events import Kind
from ..wording import counted
from .blocks import MOST_LOST, Blocks, keys_of, lost_pairs, read_blocks, together
from .inputs import Columns, Input, numbered

if TYPE_CHECKING:
    from ..workspace import Workspace

LISTED = 10
_NO_SIZES = "A linkage result leaves out unmatched records, so it takes the sizes of both files."


@dataclass(frozen=True)
class Blocking:
    mode: str
    comparisons: int
    possible: int | None
    classification: Classification | None
    sizes: list[tuple[int, int]]  # a block size, and how many blocks have it
    notes: list[str]
    # These two can hold names and ids, so no report prints them and no workspace keeps them.
    largest: list[tuple[str, int]] = field(default_factory=list)
    lost: list[tuple[str, str]] = field(default_factory=list)

    @property
    def reduction_ratio(self) -> Figure:
        saved = None if self.possible is None else self.possible - self.comparisons
        return ratio(saved, self.possible, "There are no possible pairs.", if_missing=_NO_SIZES)

    @property
    def figures(self) -> dict[str, Figure]:
        """The three that matter in blocking come first."""
        counts, saved = self.classification, {"reduction_ratio": self.reduction_ratio}
        return (
            {"recall": counts["recall"], **saved, "miss_rate": counts["miss_rate"], **counts.figures}
            if counts
            else saved
        )

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "reduction_ratio": self.reduction_ratio.as_json(),
            "classification": self.classification and self.classification.as_json(),
        }


def _result(blocks: Blocks, sizes: Sequence[int], named: Array, notes: list[str], **truth: Any) -> Blocking:
    """`named` marks the records of the truth."""
    side = blocks.side
    present = named.copy()
    present[blocks.record] = present[blocks.extra[-1]] = True
    seen = (
        [int(np.count_nonzero(present))] if side is None else np.bincount(side[present], minlength=2).tolist()
    )
    if sizes and len(sizes) != len(seen):
        raise Problem("Give one size for a deduplication, and one for each source of a linkage.")
    if any(size < count for size, count in zip(sorted(sizes), sorted(seen), strict=False)):
        raise Problem(
            f"The files name {' and '.join(f'{n:,}' for n in seen)} "
            "records, which is more than the size given."
        )
    if side is None:
        total = sizes[0] if sizes else seen[0]
        possible = total * (total - 1) // 2
        notes += [f"The size is taken to be the {counted(total, 'record')} in the files."] * (not sizes)
    else:
        possible = (sum(sizes) ** 2 - sum(size**2 for size in sizes)) // 2 if sizes else None
    members = np.bincount(blocks.block)
    spread = np.bincount(members, minlength=1)
    spread[0] = 0
    smallest_listed = len(spread) - 1 - np.searchsorted(np.cumsum(spread[::-1]), LISTED)
    large = np.concatenate(
        (
            np.flatnonzero(members > max(0, smallest_listed)),
            np.flatnonzero(members == max(1, smallest_listed))[:LISTED],
        )
    )
    large = np.unique(large)
    large = large[np.argsort(-members[large], kind="stable")][:LISTED]
    return Blocking(
        "dedup" if side is None else "link",
        pairs_sharing(blocks.block, None if side is None else side[blocks.record]),
        possible,
        truth.pop("classification", None),
        [(size, int(spread[size])) for size in np.flatnonzero(spread).tolist()],
        notes,
        [(blocks.block_name(block), int(members[block])) for block in large.tolist()],
        **truth,
    )


def _several_sources(table: Columns) -> bool:
    return "source" in table and "x" not in table and len(table["source"].unique()) > 1


def _require_sides(table: Columns, sourced: bool) -> None:
    needed = ("source", "id") if sourced else ("x", "y")
    if not all(name in table for name in needed) or (sourced and "x" in table):
        raise Problem(
            f"For linkage, {table.name} needs the columns {' and '.join(needed)} to tell the two sides apart."
        )


def read_sizes(text: str) -> list[int]:
    if not re.fullmatch(r"([1-9][0-9]*(, *[1-9][0-9]*)*)?", text.strip()):
        raise Problem("Write the size as one whole number, or two with a comma between: 25343,24613.")
    return [int(size) for size in re.findall("[0-9]+", text)]


def evaluate_blocking(
    result: Input, truth: Input | None = None, sizes: Sequence[int] = (), progress: Progress = silent
) -> Blocking:
    progress("Reading the blocks", 0)
    file, known = Columns(result, "The blocks"), None if truth is None else Columns(truth, "The truth")
    sourced = _several_sources(file) or (known is not None and _several_sources(known))
    link = sourced or len(sizes) == 2 or (known is not None and "y" in known)
    if link:
        _require_sides(file, sourced)
    if known is None:
        blocks = read_blocks(file, link, sourced, [], [])
        return _result(blocks, sizes, np.zeros(blocks.records, bool), [])
    label = known.first_of("entity", "block", "group")
    if label is None or not ("id" in known or "x" in known):
        raise Problem(f"{known.name} needs the columns x and block, x, y and block, or id and entity_id.")
    if link:
        _require_sides(known, sourced)
    progress("Counting", 0.6)
    blocks = read_blocks(file, link, sourced, *keys_of(known, sourced))
    listed = np.concatenate(blocks.extra[:-1])
    given = np.tile(numbered(known.required(label))[0][0], len(blocks.extra) - 1)
    entity = np.full(blocks.records, -1, np.int32)
    entity[listed] = given
    torn = np.unique(listed[entity[listed] != given])
    entity[torn] = -1
    named = entity >= 0
    members, covered = np.flatnonzero(named), named[blocks.record]
    if not covered.any():
        raise Problem(
            f"{known.name} names none of the records in {file.name}. Check that the two belong together."
        )
    record, block = (
        (blocks.record, blocks.block) if covered.all() else (blocks.record[covered], blocks.block[covered])
    )
    kept, tp = candidates(record, block, entity, blocks.side)
    side = None if blocks.side is None else blocks.side[members]
    matches, possible = (
        pairs_sharing(entity[members], side),
        all_pairs(len(members), side),
    )
    alone = len(members) - 1 - int(np.count_nonzero(record[1:] != record[:-1]))
    notes = [f"The confusion counts cover the {counted(len(members), 'record')} named in the truth."]
    notes += [f"In no block, and so alone: {counted(alone, 'record')} of the truth."] * (alone > 0)
    notes += [f"Left out: {counted(len(torn), 'record')} with two different entities in the truth."] * (
        len(torn) > 0
    )
    classification = classify(tp, kept - tp, matches - tp, possible - matches - kept + tp)
    lost = lost_pairs(blocks, entity, members) if matches > tp else []
    return _result(blocks, sizes, named, notes, classification=classification, lost=lost)


def blocking_by_verdicts(
    workspace: "Workspace", result: Input, sizes: Sequence[int] = (), progress: Progress = silent
) -> Blocking:
    """With the workspace's true and false pairs as the truth."""
    progress("Reading the blocks", 0)
    workspace.catch_up()
    file, state = Columns(result, "The blocks"), workspace.state
    judged = np.flatnonzero(state.pairs.present() & state.pairs.judged(Verdict.TRUE, Verdict.FALSE))
    sourced = _several_sources(file)
    every = workspace.details.keys() if sourced else workspace.details.column("id")
    if not sourced and len(every.unique()) < len(state.records):
        raise Problem(
            f"This workspace has one id under several sources, so {file.name} needs a source column."
        )
    keys = [
        every.take(state.records.version[side[judged]]).cast(pa.string())
        for side in (state.pairs.a, state.pairs.b)
    ]
    blocks = read_blocks(file, sourced, sourced, keys, [])
    a, b = blocks.extra[:2]
    named = np.zeros(blocks.records, bool)
    named[a] = named[b] = True
    if not named[blocks.record].any():
        raise Problem(f"{file.name} names none of the records in this workspace's judged pairs.")
    true, kept = state.pairs.judged(Verdict.TRUE)[judged], together(blocks, a, b)
    tn, fp, fn, tp = np.bincount(2 * true + kept, minlength=4).tolist()
    lost = [
        (blocks.record_name(int(a[at])), blocks.record_name(int(b[at])))
        for at in np.flatnonzero(true & ~kept)[:MOST_LOST]
    ]
    notes = [f"The confusion counts cover only the {counted(len(judged), 'pair')} judged in this workspace."]
    return _result(
        blocks, sizes, named & (not sourced), notes, classification=classify(tp, fp, fn, tn), lost=lost
    )


def keep_blocking(workspace: "Workspace", period: Period, result: Blocking) -> None:
    matrix = result.classification
    kept = {name: value for name, value in vars(result).items() if name not in ("largest", "lost")}
    kept["classification"] = matrix and [matrix.tp, matrix.fp, matrix.fn, matrix.tn]
    workspace.record(Kind.BLOCKING, {"period": period.text, "result": kept})


def kept_blocking(workspace: "Workspace", period: Period) -> Blocking | None:
    kept = [
        e.body["result"] for e in workspace.register.events[Kind.BLOCKING] if e.body["period"] == period.text
    ]
    if not kept:
        return None
    matrix = kept[-1]["classification"]
    return Blocking(**kept[-1] | {"classification": matrix and classify(*matrix)})
