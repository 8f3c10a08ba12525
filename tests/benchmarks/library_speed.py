"""The Python interface's part of speed.py, on data frames that are already in memory."""

import sys
import time
from pathlib import Path

import pandas as pd
from matchdesk.core import analysis

folder = Path(sys.argv[1])
scored, truth, blocks = (
    pd.read_csv(folder / f"{name}.csv", dtype=dict.fromkeys(("id", "id_a", "id_b"), str))
    for name in ("scored", "truth", "blocks")
)
calls = {
    "analysis.scores": lambda: analysis.scores(scored.index % 3 > 0, scored["probability"]),
    "analysis.evaluate": lambda: analysis.evaluate(scored, truth),
    "analysis.blocking": lambda: analysis.blocking(blocks, truth),
}
for name, call in calls.items():
    start = time.perf_counter()
    call()
    print(f"{name}\t{time.perf_counter() - start}")
