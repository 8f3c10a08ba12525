"""MATCHDESK_KILLS sets the number of kills; the long form is 200."""

import os
import random
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest
from matchdesk.core.exporting.exporting import export
from matchdesk.core.importing.importing import import_pairs
from matchdesk.core.importing.request import Request
from matchdesk.core.model import Verdict
from matchdesk.core.problems import Problem, WrongPassphrase
from matchdesk.core.review.deciding import decide
from matchdesk.core.safety import backups
from matchdesk.core.safety.passphrases import change_passphrase
from matchdesk.core.safety.upkeep import keep_up
from matchdesk.core.safety.verifying import verify
from matchdesk.core.store import migrating, sharing
from matchdesk.core.store.cipher import check_strength
from matchdesk.core.store.events import Kind
from matchdesk.core.workspace import Workspace
from support import PASSPHRASE, ROOT, counts, exported, figures, load, numbered_pairs

OTHER = "another whole phrase"


def open_either(path):
    try:
        return Workspace.open(path, PASSPHRASE), PASSPHRASE
    except WrongPassphrase:
        return Workspace.open(path, OTHER), OTHER


def test_a_kill_at_any_moment_loses_nothing(workspace, tmp_path):
    load(workspace, numbered_pairs(500))
    workspace.close()
    rng, acknowledged, secret = random.Random(9), set(), PASSPHRASE
    for round_ in range(int(os.environ.get("MATCHDESK_KILLS", "6"))):
        script = ROOT / "tests/core/busy_program.py"
        command = [
            sys.executable,
            script,
            workspace.access.path,
            secret,
            OTHER if secret == PASSPHRASE else PASSPHRASE,
            str(round_),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
            assert program.stdout.readline() == "ready\n"
            time.sleep(rng.uniform(0, 0.9))
            assert program.poll() is None
            program.kill()
            acknowledged.update(line for line in program.stdout.read().split() if len(line) == 32)
        after, secret = open_either(workspace.access.path)
        with after:
            assert verify(after).faults == []
            assert after.store.known_ids(sorted(acknowledged)) == acknowledged
            assert counts(after)["TEM"] % 500 == 0
            assert all(h.body["reviewer"] for h in after.register.events[Kind.RETURN])
            assert len(after.store.events_of([Kind.SKIP])) == 3 * len(after.register.events[Kind.RETURN])
            keep_up(after)
        with Workspace.open(backups.backups_of(workspace.access.path)[0].path, secret) as backup:
            assert verify(backup).faults == []
        if (tmp_path / "out.csv").exists():
            assert (tmp_path / "out.csv").read_bytes().count(b"\n") % 500 == 1
    assert acknowledged


def test_the_whole_workflow_leaks_nothing_and_uses_no_network(tmp_path):
    folders = {name: tmp_path / name for name in ("HOME", "TMPDIR", "work")}
    for folder in folders.values():
        folder.mkdir(exist_ok=True)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("XDG_")} | {
        k: str(v) for k, v in folders.items()
    }
    result = subprocess.run(
        [sys.executable, ROOT / "tests/core/marked_workflow.py"],
        cwd=folders["work"],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    assert "Zqx" not in result.stdout + result.stderr and result.stdout.count("refused") == 4


def test_a_full_disk_is_told_and_nothing_is_lost(workspace):
    load(workspace, numbered_pairs(3))
    with workspace.store._transaction() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
    for action in (
        lambda: load(workspace, numbered_pairs(5000)),
        lambda: decide(workspace, 0, Verdict.TRUE, note="x" * 10**6),
    ):
        with pytest.raises(Problem, match="disk is full"):
            action()
    assert (counts(workspace)["PENDING"], verify(workspace).faults) == (3, [])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")
def test_a_vanished_file_is_told(workspace, tmp_path):
    load(workspace, numbered_pairs(1))
    workspace.access.path.rename(tmp_path / "elsewhere")
    with pytest.raises(Problem, match="nothing was saved"):
        decide(workspace, 0, Verdict.TRUE)
    (tmp_path / "elsewhere").rename(workspace.access.path)
    decide(workspace, 0, Verdict.TRUE)
    assert counts(workspace)["TP"] == 1


def test_a_read_only_folder_is_told(workspace, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("pathlib.Path.write_text", refuse)
    with pytest.raises(Problem, match="cannot be written to"):
        Workspace(workspace.access)


def test_another_computer_is_told_who_has_it(workspace, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "second-desk")
    with pytest.raises(Problem, match=f"is open for {workspace.user} on"):
        Workspace(workspace.access)


def test_a_network_share_gets_no_write_ahead_log(new_workspace, monkeypatch):
    monkeypatch.setattr(sharing, "on_network", lambda _: True)
    workspace = new_workspace()
    load(workspace, numbered_pairs(1))
    assert not list(workspace.access.path.parent.glob("*-wal"))


def test_an_export_is_private_masked_inert_and_never_replaces_an_input(workspace, tmp_path):
    (source := tmp_path / "in.csv").write_text(
        "id_a,id_b,date,ssn_a,ssn_b,last_name_a,last_name_b\n1,2,2026-01-05,321-45-6789,,=cmd(),@x\n"
    )
    import_pairs(workspace, Request(source))
    assert [exported(workspace)[0][name] for name in ("ssn_a", "last_name_a", "last_name_b")] == [
        "***-**-6789",
        "'=cmd()",
        "'@x",
    ]
    Workspace.create(tmp_path / "other.csv", PASSPHRASE).close()
    for target in (source, tmp_path / "other.csv"):
        with pytest.raises(Problem, match="so that it is not lost"):
            export(workspace, "pairs", target)
    export(workspace, "pairs", tmp_path / "out.xlsx")
    assert sys.platform == "win32" or (tmp_path / "out.xlsx").stat().st_mode & 0o077 == 0
    assert exported(workspace, "audit")[0]["detail"] == "pairs, 1 row, out.xlsx"


def test_a_new_passphrase_reaches_the_backups_and_ends_the_old_recovery_key(workspace):
    load(workspace, numbered_pairs(2))
    old, before, backup = workspace.access, figures(workspace), backups.back_up(workspace.access)
    with pytest.raises(Problem, match="also open"):
        change_passphrase(old, OTHER)
    workspace.close()
    new = change_passphrase(old, OTHER)
    for path in (old.path, backup):
        for secret in (PASSPHRASE, old.recovery_key):
            with pytest.raises(WrongPassphrase):
                Workspace.open(path, secret)
        with Workspace.open(path, new.recovery_key.lower()) as opened:
            assert figures(opened) == before


def test_a_backup_comes_before_a_migration(workspace, monkeypatch):
    monkeypatch.setattr(migrating, "REVISION", "0002")
    Workspace(workspace.access).close()
    assert len(backups.backups_of(workspace.access.path)) == 1


def test_backups_thin_with_age():
    now = datetime(2026, 6, 15, 12, tzinfo=UTC)
    every = [backups.Backup(now - timedelta(hours=hours), hours) for hours in range(24 * 500)]
    kept = [
        backup.path for backup in sorted(set(every) - set(backups.surplus_backups(every, now)), reverse=True)
    ]
    assert kept[:9] == list(range(9)) and 25 < len(kept) < 40 and 24 * 330 < kept[-1] <= 24 * 366


@pytest.mark.parametrize("weak", ["short", "aaaaaaaaaaaa", "Password2026!", "1234567890"])
def test_weak_passphrases_are_refused(weak):
    with pytest.raises(Problem, match="passphrase is too"):
        check_strength(weak)
