import json
import random
from datetime import date, timedelta

import pytest
from matchdesk.core import facts
from matchdesk.core.importing.deciding import import_verdicts
from matchdesk.core.importing.importing import withdraw
from matchdesk.core.metrics.figure import Figure, percent_text
from matchdesk.core.model import VERDICTS, Verdict
from matchdesk.core.period import Period
from matchdesk.core.problems import Problem
from matchdesk.core.review.deciding import decide, undo_last
from matchdesk.core.workspace import Workspace
from support import (
    WORKED,
    as_csv,
    assert_contains,
    counts,
    enter_worked_facts,
    figures,
    load,
    load_worked_example,
)

EXPECTED = json.loads((WORKED / "expected.json").read_text())
HISTORY = {"TEM": 10, "TP": 6, "FPMP": 2, "IMP": 1, "FNMP": 1, "TNMP": 1}


@pytest.mark.parametrize("seed", range(4))
def test_worked_example_in_any_order_and_any_number_of_imports(workspace, seed):
    header, *rows = (WORKED / "pairs.csv").read_text("utf-8").splitlines()
    random.Random(seed).shuffle(rows)
    for part in range(seed + 1):
        load(workspace, "\n".join([header, *rows[part :: seed + 1]]), leading_zeros="keep")
    enter_worked_facts(workspace)
    for period, expected in EXPECTED.items():
        assert_contains(figures(workspace, period), expected, period)


def test_figures_are_the_same_from_the_snapshot_and_from_the_log(workspace):
    load_worked_example(workspace)
    decide(workspace, 0, Verdict.FALSE, note="Checked.")
    with Workspace(workspace.access) as from_snapshot:
        assert figures(from_snapshot) == figures(workspace)
    workspace.store.write_cache("state", [b"{}"])
    with Workspace(workspace.access) as rebuilt:
        assert figures(rebuilt) == figures(workspace)


def _surplus(pairs):
    groups = []
    for pair in pairs:
        joined = [group for group in groups if group & set(pair)]
        groups = [group for group in groups if group not in joined] + [set(pair).union(*joined)]
    return sum(len(group) - 1 for group in groups)


@pytest.mark.parametrize("seed", range(5))
def test_record_counts_follow_each_decision_in_tangled_clusters(workspace, seed):
    rng = random.Random(seed)
    pairs = list({tuple(sorted(rng.sample(range(g, g + 6), 2))) for g in rng.choices(range(0, 60, 6), k=70)})
    days = [date(2026, 1, 1) + timedelta(rng.randrange(59)) for _ in pairs]
    load(
        workspace,
        as_csv([("id_a", "id_b", "date"), *((*pair, day) for pair, day in zip(pairs, days, strict=True))]),
    )
    for _ in range(60):
        undo_last(workspace) if rng.random() < 0.2 else decide(
            workspace, rng.randrange(len(pairs)), rng.choice(VERDICTS)
        )
        true = [
            (p, d)
            for n, (p, d) in enumerate(zip(pairs, days, strict=True))
            if workspace.state.pairs.verdict[n] == 1
        ]
        found = counts(workspace, "2026-02")
        assert found["CDR"] == _surplus(p for p, _ in true) - _surplus(p for p, day in true if day.month == 1)
        assert found["EDD"] == _surplus(pairs)


@pytest.mark.parametrize("list_first", [False, True])
def test_a_complete_list_closes_what_it_lacks_in_either_order(workspace, list_first):
    steps = [
        ("id_a,id_b,date\n1,2,2026-01-05\n3,4,2026-01-06", {}),
        ("id_a,id_b\n3,4\n5,6", {"date": "2026-02-28", "complete": True}),
    ]
    for content, options in reversed(steps) if list_first else steps:
        load(workspace, content, **options)
    assert_contains(counts(workspace, "2026-01"), {"TEM": 2, "CLOSED": 1, "PENDING": 1})
    assert [counts(workspace, month)["EDD"] for month in ("2026-02", "2026-03")] == [3, 2]
    withdraw(workspace, 0 if list_first else 1)
    assert_contains(counts(workspace), {"TEM": 2, "CLOSED": 0})


def test_an_empty_complete_list_and_a_file_of_no_verdicts_are_stored_soundly(workspace):
    load(workspace, "id_a,id_b,date\n1,2,2026-01-05")
    load(workspace, "id_a,id_b,verdict\n1,2,", run=import_verdicts)
    assert load(workspace, "id_a,id_b\n", date="2026-01-31", complete=True).closed == 1
    workspace.store.write_cache("state", [b"{}"])
    with Workspace(workspace.access) as rebuilt:
        assert counts(rebuilt)["CLOSED"] == 1


def test_a_merge_did_not_happen_if_the_pair_is_listed_again(workspace):
    load(workspace, "id_a,id_b,date,closed\n1,2,2026-01-05,2026-01-20")
    assert counts(workspace)["CLOSED"] == 1
    load(workspace, "id_a,id_b,date\n2,1,2026-02-01")
    assert_contains(counts(workspace), {"TEM": 1, "PENDING": 1})


def test_a_false_verdict_is_dated_in_the_workspaces_zone(workspace):
    load(
        workspace,
        "id_a,id_b,date,verdict,decided\n1,2,2026-01-05,no,2026-02-01T03:00:00Z\n3,4,2026-01-05,no,2026-02-01",
    )
    assert counts(workspace, "2026-02")["EDD"] == 1


def test_entered_counts_add_in_until_pairs_supersede_them(workspace):
    load_worked_example(workspace)
    facts.enter(workspace, {Period.parse("2025-12"): HISTORY})
    found = figures(workspace, "2025-12-01..2026-01-31")
    assert_contains(
        found["counts"], {"TEM": 16, "TP": 10, "CLOSED": 1, "TENM": None, "EDD": None, "CDR": None}
    )
    assert found["classification"]["tn"] == 3
    assert found["scores"]["auc"]["value"] is found["classification"]["specificity"]["value"] is None
    assert figures(workspace)["period"]["start"] == "2025-12-01"
    load(workspace, "id_a,id_b,date\nx,y,2025-12-09")
    assert counts(workspace, "2025-12")["TEM"] == 1


@pytest.mark.parametrize(
    ("period", "values", "cause"),
    [
        ("2026-05", {"EDS": -1}, "cannot be -1"),
        ("2026-03", {"EDS": 440}, "above EDS"),
        ("2026-Q1", {"EDS": 440}, "above EDS"),
        ("2026-01", HISTORY, "has imported pairs"),
        ("2025-01", {"TEM": 3}, "lack TP"),
        ("2025-Q1", HISTORY, "a month at a time"),
        ("2025-01", HISTORY | {"TEM": 8}, "more than TEM"),
    ],
)
def test_impossible_facts_are_refused(workspace, period, values, cause):
    load_worked_example(workspace)
    with pytest.raises(Problem, match=cause):
        facts.enter(workspace, {Period.parse(period): values})


def test_facts_come_from_a_small_table(workspace, tmp_path):
    (tmp_path / "f.csv").write_text(
        'Month,EDS,TRP,Facility\nJan-26,"1,200",30,\n2026-02-01,1300,40,\n2026-02,,25,North\n'
    )
    assert facts.import_facts(workspace, tmp_path / "f.csv") == 2
    assert_contains(counts(workspace, "2026-01-01..2026-02-28"), {"EDS": 1300, "TRP": 70})
    assert workspace.register.facts[Period.parse("2026-02")]["TRP facility north"] == 25


@pytest.mark.parametrize("verdict", VERDICTS)
def test_a_provisional_rate_ends_within_its_range(workspace, verdict):
    load_worked_example(workspace)
    load(workspace, "id_a,id_b,date,origin\nx,y,2026-02-03,reported")
    before = figures(workspace)["kpis"]
    for pair in workspace.state.pairs.pending().nonzero()[0].tolist():
        decide(workspace, pair, verdict, note="Checked.")
    after = figures(workspace)
    assert not after["provisional"]
    for name in ("TMR", "FPMR", "FNR", "IMR", "MAR", "MER"):
        assert before[name]["range"]["low"] <= after["kpis"][name]["value"] <= before[name]["range"]["high"]


def test_mixed_scales_have_no_score_metrics(workspace):
    load(workspace, "id_a,id_b,date,score,verdict\n1,2,2026-01-05,31,yes\n3,4,2026-01-05,12,no")
    assert (figures(workspace)["scores"]["auc"]["value"], figures(workspace)["scores"]["mae"]["value"]) == (
        1,
        None,
    )
    load(workspace, "id_a,id_b,date,match_weight,verdict\n5,6,2026-01-05,3,yes")
    assert "mixes" in figures(workspace)["scores"]["auc"]["reason"]


def test_rounding_never_hides_a_figure():
    assert [percent_text(v) for v in (0, 0.00042, 12.34, 99.996, 100)] == [
        "0.00%",
        "0.00042%",
        "12.3%",
        "99.9960%",
        "100.0%",
    ]
    assert Figure(None).text() == "–"


@pytest.mark.parametrize(
    "text", ["2026-13", "March", "2026-Q5", "2026-02-30..2026-03-01", "2026-02-02..2026-02-01", ""]
)
def test_bad_periods_are_refused(text):
    with pytest.raises(Problem, match="period"):
        Period.parse(text)
