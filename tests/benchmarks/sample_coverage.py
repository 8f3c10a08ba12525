"""How often the sampler's 95% interval covers the truth, and how many reviews it takes.

python tests/benchmarks/sample_coverage.py [RUNS]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matchdesk.core.metrics import estimates
from matchdesk.core.metrics.intervals import Z

CASES = Path(__file__).parents[3] / "shared" / "cases"


def populations():
    rng = np.random.default_rng(1)
    score = rng.beta(0.4, 0.6, 40_000)
    yield "well calibrated", score, rng.random(len(score)) < score
    yield "poorly calibrated", score, rng.random(len(score)) < 0.04 + 0.9 * score**3
    yield "useless", score, rng.random(len(score)) < 0.3
    yield "2% errors throughout", score, (score > 0.5) ^ (rng.random(len(score)) < 0.02)
    yield "no scores", np.full(len(score), np.nan), rng.random(len(score)) < 0.1
    for case in ("splink-febrl3", "splink-febrl4-link") if CASES.is_dir() else ():
        pairs, truth = (
            pd.read_parquet(CASES / case / "predictions.parquet"),
            pd.read_csv(CASES / case / "truth.csv"),
        )
        keys = [name for name in ("source_dataset", "unique_id") if name in truth]
        entity = truth.astype(str).set_index(keys)["entity_id"]
        a, b = (
            entity[
                pairs[[f"{k}_{side}" for k in keys]]
                .astype(str)
                .set_index([f"{k}_{side}" for k in keys])
                .index
            ]
            for side in "lr"
        )
        yield case, pairs["match_probability"].to_numpy(), a.to_numpy() == b.to_numpy()


def simulate(score, true, runs, margin=0.02):
    """Coverage, mean reviews, and the reviews that a simple random sample needs."""
    stratum = estimates.stratify(score)
    sizes, trues = np.bincount(stratum), np.bincount(stratum, true).astype(int)
    covered, reviews = 0, 0
    for seed in range(runs):
        rng, hits, drawn = np.random.default_rng(seed), np.zeros_like(sizes), np.zeros_like(sizes)
        while (more := estimates.next_draws(hits, drawn, sizes - drawn, len(true), margin)).any():
            hits += rng.hypergeometric(trues - hits, sizes - drawn - trues + hits, more)
            drawn += more
        estimate = estimates.estimate_rest(hits, drawn, sizes - drawn)
        covered += estimate.low <= true.sum() - hits.sum() <= estimate.high
        reviews += drawn.sum()
    simple = Z**2 * true.mean() * (1 - true.mean()) / margin**2
    return covered / runs, reviews / runs, simple / (1 + (simple - 1) / len(true))


if __name__ == "__main__":
    for name, *population in populations():
        coverage, reviews, simple = simulate(*population, runs=int(sys.argv[1]) if sys.argv[1:] else 1000)
        print(f"| {name} | {coverage:.1%} | {reviews:,.0f} | {simple:,.0f} |")
