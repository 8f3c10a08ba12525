"""The part of speed.py that calls the core, on data frames in memory or an open workspace."""

import sys
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
from matchdesk.core import analysis
from matchdesk.core.compare.index import CautionIndex
from matchdesk.core.store.server import is_server
from matchdesk.core.workspace import Workspace
from speed import PASSPHRASE

folder, address = Path(sys.argv[1]), sys.argv[2]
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
    print(f"{name}\t{timeit.timeit(call, number=1)}")

with Workspace.open(address, "" if is_server(address) else PASSPHRASE) as workspace:
    # Under an edition of its own, so that the window still starts with no warning known.
    index, pairs = CautionIndex(workspace, b"benchmark"), np.arange(len(workspace.state.pairs))
    print(
        f"in the background: every pair's warnings\t{timeit.timeit(lambda: index.complete(pairs), number=1)}"
    )
