import numpy as np
import pytest
from benchmarks.sample_coverage import populations, simulate
from matchdesk.core.importing.deciding import import_verdicts
from matchdesk.core.model import Origin, Verdict
from matchdesk.core.period import Period
from matchdesk.core.review.deciding import decide
from matchdesk.core.review.selection import Selection
from matchdesk.core.review.session import Session
from matchdesk.core.sampling import draw_sample
from matchdesk.core.summary.algorithm import curve_of
from support import as_csv, figures, load

JANUARY = Period.parse("2026-01")


@pytest.mark.parametrize("population", list(populations()), ids=lambda population: population[0])
def test_the_interval_covers_the_truth(population):
    coverage, reviews, simple = simulate(*population[1:], runs=300)
    assert coverage >= 0.93
    assert reviews <= simple / 4 or "splink" not in population[0]


def scored(workspace, count=3000, origin="algorithm", seed=0):
    rng = np.random.default_rng(seed)
    score = rng.beta(0.2, 0.3, count) * (1 if origin == "algorithm" else 0.3)
    rows = [(f"{origin}{seed}a{n}", f"{origin}{seed}b{n}", s) for n, s in enumerate(score)]
    load(
        workspace,
        as_csv([("id_a", "id_b", "probability"), *rows]),
        date="2026-01-05",
        origin=Origin.named(origin),
    )
    return rng.random(count) < score


def work_through(workspace, true, origin=Origin.ALGORITHM, margin=5):
    draw_sample(workspace, JANUARY, origin, margin, seed=3)
    session = Session(workspace)
    session.start(Selection("sample"))
    while session.pair is not None:
        session.decide(Verdict.TRUE if true[session.pair] else Verdict.FALSE)
        if session.pair is None:
            session.look_again()
    return figures(workspace, "2026-01")


def covers(figure, truth):
    return figure["estimate"]["low"] <= truth <= figure["estimate"]["high"]


def test_samples_of_each_origin_estimate_the_final_figures(workspace):
    listed, audit, linked = (scored(workspace, origin=origin) for origin in ("algorithm", "audit", "linked"))
    true = np.concatenate((listed, audit, linked))
    found = work_through(workspace, true)
    estimate = found["kpis"]["TMR"]["estimate"]
    assert estimate["high"] - estimate["low"] <= 10 and found["samples"][0]["reviewed"] < 200
    assert covers(found["kpis"]["FPMR"], 100 - 100 * listed.mean()) and covers(
        found["classification"]["precision"], listed.mean()
    )
    assert found["kpis"]["IMR"]["estimate"]["high"] > 0 == found["kpis"]["IMR"]["estimate"]["value"]
    assert "estimate" not in found["kpis"]["FNR"]
    curve = curve_of(workspace, JANUARY)
    assert curve.trues[-1] + curve.falses[-1] == pytest.approx(3000)
    work_through(workspace, true, Origin.AUDIT)
    found = work_through(workspace, true, Origin.LINKED)
    assert covers(found["kpis"]["FNR"], 100 * audit.sum() / 3000)
    assert covers(found["classification"]["recall"], listed.sum() / (listed.sum() + audit.sum()))
    assert covers(found["classification"]["specificity"], (~audit).sum() / ((~audit).sum() + (~listed).sum()))
    assert covers(found["kpis"]["FALSE_LINK_RATE"], 100 - 100 * linked.mean())


def test_a_seed_repeats_and_a_skipped_pair_is_not_replaced(new_workspace):
    drawn = []
    for workspace in (new_workspace(), new_workspace()):
        scored(workspace)
        drawn.append(draw_sample(workspace, JANUARY, seed=7).awaiting.tolist())
    assert drawn[0] == drawn[1]
    for pair in drawn[0][1:]:
        decide(workspace, pair, Verdict.FALSE)
    assert draw_sample(workspace, JANUARY).awaiting.tolist() == drawn[0][:1]


def test_known_pairs_count_exactly_and_later_imports_are_not_covered(workspace):
    true = scored(workspace)
    before = work_through(workspace, true)["kpis"]["TMR"]["estimate"]
    scored(workspace, 500, seed=1)
    found = figures(workspace, "2026-01")
    assert (found["kpis"]["TMR"]["estimate"], found["samples"][0]["uncovered"]) == (before, 500)
    rows = [(f"algorithm0a{n}", f"algorithm0b{n}", verdict) for n, verdict in enumerate(true)]
    load(workspace, as_csv([("id_a", "id_b", "verdict"), *rows]), run=import_verdicts)
    assert list(figures(workspace, "2026-01")["kpis"]["TMR"]["estimate"].values()) == pytest.approx(
        [100 * true.mean()] * 3
    )
