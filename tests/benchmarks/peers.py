"""The Python interface beside scikit-learn and BlockingPy, on a million rows in memory.

python tests/benchmarks/peers.py [PYTHON_WITH_BLOCKINGPY]
"""

import subprocess
import sys
import time

import numpy as np
import pandas as pd

ROWS = 1_000_000


def best(action):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def blocking_case(link):
    """As BlockingPy lays them out. One true pair in twenty is lost."""
    rng = np.random.default_rng(4)
    x = rng.permutation(ROWS) if link else np.arange(ROWS) // 4 * 4
    astray = rng.random(ROWS) < 0.05
    near = np.where(astray, rng.permutation(x), x)
    result = pd.DataFrame({"x": near, "y": np.arange(ROWS), "block": near, "dist": 0.1})
    if link:
        return result, pd.DataFrame({"x": x, "y": np.arange(ROWS), "block": np.arange(ROWS)})
    return result[result.y % 4 > 0], pd.DataFrame({"x": np.arange(ROWS), "block": np.arange(ROWS) // 2})


def blockingpy():
    from blockingpy import Blocker
    from blockingpy.blocking_result import BlockingResult

    for link in (False, True):
        result, truth = blocking_case(link)
        found = BlockingResult(
            result, "faiss", not link, (ROWS, ROWS), None, None, None, np.array([]), reduction_ratio=0.5
        )
        counts = Blocker().eval(found, truth).confusion.to_numpy()
        print(best(lambda found=found, truth=truth: Blocker().eval(found, truth)), counts[0, 0])


def main():
    from matchdesk.core import analysis
    from sklearn import metrics

    rng = np.random.default_rng(3)
    score = rng.beta(0.5, 0.5, ROWS)
    true = rng.random(ROWS) < score
    calls = (
        metrics.roc_auc_score,
        metrics.average_precision_score,
        metrics.log_loss,
        metrics.mean_absolute_error,
        metrics.mean_squared_error,
    )
    theirs = best(
        lambda: ([call(true, score) for call in calls], metrics.confusion_matrix(true, score >= 0.5))
    )
    rows = [("score metrics and confusion matrix", best(lambda: analysis.scores(true, score)), theirs)]
    peer = (
        subprocess.run(
            [sys.argv[1], __file__, "--peer"], check=True, stdout=subprocess.PIPE, text=True
        ).stdout.split()
        if sys.argv[1:]
        else None
    )
    for link, name in enumerate(("blocking, deduplication", "blocking, linkage")):
        case = blocking_case(link)
        assert not peer or analysis.blocking(*case).classification.tp == int(peer[2 * link + 1])
        rows.append(
            (
                name,
                best(lambda case=case: analysis.blocking(*case)),
                float(peer[2 * link]) if peer else np.nan,
            )
        )
    for name, ours, theirs in rows:
        print(f"| {name} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f}x |")
    ids = np.arange(ROWS)
    truth = pd.DataFrame({"id": ids, "entity_id": ids // 2})
    for name, block in (("one block of a million", ids * 0), ("half a million blocks of two", ids // 2)):
        frame = pd.DataFrame({"id": ids, "block": block})
        print(f"| {name} | {best(lambda frame=frame: analysis.blocking(frame, truth)):.3f} | | |")


if __name__ == "__main__":
    blockingpy() if sys.argv[1:] == ["--peer"] else main()
