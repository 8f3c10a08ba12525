"""Times each path against its target.

python tests/benchmarks/speed.py [--pairs 10000 100000 1000000] [--shape typical] [--seed 1]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PASSPHRASE = "a benchmark's own phrase"
# In seconds at a million pairs; a string is a multiple of the baseline.
TARGETS = {
    "import": "2",
    "import, peak GB": 1.5,
    "kpi, all pairs": "1",
    "export pairs": "3",
    "--help": 0.3,
    "start screen": 1,
    "launch to first pair": "0.5",
    "decision, median": 0.008,
    "decision, 99th percentile": 0.016,
    "decision during a report, median": 0.008,
    "decision during a report, 99th percentile": 0.016,
    "a month's KPIs": 0.3,
    "KPIs after a decision": 0.05,
    "PDF, a month": 4,
    "PDF, all months": 4,
    "slowest filter": 0.2,
    "slowest sort": 0.2,
    "search": 0.2,
    "first filter by warning, a month": 0.2,
    "first filter by warning, all pairs": 0.2,
    "later filter by warning": 0.2,
    "slowest page change": 0.2,
    "longest stall: report": 0.1,
    "longest stall: export": 0.1,
    "longest stall: import": 0.1,
    "longest stall: packet": 0.1,
}


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def process(*args):
    """Seconds, and peak memory in GB where the system says."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, args)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    status, peak = (
        (lambda _, status, use: (status, use.ru_maxrss / 1e6))(*os.wait4(child.pid, 0))
        if hasattr(os, "wait4")
        else (child.wait(), 0)
    )
    assert status == 0, args
    return time.perf_counter() - start, peak


def script(name, *args):
    """Runs a sibling in a process of its own, and reads its lines of `name<tab>value`."""
    command = [sys.executable, Path(__file__).with_name(name), *map(str, args)]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {name: float(value) for name, value in (line.split("\t") for line in lines)}


def measure(folder, pairs, shape, seed):
    file, workspace, tool = folder / "pairs.csv", folder / "w.matchdesk", ("-m", "matchdesk.app")
    found = script("synthetic.py", file, pairs, seed, shape)
    script("synthetic.py", folder / "more.csv", pairs // 10, seed + 1, shape)
    process(*tool, "init", workspace)
    found["import"], found["import, peak GB"] = process(*tool, "import", workspace, file, "--ids", "shared")
    months = "\n".join(
        f"{year}-{month:02},{20 * pairs},{pairs}" for year in (2025, 2026) for month in range(1, 13)
    )
    (folder / "facts.csv").write_text(f"Month,EDS,TRP\n{months}")
    process(*tool, "facts", workspace, "--file", folder / "facts.csv")
    found["kpi, all pairs"] = process(*tool, "kpi", workspace, "--json")[0]
    found["export pairs"] = process(*tool, "export", workspace, "pairs", "--out", folder / "out.csv")[0]
    found["export merges"] = process(*tool, "export", workspace, "merges", "--out", folder / "out.csv")[0]
    found["verify"] = process(*tool, "verify", workspace)[0]
    found["--help"] = process(*tool, "--help")[0]
    found |= script("window_speed.py", "start", time.time())
    found |= script("window_speed.py", "launch", time.time(), workspace)
    return found | script("window_speed.py", "work", workspace, *["--warnings"] * (shape == "typical"))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--pairs", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--shape", default="typical")
    parser.add_argument("--seed", type=int, default=1)
    options, runs = parser.parse_args(), []
    for pairs in options.pairs:
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(MATCHDESK_PASSPHRASE=PASSPHRASE, XDG_CONFIG_HOME=folder)
            runs.append(measure(Path(folder), pairs, options.shape, options.seed))
    print("| seconds |", " | ".join(f"{pairs:,}" for pairs in options.pairs), "| target |")
    print("|---" * (len(runs) + 2) + "|")
    for name, last in runs[-1].items():
        target = TARGETS.get(name)
        limit = float(target) * runs[-1]["baseline"] if isinstance(target, str) else target
        verdict = (
            f"{limit:.3g}{', missed' * (last > limit)}" if limit and options.pairs[-1] == 1_000_000 else ""
        )
        print(f"| {name} |", " | ".join(f"{run[name]:.3g}" for run in runs), f"| {verdict} |")


if __name__ == "__main__":
    main()
