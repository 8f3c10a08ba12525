import json
import re
import subprocess
import sys
import time
from collections import Counter

import pytest
from matchdesk.core.model import Verdict
from matchdesk.core.problems import Problem
from matchdesk.core.review.session import Session
from matchdesk.core.safety.copying import copy_workspace
from matchdesk.core.safety.verifying import verify
from matchdesk.core.store import server as servers
from matchdesk.core.store.events import Kind
from matchdesk.core.workspace import Workspace
from postgres import PASSWORD
from support import PASSPHRASE, ROOT, figures, load, load_worked_example, numbered_pairs

psycopg = pytest.importorskip("psycopg")
REVIEWER = """
import json, sys, time
from matchdesk.core.facts import whole_span
from matchdesk.core.model import VERDICTS
from matchdesk.core.problems import Problem
from matchdesk.core.review.session import Session
from matchdesk.core.summary.kpis import kpis_of
from matchdesk.core.workspace import Workspace

workspace = Workspace.open(*sys.argv[1:])
session = Session(workspace)
print("ready", flush=True)
sys.stdin.readline()
deadline = time.time() + 240
while workspace.state.pairs.pending().any() and time.time() < deadline:
    try:
        if session.pair is None:
            time.sleep(0.3)
            workspace.catch_up()
            session.look_again()
        else:
            time.sleep(0.05)
            print(session.decide(VERDICTS[session.pair % 3]), flush=True)
    except Problem:
        time.sleep(0.2)
print(json.dumps(kpis_of(workspace, whole_span(workspace)).as_json()))
"""


@pytest.fixture
def team(server):
    """A database with the manual's own grants, and twenty reviewers' accounts."""
    database = server.new_database()
    with Workspace.create(server.address(database), PASSWORD) as owner:
        grants = re.search(
            r"```sql(.*?)CREATE ROLE reviewer_a", (ROOT / "docs/teams.md").read_text("utf-8"), re.S
        )[1]
        server.sql(database, grants.replace("matchdesk_reviewer", f"{database}_role"))
        names = [f"{database}_{number}" for number in range(20)]
        server.sql(
            database,
            ";".join(f"CREATE ROLE {n} LOGIN PASSWORD '{PASSWORD}' IN ROLE {database}_role" for n in names),
        )
        yield owner, database, names


def test_twenty_reviewers_with_kills_and_a_restart(server, team):
    owner, database, names = team
    load(owner, numbered_pairs(400))
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [
        subprocess.Popen([sys.executable, "-c", REVIEWER, server.address(database, n), PASSWORD], **options)
        for n in names
    ]
    try:
        assert all(worker.stdout.readline() == "ready\n" for worker in workers)
        for worker in workers:
            print(file=worker.stdin, flush=True)
        for reached, upset in (
            (60, lambda: [w.kill() for w in workers[:4]]),
            (150, lambda: server.control("restart")),
        ):
            deadline = time.time() + 120
            while len(owner.state.decisions) < reached and time.time() < deadline:
                time.sleep(0.05)
                owner.catch_up()
            upset()
        said = [worker.communicate(timeout=300)[0].splitlines() for worker in workers]
    finally:
        for worker in workers:
            worker.kill()
    with Workspace(owner.access) as after:
        decisions = after.store.events_of([Kind.DECISION, Kind.ADJUDICATION])
        who = {event.body["pair"][0][1]: event.actor for event in decisions}
        assert len(decisions) == len(who) == 400
        for name, lines in zip(names, said, strict=True):
            assert all(who[f"A{line}"] == name for line in lines if line.isdigit())
        assert len(Counter(who.values())) > 10
        assert all(json.loads(lines[-1]) == figures(after) for lines in said[4:])
        assert verify(after).faults == []


def test_a_retry_after_a_lost_answer_does_not_double(team, monkeypatch):
    owner = team[0]
    load(owner, numbered_pairs(3))
    session, append = Session(owner), owner.store.append

    def arrive_then_drop(*args):
        append(*args)
        raise Problem("The connection dropped.")

    with monkeypatch.context() as patch, pytest.raises(Problem):
        patch.setattr(owner.store, "append", arrive_then_drop)
        session.decide(Verdict.TRUE)
    assert session.pair == 0
    session.decide(Verdict.TRUE)
    assert (session.pair, len(owner.store.events_of([Kind.DECISION]))) == (1, 1)


@pytest.mark.parametrize(
    "statement", ["UPDATE log SET actor = ''", "DELETE FROM batches", "DROP TRIGGER log_no_delete ON log"]
)
def test_a_reviewers_role_cannot_change_history(server, team, statement):
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        server.sql(team[1], statement, user=team[2][0])


def test_a_copy_to_the_server_and_back_has_the_same_figures(server, workspace, tmp_path):
    load_worked_example(workspace)
    address = server.address(server.new_database())
    copy_workspace(workspace, address, PASSWORD)
    with Workspace.open(address, PASSWORD) as served:
        assert figures(served) == figures(workspace)
        copy_workspace(served, tmp_path / "back.matchdesk", PASSPHRASE)
    with Workspace.open(tmp_path / "back.matchdesk", PASSPHRASE) as back:
        assert figures(back) == figures(workspace)
        assert verify(back, head=workspace.head).faults == []


def test_another_computer_needs_verified_tls_and_no_password_is_shown():
    """Only the settings are worked out. Nothing is connected to."""
    access = servers.server_access("postgresql://clerk:hunter2@db.invalid:5433/empi")
    assert servers.connection_parameters(access)["sslmode"] == "verify-full"
    assert access.address == "postgresql://clerk@db.invalid:5433/empi"
    assert "hunter2" not in repr(access)
    assert "sslmode" not in servers.connection_parameters(
        servers.server_access("postgresql://127.0.0.1/empi")
    )
    for weak in ("db.invalid/empi?sslmode=require", "localhost,db.invalid/empi?sslmode=disable"):
        with pytest.raises(Problem, match="verified TLS"):
            servers.connection_parameters(servers.server_access(f"postgresql://{weak}"))


def test_a_distant_server_must_prove_who_it_is(server, monkeypatch):
    """The tests' own server is treated as if it were on another computer."""
    address = server.address(server.new_database())
    monkeypatch.setattr(servers, "_is_local", lambda _: False)
    with pytest.raises(Problem, match="does not support SSL"):
        Workspace.create(address, PASSWORD)
    trusting = f"{address}?sslrootcert={server.offer_tls()}"
    for doubtful in (address, trusting.replace("127.0.0.1", "localhost")):
        with pytest.raises(Problem, match="certificate"):
            Workspace.create(doubtful, PASSWORD)
    with Workspace.create(trusting, PASSWORD) as workspace:
        assert load(workspace, numbered_pairs(3)).new == 3
    with servers.connect(servers.server_access(trusting, PASSWORD)) as connection:
        assert connection.pgconn.ssl_in_use
