"""A scored pair file against the truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Array, Texts, encoded, firsts, highest, pc, whole
from ..intake import values
from ..intake.cells import check_threshold, read_scores, refine
from ..intake.faults import Faults
from ..intake.layout import SCORE_FIELDS, guess_layout
from ..intake.people import checked_ids
from ..intake.sheet import Sheet
from ..metrics import blocking
from ..metrics.classification import Classification, classify
from ..metrics.figure import Figure
from ..metrics.scores import by_class, score_metrics
from ..metrics.thresholds import Curve, curve
from ..model import Scale, Verdict
from ..problems import Problem
from ..progress import Progress, silent
from ..state.tables import pair_codes
from ..wording import counted
from .inputs import Columns, Input, numbered, record_keys, sheet_of

UNKNOWN = -1


@dataclass(frozen=True)
class Evaluation:
    threshold: float
    in_file: Classification
    all_pairs: Classification | None
    scores: dict[str, Figure]
    unlabelled: int
    unmatched_truth: int
    contradictions: int
    curve: Curve | None
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return {
            "threshold": self.threshold,
            "in_file": self.in_file.as_json(),
            "all_pairs": self.all_pairs and self.all_pairs.as_json(),
            "scores": {name: figure.as_json() for name, figure in self.scores.items()},
            "unlabelled": self.unlabelled,
            "unmatched_truth": self.unmatched_truth,
            "contradictions": self.contradictions,
            "notes": self.notes,
        }


class _PairFile:
    def __init__(self, sheet: Sheet, columns: dict[str, str]) -> None:
        self.sheet, self.columns, self.faults = sheet, columns, Faults(sheet)
        headings = [columns[f"id_{side}"] for side in "ab"]
        self.ids = [checked_ids(sheet.columns[heading], heading, self.faults) for heading in headings]
        sourced = "source_a" in columns and "source_b" in columns
        self.sources = [sheet.columns[columns[f"source_{side}"]] for side in "ab"] if sourced else []

    @classmethod
    def of(cls, sheet: Sheet) -> "_PairFile | None":
        columns = guess_layout(list(sheet.columns), {}, sheet.name).columns
        refine(columns, sheet, set())
        return cls(sheet, columns) if "id_a" in columns and "id_b" in columns else None

    def keys(self, sourced: bool) -> list[Texts]:
        return [record_keys(self.sources[at] if sourced else None, id_) for at, id_ in enumerate(self.ids)]

    def codes(self, a: Array, b: Array) -> Array:
        self.faults.add(
            a == b,
            self.columns["id_b"],
            "the record is paired with itself; if the ids are of two sources, add source columns",
        )
        self.faults.refuse()
        return pair_codes(a, b)


def _use_sources(ours: list[Texts], theirs: list[Texts], names: tuple[str, str]) -> bool:
    counts = [
        len(set(pc.unique(pa.chunked_array(s, pa.string())).to_pylist()) - {""}) for s in (ours, theirs)
    ]
    if max(counts) > 1 and min(counts) == 0:
        has, lacks = names if counts[0] else reversed(names)
        raise Problem(
            f"{has} has several sources and {lacks} names none, "
            "so an id could mean either. Add a source column."
        )
    return max(counts) > 1


def evaluate(
    scored: Input,
    truth: Input,
    threshold: float | None = None,
    scale: Scale | None = None,
    progress: Progress = silent,
) -> Evaluation:
    progress("Reading the scored pairs", 0)
    sheet = sheet_of(scored, "The scored pairs")
    file = _PairFile.of(sheet)
    if file is None or not file.columns.keys() & SCORE_FIELDS:
        raise Problem(
            f"{sheet.name} needs two id columns, such as id_a and id_b, and a score or probability."
        )
    raw, scale = read_scores(sheet, file.columns, scale, file.faults)
    heading = next(file.columns[name] for name in SCORE_FIELDS if name in file.columns)
    file.faults.add(np.isnan(raw), heading, "there is no score; fill it in, or delete the row")
    if threshold is None:
        threshold = {Scale.WEIGHT: 0.0, Scale.PERCENT: 50.0}.get(
            scale, 0.5
        )  # even odds, in the column's units
    check_threshold(threshold, scale, sheet.name)
    progress("Reading the truth", 0.4)
    truth_sheet = sheet_of(truth, "The truth")
    labels = _PairFile.of(truth_sheet)
    found = _by_labels(file, labels) if labels else _by_entities(file, Columns(truth_sheet, truth_sheet.name))

    progress("Counting", 0.8)
    pair, distinct = encoded(pa.array(found.codes))
    best, truth_of = highest(pair, len(distinct), raw, -np.inf), found.truth[firsts(pair)]
    known = truth_of != UNKNOWN
    if not known.any():
        raise Problem(
            f"{truth_sheet.name} says nothing about any pair in "
            f"{sheet.name}. Check that the two belong together, "
            "and that neither has lost its ids' leading zeros or spells its sources differently."
        )
    true, called = truth_of[known] == 1, best[known] >= threshold
    tn, fp, fn, tp = np.bincount(2 * true + called, minlength=4).tolist()
    all_pairs = None
    if found.totals:
        matches, possible = found.totals
        all_pairs = classify(tp, fp, matches - tp, possible - matches - fp)
    score, probabilities = values.comparable(best[known], scale), scale != Scale.RANK
    unlabelled = int(np.count_nonzero(~known))
    notes = (
        [f"Left out: {counted(unlabelled, 'scored pair')} whose truth is not known."] if unlabelled else []
    )
    if called.all() or not called.any():
        notes.append(f"Every pair scores on one side of the threshold of {threshold:g}. Check its units.")
    return Evaluation(
        threshold,
        classify(tp, fp, fn, tn),
        all_pairs,
        score_metrics(*by_class(score, true), probabilities),
        unlabelled,
        found.unmatched,
        found.contradictions,
        curve(score, true, ~true, np.zeros(len(true), bool), None, probabilities),
        notes + found.notes,
    )


@dataclass
class _Truth:
    codes: Array  # of the scored file's rows
    truth: Array  # 1, 0 or UNKNOWN for each
    totals: tuple[int, int] | None  # all true pairs, and all possible ones
    unmatched: int
    contradictions: int
    notes: list[str]


def _by_entities(file: _PairFile, truth: Columns) -> _Truth:
    label = truth.first_of("entity", "group", "block")
    if "id" not in truth or label is None:
        raise Problem(f"{truth.name} needs an id and an entity_id column, or two id columns and a verdict.")
    sourced = _use_sources(
        file.sources, [truth["source"]] if "source" in truth else [], (file.sheet.name, truth.name)
    )
    (a, b, listed), records, _ = numbered(
        *file.keys(sourced), record_keys(truth["source"] if sourced else None, truth.required("id"))
    )
    codes, named = file.codes(a, b), truth.given(label)
    entity, given = np.full(records, UNKNOWN), encoded(truth[label])[0][named]
    entity[listed[named]] = given
    torn = np.unique(listed[named][entity[listed[named]] != given])
    entity[torn] = UNKNOWN
    members, side = np.flatnonzero(entity != UNKNOWN), None
    if sourced and not pc.any(pc.equal(*file.sources)).as_py():
        side = np.zeros(records, np.int64)
        side[listed] = encoded(truth["source"])[0]
        side = side[members]
    totals = blocking.pairs_sharing(entity[members], side), blocking.all_pairs(len(members), side)
    unmatched = int(np.count_nonzero(~np.isin(members, np.concatenate((a, b)), kind="table")))
    notes = [
        f"In no scored pair: {counted(unmatched, 'record')} of the truth. Their true pairs count as missed."
    ] * (unmatched > 0)
    notes += [f"Left out: {counted(len(torn), 'record')} with two different entity ids."] * (len(torn) > 0)
    notes += [f"Left out: {counted(int((~named).sum()), 'truth row')} with no entity id."] * (not named.all())
    known = (entity[a] != UNKNOWN) & (entity[b] != UNKNOWN)
    return _Truth(
        codes, np.where(known, entity[a] == entity[b], UNKNOWN), totals, unmatched, len(torn), notes
    )


def _by_labels(file: _PairFile, labels: _PairFile) -> _Truth:
    from ..state.graph import components

    if "verdict" not in labels.columns:
        raise Problem(f"{labels.sheet.name} lists pairs but has no verdict column. Head it Verdict or Label.")
    heading = labels.columns["verdict"]
    verdict = values.read_verdicts(whole(labels.sheet.columns[heading]))
    labels.faults.add(
        verdict == values.UNKNOWN, heading, "the verdict is not one that we know; write true or false"
    )
    sourced = _use_sources(file.sources, labels.sources, (file.sheet.name, labels.sheet.name))
    (a, b, x, y), records, _ = numbered(*file.keys(sourced), *labels.keys(sourced))
    codes, labelled = file.codes(a, b), labels.codes(x, y)
    true, false = (np.unique(labelled[verdict == int(v)]) for v in (Verdict.TRUE, Verdict.FALSE))
    torn = np.intersect1d(true, false)
    true, false = np.setdiff1d(true, torn), np.setdiff1d(false, torn)
    person = components(true >> 32, true & 0xFFFFFFFF, records)[1]
    circular = int(np.count_nonzero(person[false >> 32] == person[false & 0xFFFFFFFF]))
    unmatched = int(np.count_nonzero(~np.isin(np.concatenate((true, false)), codes)))
    notes = [f"Left out: {counted(unmatched, 'labelled pair')} that the scored file lacks."] * (unmatched > 0)
    notes += [f"Left out: {counted(len(torn), 'pair')} labelled both true and false."] * (len(torn) > 0)
    notes += [
        f"Counted as labelled: {counted(circular, 'false pair')} whose records other true labels join."
    ] * (circular > 0)
    truth = np.where(np.isin(codes, true), 1, np.where(np.isin(codes, false), 0, UNKNOWN))
    return _Truth(codes, truth, None, unmatched, len(torn) + circular, notes)
