"""What many tests share."""

import csv
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from matchdesk.core import facts
from matchdesk.core.exporting.exporting import export
from matchdesk.core.importing.importing import import_pairs
from matchdesk.core.importing.request import Request
from matchdesk.core.period import Period
from matchdesk.core.summary.kpis import kpis_of

PASSPHRASE = "correct horse battery"
ROOT = Path(__file__).parent.parent
WORKED = ROOT / "tests" / "data" / "worked-example"
CASES = ROOT.parent / "shared" / "cases"
needs_cases = pytest.mark.skipif(
    not CASES.is_dir(), reason="other projects' data is not beside this checkout"
)


def load(workspace, content, run=import_pairs, **options):
    """Imports text or bytes as a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pairs.csv")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run(workspace, Request(path, **options))


def load_worked_example(workspace):
    import_pairs(workspace, Request(WORKED / "pairs.csv"))
    enter_worked_facts(workspace)
    return workspace


def enter_worked_facts(workspace):
    given = json.loads((WORKED / "facts.json").read_text())
    facts.enter(workspace, {Period.parse(p): {n.upper(): v for n, v in f.items()} for p, f in given.items()})


def figures(workspace, period="all"):
    return kpis_of(workspace, facts.period_named(workspace, period)).as_json()


def counts(workspace, period="all"):
    return figures(workspace, period)["counts"]


def exported(workspace, what="pairs", **options):
    with tempfile.TemporaryDirectory() as folder:
        export(workspace, what, Path(folder, "out.csv"), **options)
        return list(csv.DictReader(io.StringIO(Path(folder, "out.csv").read_text("utf-8-sig"))))


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def numbered_pairs(count, day="2026-01-05"):
    """Pairs that share no record, with falling scores, so that pair n is the nth in the queue."""
    rows = [
        (f"A{n}", f"B{n}", day, round(1 - n / (count + 1), 6), f"Last{n}", f"Last{n}") for n in range(count)
    ]
    return as_csv([("id_a", "id_b", "date", "probability", "last_name_a", "last_name_b"), *rows])


def records_of(workspace, *pairs):
    return sorted(
        {int(side[pair]) for side in (workspace.state.pairs.a, workspace.state.pairs.b) for pair in pairs}
    )


def assert_contains(found, expected, place=""):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(found[key], value, f"{place}.{key}")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, abs=1e-9), place
    else:
        assert found == expected, place


def matchdesk(*args, **options):
    command = [sys.executable, "-m", "matchdesk.app", *map(str, args)]
    return subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False, **options
    )


def pdf_text(path):
    from pypdf import PdfReader

    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
