"""The rows of each export."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from .. import zones
from ..arrays import Array, Table, Texts, blanks, encoded, firsts, numbers, pc, texts, whole
from ..clock import NO_TIME, SECOND, day_text
from ..compare.differences import is_ssn
from ..intake.headings import SIDES
from ..model import FIELDS, VERDICTS, Origin, Scale, Verdict
from ..review import merging
from ..safety import audit
from ..state.tables import IN_PROGRAM
from ..store.batches import NOTE
from ..store.events import Kind
from ..team import double_review
from ..workspace import Workspace

PART_ROWS = 250_000
_VERDICT_WORDS = [verdict.word if verdict in VERDICTS else "" for verdict in Verdict]


def _days(days: Array) -> Texts:
    codes, distinct = encoded(pa.array(days))
    return texts(map(day_text, distinct.to_pylist())).take(codes)


def _times(instants: Array, zone: str) -> Texts:
    """ISO 8601 with the offset, and with a fraction only where there is one."""
    known = instants != NO_TIME
    codes, distinct = encoded(pa.array(np.where(known, instants, 0)))
    ahead = zones.offsets(numbers(distinct), zone)
    wall = pa.array(numbers(distinct) + ahead, pa.timestamp("us"))
    shifts, minutes = encoded(pa.array(ahead // (60 * SECOND)))
    offsets = texts(f"{'-' if m < 0 else '+'}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in minutes.to_pylist())
    local = pc.replace_substring(pc.replace_substring(wall.cast(pa.string()), " ", "T"), ".000000", "")
    return pc.if_else(known, pc.binary_join_element_wise(local, offsets.take(shifts), "").take(codes), "")


def _masked(column: Texts) -> Texts:
    digits = pc.replace_substring(pc.replace_substring(column, "-", ""), " ", "")
    last_four = pc.binary_join_element_wise("***-**-", pc.utf8_slice_codeunits(digits, -4), "")
    return pc.if_else(pc.greater(pc.utf8_length(digits), 4), last_four, column)


def _keys(workspace: Workspace, a: Array, b: Array) -> dict[str, Texts]:
    ids, sources = workspace.details.column("id"), whole(workspace.details.sources())
    return {
        "id_a": ids.take(a),
        "id_b": ids.take(b),
        "source_a": sources.take(a),
        "source_b": sources.take(b),
    }


def _notes(workspace: Workspace, rows: Array) -> Texts:
    """The notes of these decisions; -1 stands for none."""
    state = workspace.state
    batch = np.append(state.decisions.batch, -2)[rows]
    place = np.append(state.decisions.place, 0)[rows]
    pool, found = [blanks(1)], np.zeros(len(rows), np.int64)
    for number in np.unique(batch[batch >= IN_PROGRAM]).tolist():
        mine, start = batch == number, sum(map(len, pool))
        if number == IN_PROGRAM:
            mine &= np.append(state.decisions.noted, False)[rows]
            events = workspace.store.events_at(np.unique(place[mine]).tolist())
            found[mine] = start + np.searchsorted([event.seq for event in events], place[mine])
            pool.append(texts(event.body["note"] for event in events))
        elif (
            remarks := workspace.details.all_remarks(state.imports[number])
        ) and NOTE in remarks.column_names:
            found[mine] = start + place[mine]
            pool.append(whole(remarks[NOTE]))
    return pa.concat_arrays(pool).take(found)


def _words(workspace: Workspace, codes: Array, people: bool = False) -> Texts:
    words = list(workspace.state.words)
    return texts(map(workspace.register.person, words) if people else words).take(codes)


def pair_rows(workspace: Workspace, chosen: Array, full_ssn: bool, verdicts: bool = True) -> Iterator[Table]:
    """The plain pair file."""
    state, details = workspace.state, workspace.details
    pairs, decisions = state.pairs, state.decisions
    present = details.field_names()
    fields = [name for name in FIELDS if name in present] + [
        n for n in present if n not in (*FIELDS, "id", "source")
    ]
    shown = pairs.judged(*VERDICTS) & ~double_review.concealed(workspace) & verdicts
    all_decisions = np.where(shown, pairs.decision, -1)[chosen]
    all_notes = _notes(workspace, all_decisions)
    scales = set(
        np.unique(pairs.scale[chosen][~np.isnan(pairs.score[chosen])] == int(Scale.RANK)).tolist()
    ) or {False}
    for start in range(0, max(1, len(chosen)), PART_ROWS):
        rows, decision = chosen[start : start + PART_ROWS], all_decisions[start : start + PART_ROWS]
        versions = np.concatenate([state.records.version[side[rows]] for side in (pairs.a, pairs.b)])
        people = details.table(versions, ["id", "source", *fields])
        sides = dict(zip(SIDES, (people[: len(rows)], people[len(rows) :]), strict=True))
        columns = {
            f"{name}_{side}": table[name] for name in ("id", "source") for side, table in sides.items()
        }
        columns |= {
            "date": _days(pairs.day[rows]),
            "origin": texts(o.word for o in Origin).take(pairs.origin[rows]),
        }
        for ranks in sorted(scales):
            absent = np.isnan(pairs.score[rows]) | ((pairs.scale[rows] == int(Scale.RANK)) != ranks)
            columns["score" if ranks else "probability"] = pa.array(pairs.score[rows], mask=absent)
        columns |= {
            "closed": _days(pairs.closed[rows]),
            "verdict": texts(_VERDICT_WORDS).take(np.where(decision >= 0, pairs.verdict[rows], 0)),
            "reviewer": _words(workspace, np.append(decisions.reviewer, 0)[decision], people=True),
            "decided": _times(np.where(decision >= 0, pairs.settled[rows], NO_TIME), workspace.zone),
            "reason": _words(workspace, np.append(decisions.reason, 0)[decision]),
            "note": all_notes[start : start + PART_ROWS],
        }
        for name in fields:
            for side, table in sides.items():
                columns[f"{name}_{side}"] = (
                    _masked(table[name]) if is_ssn(name) and not full_ssn else table[name]
                )
        yield pa.table(columns)


def decision_rows(workspace: Workspace) -> Table:
    """Every decision, adjudication and undo, in order of time."""
    state = workspace.state
    decisions = state.decisions
    made_here = decisions.batch == IN_PROGRAM
    rows = np.flatnonzero((made_here | decisions.live) & ~double_review.concealed(workspace)[decisions.pair])
    # A decision that two files both brought is one decision.
    same = (
        decisions.pair,
        decisions.reviewer,
        decisions.verdict,
        decisions.at,
        np.where(made_here, decisions.place, -1),
    )
    code = np.zeros(len(rows), np.int64)
    for column in same:
        code = encoded(pa.array(code << 32 | encoded(pa.array(column[rows]))[0]))[0].astype(np.int64)
    rows = rows[firsts(code)]
    by_place = dict(
        zip(decisions.place[rows[made_here[rows]]].tolist(), rows[made_here[rows]].tolist(), strict=True)
    )
    undos = [event for event in workspace.store.events_of([Kind.UNDO]) if event.undone_seq in by_place]
    undone = np.array([by_place[event.undone_seq] for event in undos], int)
    every, plain = np.concatenate((rows, undone)), np.concatenate((rows, np.full(len(undos), -1)))
    at = np.concatenate(
        (decisions.at[rows], np.maximum(np.array([e.at for e in undos], int), decisions.at[undone]))
    )
    who = np.concatenate(
        (decisions.reviewer[rows], np.array([state.word_number(e.actor) for e in undos], int))
    )
    action = np.where(plain < 0, 2, decisions.adjudicates[every])
    columns = _keys(workspace, decisions.version_a[every], decisions.version_b[every]) | {
        "action": texts(("decision", "adjudication", "undo")).take(action),
        "verdict": texts(_VERDICT_WORDS).take(np.append(decisions.verdict, 0)[plain]),
        "reviewer": _words(workspace, who, people=True),
        "decided": _times(at, workspace.zone),
        "reason": _words(workspace, np.append(decisions.reason, 0)[plain]),
        "note": _notes(workspace, plain),
        "undone": texts(("", "yes")).take((~decisions.live[every] & (plain >= 0)).astype(int)),
        "file": texts([*(e.event.body["file"] for e in state.imports), ""]).take(
            decisions.batch[every] % (len(state.imports) + 1)
        ),
    }
    return pa.table(columns).take(np.argsort(at, kind="stable"))


def merge_rows(workspace: Workspace, only: merging.Status | None) -> Table:
    """Ready groups first, then held and merged ones; in each, the survivor first.

    One list alone is for working from, so it also has each record's name and birth date.
    """
    work = merging.worklist(workspace)
    records = work.members(np.flatnonzero((work.status == only) | (only is None)))
    group = work.group_of[records]
    retires = ~np.isin(records, merging.survivors(workspace, work, records))
    order = np.lexsort((retires, group, work.status[group]))
    group, versions = group[order], workspace.state.records.version[records[order]]
    causes, distinct = encoded(pa.array(work.causes[group]))
    named = ("last_name", "first_name", "birth_date")
    people = (
        {}
        if only is None
        else dict(zip(named, workspace.details.table(versions, named).columns, strict=True))
    )
    return pa.table(
        {
            "group": group + 1,
            "source": whole(workspace.details.sources()).take(versions),
            "id": workspace.details.column("id").take(versions),
            "role": texts(("survivor", "retire")).take(retires[order].astype(int)),
            "status": texts(status.name.lower() for status in merging.Status).take(work.status[group]),
            "cause": texts(map(merging.cause_text, distinct.to_pylist())).take(causes),
        }
        | people
    )


def audit_rows(entries: list[audit.Entry]) -> Table:
    columns = {name: [entry[place] for entry in entries] for place, name in enumerate(audit.Entry._fields)}
    return pa.table({n: pa.array(v, pa.int64() if n == "event" else pa.string()) for n, v in columns.items()})
