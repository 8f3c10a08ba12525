"""Whatever is kept or updated piecemeal for speed equals what working it out afresh gives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matchdesk.core.clock import NEVER
from matchdesk.core.compare import index
from matchdesk.core.compare.warnings import Caution
from matchdesk.core.exporting.exporting import export
from matchdesk.core.importing.importing import withdraw
from matchdesk.core.model import Origin, Verdict
from matchdesk.core.problems import Cancelled
from matchdesk.core.review import merging
from matchdesk.core.review.deciding import decide
from matchdesk.core.review.groups import surroundings
from matchdesk.core.review.ordering import queue, table_rows
from matchdesk.core.review.selecting import check_warnings, warnings_known
from matchdesk.core.review.selection import Selection
from matchdesk.core.safety.audit import entries
from matchdesk.core.state import graph
from matchdesk.core.state.state import State
from matchdesk.core.state.tables import Pairs
from matchdesk.core.store import batches
from matchdesk.core.workspace import Workspace
from support import as_csv, exported, load, numbered_pairs, records_of

DAY = "2026-01-05"
SEX_DIFFERS = Selection(caution=Caution.SEX_DIFFERS)
links = st.lists(
    st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda two: two[0] < two[1]),
    min_size=1,
    unique=True,
)


@given(links, st.randoms(use_true_random=False))
def test_groups_follow_any_run_of_changes(edges, random):
    pairs = Pairs()
    pairs.extend(len(edges), a=[a for a, _ in edges], b=[b for _, b in edges])
    graph.find_clusters(pairs, 12)
    leaders, surplus, chosen = graph.Leaders(pairs, 12), graph.Surplus(pairs), np.zeros(len(edges), bool)
    for _ in range(8):
        chosen = chosen ^ np.array([random.random() < 0.3 for _ in edges])
        expected = list(range(12))
        for a, b in np.array(edges)[chosen]:
            low, high = sorted((expected[a], expected[b]))
            expected = [low if leader == high else leader for leader in expected]
        assert leaders.of(chosen).tolist() == expected
        assert surplus.of(chosen) == 12 - len(set(expected))


def joined_to(record, edges):
    group = {record}
    while more := {end for edge in edges if group & set(edge) for end in edge} - group:
        group |= more
    return group


@given(links, st.randoms(use_true_random=False))
def test_a_pairs_surroundings_are_those_of_the_whole_graph(edges, random):
    state, verdicts = State(False), [Verdict.NONE, Verdict.TRUE, Verdict.TRUE, Verdict.FALSE]
    verdict = {edge: random.choice(verdicts) for edge in edges}
    origin = {
        edge: random.choice([*[Origin.ALGORITHM] * 4, Origin.LINKED, Origin.WITHDRAWN]) for edge in edges
    }
    merged = {edge: random.random() < 0.3 for edge in edges}
    state.records.extend(12)
    state.pairs.extend(
        len(edges),
        **dict(zip("ab", zip(*edges, strict=True), strict=True)),
        verdict=list(verdict.values()),
        origin=list(origin.values()),
        merged=np.where(list(merged.values()), 1, NEVER),
    )
    graph.find_clusters(state.pairs, 12)
    present = [edge for edge in edges if origin[edge] != Origin.WITHDRAWN]
    true = [edge for edge in present if verdict[edge] == Verdict.TRUE and origin[edge] != Origin.LINKED]
    false = [edge for edge in present if verdict[edge] == Verdict.FALSE]
    for x, y in present:
        others = [edge for edge in present if edge != (x, y)]
        touching = [edge for edge in others if {x, y} & set(edge)]
        found = surroundings(state, edges.index((x, y)))
        assert found.touching == [edges.index(edge) for edge in touching]
        person = joined_to(x, true)
        assert found.contradiction == (y in person and any(person >= set(edge) for edge in false))
        assert found.implied_true == (y in person and not verdict[x, y])
        left, right = (joined_to(end, [edge for edge in others if merged[edge]]) for end in (x, y))
        apart = [
            e for e in false if e != (x, y) and left & set(e) and right & set(e) and left | right >= set(e)
        ]
        if any(verdict[edge] for edge in touching):
            assert found.judged_apart == (edges.index(apart[0]) if apart else None)


def test_the_queue_is_by_score_with_groups_together(workspace):
    rng = np.random.default_rng(3)
    edges = sorted({tuple(sorted(rng.choice(400, 2, replace=False).tolist())) for _ in range(150)})
    scores = rng.choice([0.2, 0.5, 0.5 + 1e-12, 0.9, np.nan], len(edges))
    rows = [(*two, "" if np.isnan(score) else score) for two, score in zip(edges, scores, strict=True)]
    load(workspace, as_csv([("id_a", "id_b", "probability"), *rows]), date=DAY)
    by_score = sorted(range(len(rows)), key=lambda pair: -np.nan_to_num(scores[pair], nan=-1))
    clusters = [workspace.state.pairs.cluster[pair] for pair in by_score]
    expected = sorted(by_score, key=lambda pair: clusters.index(workspace.state.pairs.cluster[pair]))
    assert queue(workspace, Selection("pending")).tolist() == expected
    decide(workspace, expected[0], Verdict.TRUE)
    assert queue(workspace, Selection("pending")).tolist() == expected[1:]


def test_an_import_of_several_slices_reads_back(workspace, monkeypatch):
    monkeypatch.setattr(batches, "COLUMN_ROWS", 2 * batches.CHUNK_ROWS)
    rows = [(f"A{n}", f"B{n // 2}", f"x{n}", f"y{n // 4}", f"row {n}") for n in range(2300)]
    load(workspace, as_csv([("id_a", "id_b", "surname_a", "surname_b", "ward"), *rows]), date=DAY)
    with Workspace(workspace.access) as again:
        assert [(r["id_a"], r["id_b"], r["last_name_a"], r["last_name_b"]) for r in exported(again)] == [
            row[:4] for row in rows
        ]
        assert again.details.pair_remarks(2299) == {"ward": "row 2299"}
        assert len(again.state.versions) == 2300 + 1150


def sexes(count, every):
    rows = [(f"A{n}", f"B{n}", "F", "M" if n % every == 0 else "F") for n in range(count)]
    return as_csv([("id_a", "id_b", "sex_a", "sex_b"), *rows])


def test_a_filter_by_warning_gives_its_first_rows_and_then_all(workspace, monkeypatch):
    load(workspace, sexes(90, 7), date=DAY)
    clock = iter([0, 0, *[1] * 99])
    monkeypatch.setattr(index, "monotonic", lambda: next(clock))
    shown, whole = table_rows(workspace, SEX_DIFFERS, None)
    assert (shown.tolist(), whole, warnings_known(workspace, SEX_DIFFERS)) == ([0, 7, 14, 21], False, False)
    with Workspace(workspace.access) as worker:
        check_warnings(worker, Selection())
    shown, whole = table_rows(workspace, SEX_DIFFERS, None)
    assert (shown.tolist(), whole) == (list(range(0, 90, 7)), True)


def test_warnings_follow_changed_records_and_survive_cancelling(workspace, monkeypatch):
    def found():
        check_warnings(workspace, SEX_DIFFERS)
        with Workspace(workspace.access) as other:
            assert warnings_known(other, SEX_DIFFERS)
            return table_rows(other, SEX_DIFFERS, None)[0].tolist()

    def stop(stage, share):
        if share:
            raise Cancelled

    load(workspace, sexes(9, 4), date=DAY)
    monkeypatch.setattr(index, "_AT_ONCE", 5)
    with pytest.raises(Cancelled):
        check_warnings(workspace, Selection(), stop)
    assert found() == [0, 4, 8]
    load(workspace, sexes(12, 5), date="2026-02-05")
    assert found() == [0, 5, 10]
    withdraw(workspace, 1)
    assert found() == [0, 4, 8]


def test_marking_and_unmarking_close_only_their_own_pairs(workspace):
    load(workspace, "id_a,id_b,verdict,closed\n1,2,yes,\n3,4,yes,\n5,6,yes,2026-01-09\n7,8,yes,", date=DAY)
    for pair, day in ((0, 20_470), (1, 20_471)):
        merging.mark_merged(workspace, records_of(workspace, pair), day)
    merging.undo_last_merge(workspace)
    assert [row["closed"] for row in exported(workspace)] == ["2026-01-17", "", "2026-01-09", ""]
    piecemeal = workspace.state.pairs.closed.copy()
    workspace.state.refresh()
    assert (workspace.state.pairs.closed == piecemeal).all()


def test_the_audit_trail_in_pages_is_the_whole_trail(workspace):
    rows = [(f"{n:06}", f"9{n:05}") for n in range(30)]
    load(workspace, as_csv([("id_a", "id_b"), *rows]), date=DAY)
    for pair in range(30):
        decide(workspace, pair, Verdict.TRUE if pair % 3 else Verdict.FALSE)
    for text, count in (("", 32), ("FALSE", 10), ("000017", 1), ("000017 and 900017", 1), ("00001", 11)):
        paged = []
        while page := entries(workspace, "", text, paged[-1].event if paged else None, 4):
            paged += page
        assert paged == entries(workspace, "", text) and len(paged) == count


@pytest.mark.parametrize(("step", "calls"), [("Exporting", 3), ("Compressing", 1), ("Compressing", 20)])
def test_a_cancelled_workbook_leaves_nothing_behind(workspace, tmp_path, step, calls):
    stages = []

    def stop(stage, share):
        stages.append(stage.split()[0])
        if stages.count(step) >= calls:
            raise Cancelled

    load(workspace, numbered_pairs(2500))
    (folder := tmp_path / "out").mkdir()
    with pytest.raises(Cancelled):
        export(workspace, "pairs", folder / "pairs.xlsx", progress=stop)
    assert list(folder.iterdir()) == []


def test_warnings_are_saved_again_when_the_lists_change_back(workspace):
    load(workspace, sexes(9, 4), date=DAY)
    for lists in ({}, {"sex": ["f"]}, {}):
        workspace.configure({"lists": lists})
        check_warnings(workspace, Selection())
        with Workspace(workspace.access) as other:
            assert warnings_known(other, SEX_DIFFERS)


def test_an_export_clears_the_drafts_of_one_that_was_killed(workspace, tmp_path):
    load(workspace, numbered_pairs(2))
    (spill := tmp_path / "out" / ".pairs [1].xlsx.abc.partxyz").mkdir(parents=True)
    for leftover in (spill / "rows", spill.with_name(".pairs [1].xlsx.abc.part")):
        leftover.touch()
    export(workspace, "pairs", target := spill.with_name("pairs [1].xlsx"))
    assert list(target.parent.iterdir()) == [target]
