"""Times each path against its target.

python tests/benchmarks/speed.py [--pairs 10000 100000 1000000] [--shapes typical ...] [--seed 1]
    [--workbooks] [--server postgresql://name@server/an-empty-database]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

PASSPHRASE = "a benchmark's own phrase"
MONTH = "2026-06"
MILLION = 1_000_000
MOST_GROWTH = 12  # from a tenth of a million pairs
# In seconds at a million pairs, for each name that begins so. A string is a multiple of the baseline.
TARGETS = {
    "import, whole": "2",
    "import, peak GB": 1.5,
    "kpi": "1",
    "export pairs": "3",
    "--help": 0.3,
    "start screen": 1,
    "launch": "0.5",
    "decision, median": 0.008,
    "decision, 99th": 0.016,
    "KPIs of a month": 0.3,
    "KPIs after": 0.05,
    "PDF of": 4,
    "first rows": 0.2,
    "longest stall": 0.1,
}


def command(*args):
    """Seconds, and peak memory in GB where the system says."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "matchdesk.app", *map(str, args)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    if hasattr(os, "wait4"):
        _, status, use = os.wait4(child.pid, 0)
        peak = use.ru_maxrss / 1e6
    else:
        status, peak = child.wait(), 0
    assert status == 0, args
    return time.perf_counter() - start, peak


def script(name, *args):
    """Runs a sibling in a process of its own, and reads its lines of `name<tab>value`."""
    call = [sys.executable, Path(__file__).with_name(name), *map(str, args)]
    lines = subprocess.run(call, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {name: float(value) for name, value in (line.split("\t") for line in lines)}


def commands(named):
    return {name: command(*args)[0] for name, args in named.items()}


def measure(folder, pairs, shape, options):
    workspace, out = options.server or folder / "w.matchdesk", ("--out", folder / "out.csv")
    found = script("synthetic.py", folder, pairs, options.seed, shape)
    command("init", workspace)
    found["import, whole process"], found["import, peak GB"] = command(
        "import", workspace, folder / "pairs.csv", "--ids", "shared"
    )
    if shape == "long-log":
        script("history.py", workspace, folder)
    packet, truth = folder / "c.mdpacket", ("--truth", folder / "truth.csv")
    found |= commands(
        {
            "--help": ["--help"],
            "facts": ["facts", workspace, "--file", folder / "facts.csv"],
            "kpi, all pairs": ["kpi", workspace, "--json"],
            "report": ["report", workspace, "--period", MONTH, "--out", folder / "out.pdf"],
            **{
                f"export {what}": ["export", workspace, what, *out]
                for what in ("pairs", "decisions", "merges", "audit")
            },
            "verify": ["verify", workspace],
            "evaluate": ["evaluate", folder / "scored.csv", *truth],
            "blocking": ["blocking", folder / "blocks.csv", *truth],
        }
    )
    if options.workbooks:
        book, other = folder / "out.xlsx", folder / "other.matchdesk"
        command("init", other)
        for name, args in (
            ("workbook export", ("export", workspace, "pairs", "--out", book)),
            ("workbook import", ("import", other, book, "--ids", "shared")),
        ):
            found[name], found[f"{name}, peak GB"] = command(*args)
    found |= script("library_speed.py", folder, workspace)
    found |= script("window_speed.py", "start", time.time())
    found |= script("window_speed.py", "launch", time.time(), workspace)
    found |= script("window_speed.py", "work", workspace, folder)
    handout = ("--reviewer", "r9", "--count", 500, "--out", packet)
    return found | commands(
        {
            **({} if options.server else {"backup": ["backup", workspace]}),
            "packet create": ["packet", "create", workspace, *handout],
            "packet merge": ["packet", "merge", workspace, packet],
            **({} if shape == "all-decided" else {"sample": ["sample", workspace, "--period", "all", *out]}),
            "decide, a tenth of the pairs": ["decide", workspace, folder / "verdicts.csv"],
            "import the same pairs again": ["import", workspace, folder / "pairs.csv", "--date", "backlog"],
            "withdraw": ["withdraw", workspace, 1],
        }
    )


def cell(name, runs, pairs, shape):
    """A figure that misses a target is marked."""
    run, smaller = runs[pairs, shape], runs.get((pairs // 10, shape), {})
    if name not in run:
        return ""
    target = target_of(name)
    limit = float(target) * run["baseline"] if isinstance(target, str) else target
    missed = (limit and run[name] > limit) or run[name] > MOST_GROWTH * smaller.get(name, run[name])
    return f"{run[name]:.3g}" + " (missed)" * bool(missed and pairs == MILLION and name != "baseline")


def target_of(name):
    return next((target for start, target in TARGETS.items() if name.startswith(start)), 0)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--pairs", type=int, nargs="+", default=[10_000, 100_000, MILLION])
    parser.add_argument("--shapes", nargs="+", default=["typical"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workbooks", action="store_true")
    parser.add_argument("--server", help="For one size and one shape.")
    options, runs = parser.parse_args(), {}
    for shape, pairs in product(options.shapes, options.pairs):
        with tempfile.TemporaryDirectory() as folder:
            secrets = dict.fromkeys(("MATCHDESK_PASSPHRASE", "MATCHDESK_PACKET_PASSPHRASE"), PASSPHRASE)
            os.environ.update(secrets, XDG_CONFIG_HOME=folder)
            runs[pairs, shape] = measure(Path(folder), pairs, shape, options)
    titles = [f"{pairs:,}" if len(options.shapes) == 1 else shape for pairs, shape in runs]
    print("| seconds |", " | ".join(titles), "| target |")
    print("|---" * (len(runs) + 2) + "|")
    for name in dict.fromkeys(name for run in runs.values() for name in run):
        target = target_of(name)
        shown = f"{target}x baseline" if isinstance(target, str) else target or ""
        print(f"| {name} |", " | ".join(cell(name, runs, *key) for key in runs), f"| {shown} |")


if __name__ == "__main__":
    main()
