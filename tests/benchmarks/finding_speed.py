"""`matchdesk find` on a synthetic extract in which one record in twenty is a duplicate.

python tests/benchmarks/finding_speed.py [RECORDS]
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from speed import PASSPHRASE, command
from synthetic import records

if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    person = np.arange(count) % (count - count // 20)
    extract = pd.DataFrame(
        {name: column.to_pandas() for name, column in records(person, np.random.default_rng(5)).items()}
    )
    os.environ["MATCHDESK_PASSPHRASE"] = PASSPHRASE
    with tempfile.TemporaryDirectory() as folder:
        file, workspace, out = (Path(folder, name) for name in ("extract.csv", "w.matchdesk", "found.csv"))
        extract.to_csv(file, index=False)
        command("init", workspace)
        seconds, peak = command("find", workspace, file)
        command("export", workspace, "pairs", "--out", out)
        found, owner = pd.read_csv(out, dtype=str, usecols=["id_a", "id_b"]), pd.Series(person, extract["id"])
    true = (owner[found["id_a"]].to_numpy() == owner[found["id_b"]].to_numpy()).sum()
    print(
        f"{seconds:.0f} s, {peak:.1f} GB; {true:,} of {count // 20:,} true pairs among {len(found):,} queued"
    )
