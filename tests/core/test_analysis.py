import json
import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from matchdesk.core import analysis
from matchdesk.core.evaluation.blocking import blocking_by_verdicts
from matchdesk.core.metrics import intervals
from matchdesk.core.metrics.blocking import exact_sum
from matchdesk.core.metrics.thresholds import curve
from sklearn import metrics
from support import CASES, ROOT, assert_contains, load, needs_cases

SCORE = st.sampled_from([0.0, 0.25, 0.5, 1.0]) | st.floats(0, 1)
RECORD = st.tuples(st.sampled_from("xy"), st.integers(0, 5))


def matrix(found):
    return found.tp, found.fp, found.fn, found.tn


def counted(pairs, called, true):
    return tuple(
        sum(called(p) == c and true(p) == t for p in pairs) for c, t in ((1, 1), (1, 0), (0, 1), (0, 0))
    )


@given(st.lists(st.tuples(st.booleans(), SCORE), min_size=1, max_size=30))
def test_score_metrics_equal_scikit_learns(rows):
    true, score = map(np.array, zip(*rows, strict=True))
    counts, found = analysis.scores(true, score)
    expected = {
        "auc": metrics.roc_auc_score(true, score) if 0 < true.sum() < len(true) else None,
        "average_precision": metrics.average_precision_score(true, score) if true.any() else None,
        "log_loss": metrics.log_loss(true, score, labels=[False, True]),
        "mae": metrics.mean_absolute_error(true, score),
        "mse": metrics.mean_squared_error(true, score),
    }
    assert_contains({name: figure.value for name, figure in found.items()}, expected)
    assert matrix(counts) == counted(rows, lambda row: row[1] >= 0.5, lambda row: row[0])


@given(
    st.lists(st.tuples(RECORD, RECORD, SCORE), min_size=1),
    st.dictionaries(RECORD, st.integers(0, 3), min_size=6),
    st.booleans(),
)
def test_evaluate_equals_brute_force(rows, truth, across_only):
    rows = [row for row in rows if row[0] != row[1] and (row[0][0] != row[1][0] or not across_only)]
    best = {}
    for a, b, score in rows:
        best[frozenset((a, b))] = max(score, best.get(frozenset((a, b)), 0))
    known = [pair for pair in best if pair <= truth.keys()]
    assume(known and len({source for source, _ in truth}) == 2)
    scored = pd.DataFrame(
        [(*a, *b, s) for a, b, s in rows], columns=["source_a", "id_a", "source_b", "id_b", "probability"]
    )
    found = analysis.evaluate(
        scored, pd.DataFrame([(*r, e) for r, e in truth.items()], columns=["source", "id", "entity_id"])
    )
    linkage = all(a[0] != b[0] for a, b, _ in rows)
    possible = [frozenset(two) for two in combinations(truth, 2) if two[0][0] != two[1][0] or not linkage]
    rules = (lambda pair: best.get(pair, -1) >= 0.5), (lambda pair: len({truth[r] for r in pair}) == 1)
    assert (matrix(found.in_file), matrix(found.all_pairs)) == (
        counted(known, *rules),
        counted(possible, *rules),
    )
    assert found.unlabelled == len(best) - len(known)


@pytest.mark.parametrize("link", [False, True])
@pytest.mark.parametrize("block_count", [2, 9])
@given(data=st.data())
def test_blocking_equals_brute_force(link, block_count, data):
    record = st.tuples(st.sampled_from("xy" if link else "x"), st.integers(0, 11))
    members = data.draw(st.lists(st.tuples(record, st.integers(0, block_count)), min_size=8, max_size=50))
    truth = data.draw(st.dictionaries(record, st.integers(0, 3), min_size=6))
    assume(truth.keys() & {r for r, _ in members} and len({source for source, _ in truth}) == 1 + link)
    frames = [
        pd.DataFrame([(*r, v) for r, v in rows], columns=["source", "id", name])
        for rows, name in ((members, "block"), (truth.items(), "entity_id"))
    ]
    found = analysis.blocking(*(frame if link else frame.drop(columns="source") for frame in frames))
    blocks = [{r for r, b in members if b == block} for block in range(block_count + 1)]

    def pairs(records):
        return [(a, b) for a, b in combinations(records, 2) if a[0] != b[0] or not link]

    expected = counted(
        pairs(truth), lambda p: any(set(p) <= block for block in blocks), lambda p: truth[p[0]] == truth[p[1]]
    )
    assert matrix(found.classification) == expected
    assert (found.comparisons, len(found.lost)) == (sum(len(pairs(block)) for block in blocks), expected[2])


def test_counts_stay_exact_beyond_floats():
    assert exact_sum(np.array([2**40, 3]), np.array([2**40 - 1, 1])) == 2**40 * (2**40 - 1) + 3
    found = analysis.blocking(pd.DataFrame({"id": [1, 2], "block": [0, 0]}), size=10**9 + 3)
    assert found.reduction_ratio.numerator == (10**9 + 3) * (10**9 + 2) // 2 - 1
    assert analysis.classification(1, 0, 0, 2**60 + 1)["specificity"].denominator == 2**60 + 1


def test_contradictory_and_stray_labels_are_reported():
    scored = pd.DataFrame({"id_a": [1, 3, 5], "id_b": [2, 4, 6], "probability": [0.9, 0.9, 0.1]})
    labels = pd.DataFrame(
        {
            "unique_id_l": [2, 3, 4, 7],
            "unique_id_r": [1, 4, 3, 8],
            "clerical_match_score": [1.0, 1.0, 0.0, 1.0],
        }
    )
    found = analysis.evaluate(scored, labels)
    assert (matrix(found.in_file), found.unlabelled, found.contradictions, found.unmatched_truth) == (
        (1, 0, 0, 0),
        2,
        1,
        1,
    )
    assert found.all_pairs is None


def test_blocking_against_a_workspaces_verdicts(workspace):
    load(workspace, "id_a,id_b,verdict\n1,2,yes\n3,4,yes\n1,5,no\n6,7,", date="2026-01-05")
    found = blocking_by_verdicts(workspace, pd.DataFrame({"id": [1, 2, 3, 4, 5], "block": [0, 0, 1, 2, 0]}))
    assert (matrix(found.classification), found.lost) == ((1, 1, 1, 0), [("3", "4")])


def test_threshold_advice_needs_enough_reviews_and_no_blind_spot():
    score = np.linspace(0, 1, 2001)
    true, nothing = score > 0.5, np.zeros(2001, bool)
    full = curve(score, true, ~true, nothing, None, True)
    assert 0.49 < full.auto_link(0.01).threshold <= 0.501
    assert 0.5 < full.review(0.01).threshold < 0.51
    assert "Too few" in full.auto_link(0.001).text
    top = score > 0.7
    assert curve(score, top, nothing, ~top, None, True).auto_link(0.01).threshold > 0.69


def test_published_statistics():
    wilson = {
        (81, 263): (0.2553, 0.3662),
        (15, 148): (0.0624, 0.1605),
        (0, 20): (0, 0.1611),
        (1, 29): (0.0061, 0.1718),
    }
    for given_, limits in wilson.items():
        assert intervals.wilson(*given_) == pytest.approx(limits, abs=5e-5)
    assert intervals.cohen_kappa(np.array([[0, 4, 1], [0, 8, 0], [0, 1, 5]])) == pytest.approx(
        (0.4842, 0.2137, 0.7547), abs=5e-5
    )
    case = json.loads((ROOT / "tests/data/laney.json").read_text())
    limits = intervals.laney_limits(case["r"], case["n"])
    assert (limits.centre, limits.sigma_z) == pytest.approx((case["pbar"], case["sigma_z"]), abs=5e-5)
    assert [limits.low[0], limits.high[0]] == pytest.approx(case["week1_limits"], abs=5e-6)


def test_the_interface_imports_no_qt():
    code = "import sys, matchdesk.core.analysis; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def values(found):
    return {name: figure.value for name, figure in found.figures.items()} | dict(
        zip(("tp", "fp", "fn", "tn"), matrix(found), strict=True)
    )


@needs_cases
@pytest.mark.parametrize("file", ["splink-febrl3/predictions.csv", "splink-febrl4-link/predictions.parquet"])
def test_splinks_cases(file):
    expected = json.loads((CASES / file).with_name("expected.json").read_text())
    for threshold, at in expected["at_threshold"].items():
        found = analysis.evaluate(CASES / file, (CASES / file).with_name("truth.csv"), float(threshold))
        assert_contains({"in_file": values(found.in_file), "all_pairs": values(found.all_pairs)}, at)
        assert_contains({name: figure.value for name, figure in found.scores.items()}, expected["scores"])


@needs_cases
@pytest.mark.parametrize("case", ["blockingpy-census", "blockingpy-rldata"])
def test_blockingpys_cases(case):
    expected = json.loads((CASES / case / "expected.json").read_text())
    for truth, figures in expected["by_truth_file"].items():
        for read in (lambda path: path, pd.read_csv):
            found = analysis.blocking(
                read(CASES / case / "result.csv"), read(CASES / case / truth), expected["size"]
            )
            assert (found.mode, found.comparisons) == (expected["mode"], expected["comparisons"])
            assert_contains(
                values(found.classification) | {"rr": found.reduction_ratio.value},
                figures | {"rr": expected["reduction_ratio"]},
            )
