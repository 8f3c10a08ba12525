import random
import shutil

import pytest
from matchdesk.core import clock, facts
from matchdesk.core.importing.importing import withdraw
from matchdesk.core.importing.reporting import report_duplicate
from matchdesk.core.model import VERDICTS, Record, Verdict
from matchdesk.core.period import Period
from matchdesk.core.problems import Problem
from matchdesk.core.review import follow_ups
from matchdesk.core.review.deciding import decide, undo_last
from matchdesk.core.review.ordering import queue
from matchdesk.core.review.selection import Selection
from matchdesk.core.review.session import Session
from matchdesk.core.review.view import view_of
from matchdesk.core.safety.audit import entries
from matchdesk.core.team import double_review, handouts, roles
from matchdesk.core.team.agreement import teamwork
from matchdesk.core.team.exchange import exchange
from matchdesk.core.team.packets import create_packet, merge_packet
from matchdesk.core.workspace import Workspace
from support import PASSPHRASE, counts, exported, figures, load, numbered_pairs

SECRET = "a packet's own phrase"


@pytest.mark.parametrize("seed", range(3))
def test_any_merge_order_and_any_clock_give_the_same_figures(workspace, tmp_path, monkeypatch, seed):
    rng, copies, last = random.Random(seed), [], {}
    load(workspace, numbered_pairs(6))
    for name in ("r1", "r2"):
        path = tmp_path / f"{name}.mdpacket"
        create_packet(workspace, path, SECRET, name, 6, overlap=True)
        for stage in range(2):
            with Workspace.open(path, SECRET) as packet, monkeypatch.context() as patch:
                patch.setattr(clock, "now", lambda: rng.randrange(10**15, 3 * 10**15))
                for _ in range(12):
                    undo_last(packet) if rng.random() < 0.25 else decide(
                        packet, rng.randrange(6), rng.choice(VERDICTS)
                    )
                last[name] = packet.state.pairs.verdict.tolist()
            copies.append(shutil.copy(path, tmp_path / f"{name}-{stage}.mdpacket"))
    workspace.close()
    results = []
    for attempt in range(2):
        with Workspace.open(
            shutil.copy(workspace.access.path, tmp_path / f"copy{attempt}.matchdesk"), PASSPHRASE
        ) as copy:
            for path in rng.sample([*copies, copies[1]], 5):
                merge_packet(copy, path, SECRET)
            results.append(
                (figures(copy), copy.state.pairs.verdict.tolist(), len(exported(copy, "decisions")))
            )
    assert results[0] == results[1]
    assert results[0][1] == [
        a | b if not a or not b or a == b else Verdict.DISPUTED for a, b in zip(*last.values(), strict=True)
    ]


def test_a_packet_holds_only_its_share_and_brings_back_its_whole_log(workspace, tmp_path):
    load(workspace, numbered_pairs(9))
    for name in ("r1", "r2"):
        create_packet(workspace, tmp_path / f"{name}.mdpacket", SECRET, name, 3)
    assert queue(workspace, Selection("pending")).tolist() == [6, 7, 8]
    with Workspace.open(tmp_path / "r2.mdpacket", SECRET) as packet:
        assert sorted(packet.details.column("id").to_pylist()) == ["A3", "A4", "A5", "B3", "B4", "B5"]
        session = Session(packet)
        session.reveal()
        session.decide(Verdict.TRUE, note="Chart checked")
        follow_ups.flag_overlay(packet, packet.state.shown_versions(1)[:1])
        pair, _ = report_duplicate(
            packet, Record("", "A3", {}), Record("", "Z", {"last_name": "New"}), "2026-01-09"
        )
        decide(packet, pair, Verdict.TRUE)
    assert merge_packet(workspace, tmp_path / "r2.mdpacket", SECRET).decisions == 2
    assert (
        merge_packet(workspace, tmp_path / "r2.mdpacket", SECRET)
        .sentence()
        .startswith("Nothing new from r2.")
    )
    assert [counts(workspace)[name] for name in ("TP", "FNMP", "TENM")] == [1, 1, 1]
    assert view_of(workspace, 3).history[0][::4] == ("r2", "Chart checked", (6, 7))
    assert view_of(workspace, 4).notices[0].title == "Suspected overlay"
    assert entries(workspace, "reveal")[0][2:] == ("r2", "Revealed SSNs", "A3 and B3")
    handouts.recall(workspace, 1)
    assert [h.status for h in handouts.handouts(workspace)] == ["Out", "Recalled"]
    assert queue(workspace, Selection("pending")).tolist() == [4, 5, 6, 7, 8]


def test_foreign_and_damaged_packets_are_refused(new_workspace, tmp_path):
    ours, theirs, path = new_workspace(), new_workspace(), tmp_path / "p.mdpacket"
    load(ours, numbered_pairs(50))
    create_packet(ours, path, SECRET, "r1", 50)
    with pytest.raises(Problem, match="another workspace"):
        merge_packet(theirs, path, SECRET)
    whole = path.read_bytes()
    for broken in (whole[:-9000], whole[:-5000] + b"x" + whole[-4999:]):
        path.write_bytes(broken)
        with pytest.raises(Problem, match="damaged"):
            merge_packet(ours, path, SECRET)


def test_exchange_collects_and_renews_but_leaves_an_open_packet(workspace, tmp_path):
    load(workspace, numbered_pairs(9))
    (folder := tmp_path / "shared").mkdir()
    for name in ("r1", "r2"):
        create_packet(workspace, folder / f"{name}.mdpacket", SECRET, name, 3)
    with Workspace.open(folder / "r1.mdpacket", SECRET) as packet:
        decide(packet, 0, Verdict.TRUE)
    with Workspace.open(folder / "r2.mdpacket", SECRET):
        lines = exchange(workspace, folder, SECRET, 4)
    assert [line.split()[0] for line in lines] == ["Brought", "Left", "Handed"]
    assert handouts.handouts(workspace)[-1].pairs.tolist() == [1, 2, 6, 7]


def test_second_reviews_are_blind_and_only_blind_ones_count(workspace, acting_as):
    load(workspace, numbered_pairs(4))
    double_review.set_policy(workspace, 0, warned=True)
    for pair in range(4):
        decide(acting_as("r1"), pair, Verdict.TRUE, note="First thoughts", warned=pair < 3)
    assert queue(workspace, Selection("second")).tolist() == []
    assert queue(acting_as("r2"), Selection("second")).tolist() == [0, 1, 2]
    assert (view_of(workspace, 0).history, exported(workspace)[0]["verdict"]) == ([], "")
    assert queue(workspace, Selection("true")).tolist() == [3]
    for pair, verdict in enumerate((Verdict.TRUE, Verdict.TRUE, Verdict.FALSE, Verdict.TRUE)):
        decide(workspace, pair, verdict)
    assert queue(workspace, Selection("disputed")).tolist() == [2]
    decide(acting_as(), 2, Verdict.FALSE, note="Settled")
    overall, two = teamwork(workspace, workspace.state.pairs.present()).agreements
    assert (overall.percent.numerator, overall.percent.denominator, two.reviewers) == (2, 3, ("r1", "r2"))


def test_one_person_under_two_accounts_does_not_dispute_themselves(workspace):
    load(
        workspace,
        "id_a,id_b,date,verdict,reviewer,decided\n1,2,2026-01-05,no,jd,2026-01-06\n1,2,2026-01-05,yes,jdoe,2026-01-07",
    )
    assert counts(workspace)["PENDING"] == 1
    roles.set_people(workspace, {"jd": "Reviewer A", "jdoe": "Reviewer A"})
    assert counts(workspace)["TP"] == 1


def test_only_supervisors_change_facts_or_withdraw(workspace, acting_as):
    load(workspace, numbered_pairs(1))
    actions = (
        lambda: facts.enter(workspace, {Period.parse("2026"): {"EDS": 1}}),
        lambda: withdraw(workspace, 0),
    )
    for action in actions:
        acting_as("clerk")
        with pytest.raises(Problem, match="Only a supervisor"):
            action()
    roles.set_supervisors(acting_as(), ["clerk"])
    acting_as("clerk")
    for action in actions:
        action()
    assert counts(workspace, "2026")["EDS"] == 1
