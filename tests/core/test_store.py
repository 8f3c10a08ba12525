"""These run on SQLCipher and, where there is one, on PostgreSQL."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from matchdesk.core.importing.importing import import_pairs, withdraw
from matchdesk.core.model import Verdict
from matchdesk.core.problems import Cancelled, Problem, WrongPassphrase
from matchdesk.core.review.deciding import decide, undo_last
from matchdesk.core.safety.verifying import verify
from matchdesk.core.store import schema
from matchdesk.core.workspace import Workspace
from postgres import PASSWORD
from sqlalchemy import text
from support import PASSPHRASE, counts, figures, load, load_worked_example, numbered_pairs


@pytest.fixture(params=["file", "server"])
def place(request, tmp_path):
    if request.param == "file":
        return tmp_path / "w.matchdesk", PASSPHRASE
    server = request.getfixturevalue("server")
    return server.address(server.new_database()), PASSWORD


@pytest.fixture
def workspace(place):
    with Workspace.create(*place) as made:
        yield made


def sql(workspace, statement):
    with workspace.store._transaction() as connection:
        result = connection.execute(text(statement))
        return result.all() if result.returns_rows else None


def unguard(workspace, trigger, table):
    sql(workspace, f"DROP TRIGGER {trigger}" + f" ON {table}" * workspace.store.shared)


def test_the_migration_makes_the_schema(workspace):
    with workspace.store._transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_the_log_cannot_be_changed(workspace):
    replace = "TRUNCATE log" if workspace.store.shared else "INSERT OR REPLACE INTO log SELECT * FROM log"
    for statement in ("UPDATE log SET actor = 'x'", "DELETE FROM log", replace):
        with pytest.raises(Problem, match="append-only"):
            sql(workspace, statement)


@pytest.mark.parametrize("seq", [0, -5])
def test_an_event_slipped_in_before_the_first_is_found(workspace, seq):
    copied = "kind, at, actor, body, hash"
    sql(workspace, f"INSERT INTO log (seq, id, {copied}) SELECT {seq}, 'x', {copied} FROM log WHERE seq = 1")
    assert verify(workspace).faults == ["The log was changed or cut at event 1."]


def test_undo_appends(workspace):
    load(workspace, numbered_pairs(2))
    made = decide(workspace, 1, Verdict.TRUE, "Entry error", "Seen in the chart")
    undo_last(workspace)
    decision, undo = workspace.store.events_after(workspace.seq - 2)
    assert (decision.actor, decision.body["note"], undo.undoes) == (
        workspace.user,
        "Seen in the chart",
        made.id,
    )
    assert counts(workspace)["PENDING"] == 2


def test_two_writers_keep_one_chain(workspace, place):
    load(workspace, numbered_pairs(6))
    with Workspace.open(*place) as other:
        for pair in range(6):
            decide((workspace, other)[pair % 2], pair, Verdict.TRUE)
        workspace.catch_up()
        assert figures(workspace) == figures(other)
    assert counts(workspace)["TP"] == 6
    assert verify(workspace).faults == []


def test_verify_finds_a_rewritten_event_and_a_lost_batch(workspace):
    load_worked_example(workspace)
    head = verify(workspace).head
    assert verify(workspace, head=head).faults == []
    assert "does not contain" in verify(workspace, head="0123456789ab").faults[0]
    unguard(workspace, "log_no_update", "log")
    sql(workspace, "UPDATE log SET actor = 'someone' WHERE seq = 2")
    sql(workspace, "DELETE FROM batches WHERE part = 'versions'")
    assert [fault.split()[1] for fault in verify(workspace).faults] == ["log", "data"]


def test_a_wrong_secret_and_a_newer_format_have_their_own_messages(workspace, place):
    with pytest.raises(WrongPassphrase):
        Workspace.open(place[0], "not the right one")
    with pytest.raises(Problem, match="already"):
        Workspace.create(*place)
    sql(workspace, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Problem, match="newer version"):
        Workspace.open(*place)


@pytest.mark.parametrize("at", [0.1, 0.4, 0.6, 0.89])
def test_a_cancelled_import_leaves_nothing(workspace, at):
    def cancel(stage, share):
        if share >= at:
            raise Cancelled

    with pytest.raises(Cancelled):
        load(workspace, numbered_pairs(3), run=lambda w, request: import_pairs(w, request, cancel))
    assert (workspace.seq, sql(workspace, "SELECT count(*) FROM batches")[0][0]) == (1, 0)


def test_withdrawing_takes_back_the_files_verdicts_and_keeps_peoples(workspace):
    content = "id_a,id_b,date,verdict\n1,2,2026-01-05,\n3,4,2026-01-05,no"
    load(workspace, content)
    decide(workspace, 0, Verdict.TRUE)
    withdraw(workspace, 0)
    assert counts(workspace)["TEM"] == 0
    assert load(workspace, content.replace(",no", ",")).new == 2
    assert [counts(workspace)[name] for name in ("TP", "FPMP", "PENDING")] == [1, 0, 1]
