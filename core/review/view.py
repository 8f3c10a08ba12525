"""All that the reviewer is shown of one pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..clock import NEVER, day_text
from ..compare.differences import Difference, compare, is_ssn, masked
from ..compare.lists import Lists, site_lists
from ..compare.warnings import CAUTIONS, Caution, cautions
from ..intake.dates import read_date
from ..model import DEMOGRAPHICS, ORIGIN_LABELS, VERDICT_LABELS, Origin, Record, Scale, Verdict
from ..store.batches import NOTE
from ..team import double_review
from ..workspace import Workspace
from . import deciding, follow_ups, groups

MOST_RELATED = 6


class Notice(NamedTuple):
    title: str
    text: str
    serious: bool


class Related(NamedTuple):
    pair: int
    text: str


@dataclass(frozen=True)
class PairView:
    pair: int
    saw: list[int]  # the two versions
    a: Record
    b: Record
    differences: list[Difference]
    cautions: Caution
    notices: list[Notice]
    about: str
    score: str
    remarks: dict[str, str]
    verdict: Verdict
    history: list[deciding.PastDecision]
    related: list[Related]
    more_related: int


def score_text(score: float, scale: int) -> str:
    if np.isnan(score):
        return ""
    if scale == Scale.RANK:
        return f"{score:g}"
    return "over 99.9%" if 0.999 < score < 1 else "under 0.1%" if 0 < score < 0.001 else f"{score:.1%}"


def status_text(workspace: Workspace, pair: int) -> str:
    pairs = workspace.state.pairs
    verdict = Verdict(pairs.verdict[pair])
    if verdict and double_review.is_concealed(workspace, pair):
        return "Awaiting second review"
    if verdict == Verdict.NONE and pairs.closed[pair] != NEVER:
        return "Closed"
    return "Skipped" if verdict == Verdict.NONE and pairs.skipped[pair] else VERDICT_LABELS[verdict]


def view_of(workspace: Workspace, pair: int, order: Sequence[str] = (), reveal: bool = False) -> PairView:
    pairs, lists = workspace.state.pairs, site_lists(workspace.settings)
    a, b = workspace.details.pair(pair)
    found = cautions(a.fields, b.fields, lists)
    hidden = bool(pairs.verdict[pair]) and double_review.is_concealed(workspace, pair)
    history = [] if hidden else deciding.history(workspace, pair)
    around = groups.surroundings(workspace.state, pair)
    notices = [Notice(*CAUTIONS[c], c <= Caution.SEX_DIFFERS) for c in CAUTIONS if c & found]
    notices += _gaps(a, b, lists)
    if hidden:
        notices.append(Notice("Second review", "The first verdict stays hidden until you decide.", False))
    else:
        notices = _changes(workspace, pair, history) + _from_surroundings(workspace, around) + notices
    if follow_ups.overlaid(workspace).intersection((int(pairs.a[pair]), int(pairs.b[pair]))):
        notices.insert(0, Notice("Suspected overlay", "One of these records may hold two people.", True))
    when = day_text(int(pairs.day[pair]))
    about = (
        f"{ORIGIN_LABELS.get(Origin(pairs.origin[pair]), 'Withdrawn')}, "
        f"{when.replace('backlog', 'in the backlog')}"
    )
    if pairs.closed[pair] != NEVER:
        about += f"; closed {day_text(int(pairs.closed[pair]))}"
    remarks = {
        "Note" if name == NOTE else name: masked(value) if is_ssn(name) and not reveal else value
        for name, value in ({} if hidden else workspace.details.pair_remarks(pair)).items()
    }
    related = [Related(other, _describe(workspace, other)) for other in around.touching[:MOST_RELATED]]
    return PairView(
        pair,
        workspace.state.shown_versions(pair),
        a,
        b,
        compare(a, b, lists, order, reveal),
        found,
        notices,
        about,
        score_text(pairs.score[pair], pairs.scale[pair]),
        remarks,
        Verdict.NONE if hidden else Verdict(pairs.verdict[pair]),
        history,
        related,
        len(around.touching) - len(related),
    )


def ids_text(workspace: Workspace, pair: int) -> str:
    return " and ".join(record.label for record in workspace.details.pair(pair))


def _describe(workspace: Workspace, pair: int) -> str:
    return f"{ids_text(workspace, pair)}: {status_text(workspace, pair).lower()}"


def _gaps(a: Record, b: Record, lists: Lists) -> list[Notice]:
    notices = []
    for record, other in ((a, b), (b, a)):
        if DEMOGRAPHICS.keys().isdisjoint(record.fields) and DEMOGRAPHICS.keys() & other.fields.keys():
            text = f"Nothing is known here of {record.label}. Look it up in your EHR: the id may be mistyped."
            notices.append(Notice("Nothing to compare", text, True))
        born = record.fields.get("birth_date")
        if born and not lists.is_placeholder("birth_date", born) and not read_date(born, birth=True):
            notices.append(
                Notice("Faulty birth date", f"That of {record.label} is not a whole, real date.", False)
            )
    return notices


def _from_surroundings(workspace: Workspace, around: groups.Surroundings) -> list[Notice]:
    notices = []
    if around.contradiction:
        text = "True matches join two records in this group that were also judged different."
        notices.append(Notice("Contradiction", text, True))
    if around.judged_apart is not None:
        text = (
            f"{ids_text(workspace, around.judged_apart)} were judged "
            "different, and one has since been merged into this pair."
        )
        notices.append(Notice("Judged different before a merge", text, True))
    if around.implied_true:
        notices.append(Notice("Already joined", "Other true matches join these two records.", False))
    return notices


def _changes(workspace: Workspace, pair: int, history: list[deciding.PastDecision]) -> list[Notice]:
    last = next((past for past in reversed(history) if not past.undone), None)
    state, changes = workspace.state, []
    for version in last.saw if last else ():
        then, now = (
            workspace.details.version(version),
            workspace.details.record(state.versions.record[version]),
        )
        for field, label in DEMOGRAPHICS.items():
            old, new = (record.fields.get(field, "") for record in (then, now))
            if old != new:
                old, new = (masked(value) if field == "ssn" else value for value in (old, new))
                changes.append(f"{label} of {now.id} was {old or 'empty'}, now {new or 'empty'}")
    return [Notice("Changed since the last verdict", "; ".join(changes) + ".", False)] if changes else []
