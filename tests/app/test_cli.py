import json
import os
import re
import shlex
import shutil

import pytest
import typer
from matchdesk.app.cli import app
from matchdesk.core.metrics.catalog import CATALOG, COUNTS
from support import ROOT, WORKED, assert_contains, matchdesk, pdf_text

MANUAL = (ROOT / "docs/commands.md").read_text("utf-8")


def test_the_manuals_commands_run(tmp_path):
    shutil.copy(WORKED / "pairs.csv", tmp_path)
    results = {}
    for line in re.search(r"```sh\n(.*?)```", MANUAL, re.S)[1].splitlines():
        results[line.split()[1]] = result = matchdesk(*shlex.split(line)[1:], cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    assert_contains(
        json.loads(results["kpi"].stdout), json.loads((WORKED / "expected.json").read_text())["2026-01"]
    )
    assert "Target ≤ 2.00% missed" in pdf_text(tmp_path / "january.pdf")
    assert (tmp_path / "drawn.csv").read_text("utf-8").count("0028") == 1


def test_the_manuals_python_runs():
    code = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]
    assert code.count("assert ") > 3
    exec(code, {})


def test_every_command_and_metric_is_documented():
    def names(group, prefix):
        for name, command in group.commands.items():
            yield from (
                names(command, f"{prefix} {name}") if hasattr(command, "commands") else [f"{prefix} {name}"]
            )

    assert [
        name for name in names(typer.main.get_command(app), "matchdesk") if f"| `{name}" not in MANUAL
    ] == []
    metrics = (ROOT / "docs/metrics.md").read_text("utf-8")
    assert [name for name in (*CATALOG, *COUNTS) if f"`{name}`" not in metrics] == []
    assert [name for name, metric in CATALOG.items() if metric.meaning not in metrics] == []


def test_the_demo_needs_no_display_and_no_passphrase(tmp_path):
    bare = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "MATCHDESK_PASSPHRASE")
    }
    result = matchdesk("demo", "--out", tmp_path, env=bare)
    assert (result.returncode, "window was not opened" in result.stderr, "TMR" in result.stdout) == (
        0,
        True,
        True,
    )
    assert "Synthetic data" in pdf_text(tmp_path / "report.pdf")
    assert json.loads(matchdesk("kpi", tmp_path / "demo.matchdesk", "--json", env=bare).stdout)["provisional"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("kpi missing.matchdesk", "no workspace at"),
        ("kpi pairs.csv", "not a MatchDesk workspace"),
        ("import w0.matchdesk pairs.csv", "--date YYYY-MM-DD"),
        (
            "import w0.matchdesk pairs.csv --date backlog",
            "pairs.csv, row 3, column id_b: the record is paired with itself",
        ),
        ("export w0.matchdesk pairs --out nowhere/out.csv", "could not be written"),
        ("blocking pairs.csv", "needs the columns"),
    ],
)
def test_a_failure_is_one_message_with_no_traceback(workspace, tmp_path, command, message):
    (tmp_path / "pairs.csv").write_text("id_a,id_b\n1,2\n3,3\n")
    result = matchdesk(*command.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout, "Traceback" in result.stderr) == (1, "", False)
    assert message in result.stderr


def test_evaluate_and_blocking_write_json_and_a_pdf(tmp_path):
    (tmp_path / "scored.csv").write_text("id_a,id_b,match_weight\n1,2,4\n1,3,-2\n")
    (tmp_path / "truth.csv").write_text("id,entity_id\n1,a\n2,a\n3,b\n4,b\n")
    (tmp_path / "blocks.csv").write_text("id,block\n1,Smith\n2,Smith\n3,Smith\n")
    scored = matchdesk(
        "evaluate", "scored.csv", "--truth", "truth.csv", "--json", "--out", "e.pdf", cwd=tmp_path
    )
    assert_contains(json.loads(scored.stdout), {"all_pairs": {"tp": 1, "fn": 1, "tn": 4}, "unlabelled": 0})
    blocked = matchdesk(
        "blocking", "blocks.csv", "--truth", "truth.csv", "--json", "--out", "b.pdf", cwd=tmp_path
    )
    assert_contains(
        json.loads(blocked.stdout), {"mode": "dedup", "reduction_ratio": {"value": 0.5}, "lost": [["3", "4"]]}
    )
    assert "Over all possible pairs" in pdf_text(tmp_path / "e.pdf")
    assert "Smith" not in pdf_text(tmp_path / "b.pdf")


def test_doctor_passes():
    result = matchdesk("doctor")
    assert (result.returncode, result.stdout.count("ok ") >= 4) == (0, True), result.stdout
