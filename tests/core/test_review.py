import pytest
from matchdesk.core import clock
from matchdesk.core.compare.warnings import Caution
from matchdesk.core.importing.reporting import report_duplicate
from matchdesk.core.model import TEST_PATIENT, Origin, Record, Verdict
from matchdesk.core.problems import Problem, Question
from matchdesk.core.review import follow_ups, merging
from matchdesk.core.review.deciding import NeedsNote, decide, undo_last
from matchdesk.core.review.ordering import queue, table_rows
from matchdesk.core.review.selecting import matching
from matchdesk.core.review.selection import Selection
from matchdesk.core.review.session import Session, Taken
from matchdesk.core.review.view import view_of
from matchdesk.core.safety.audit import entries
from matchdesk.core.team import double_review
from matchdesk.core.workspace import Workspace
from support import counts, exported, load, numbered_pairs, records_of

TRUE, FALSE, UNSURE = Verdict.TRUE, Verdict.FALSE, Verdict.INDETERMINATE
TRIANGLE = "id_a,id_b,date\nA,B,2026-01-05\nB,C,2026-01-05\nA,C,2026-01-05\nC,D,2026-01-05\nX,Y,2026-01-05"


def chosen(workspace, *args, **conditions):
    return queue(workspace, Selection(*args, **conditions)).tolist()


def notices(workspace, pair):
    return [notice.title for notice in view_of(workspace, pair).notices]


def test_overruling_takes_a_supervisor_and_a_note(workspace, acting_as):
    load(workspace, "id_a,id_b,date,verdict\n1,2,2026-01-05,yes")
    with pytest.raises(Problem, match="Only a supervisor"):
        decide(acting_as("clerk"), 0, FALSE, note="Twins")
    with pytest.raises(NeedsNote):
        decide(acting_as(), 0, FALSE)
    assert decide(workspace, 0, FALSE, note="Twins").kind == "adjudication"
    load(workspace, "id_a,id_b,date,verdict,decided\n1,2,2026-01-05,yes,2099-01-01")
    assert counts(workspace)["FPMP"] == 1


def test_a_decision_comes_after_all_that_it_saw_whatever_the_clock_says(workspace, monkeypatch):
    load(workspace, numbered_pairs(1))
    decide(workspace, 0, FALSE)
    monkeypatch.setattr(clock, "now", lambda: 1_000_000)
    assert decide(workspace, 0, TRUE).kind == "decision"
    assert counts(workspace)["TP"] == 1


def test_queues_filter_order_and_keep_shared_records_together(workspace):
    load(
        workspace,
        "id_a,id_b,date,origin,probability,facility_a,facility_b,last_name_a,last_name_b,sex_a,sex_b\n"
        "1,2,2026-02-05,,0.9,N,N,Muñoz,Munoz,F,M\n3,4,2026-01-05,,0.8,S,S,Lee,Lee,F,F\n2,5,2026-03-05,,0.1,N,S,Munoz,Kim,M,M\n"
        "6,7,2026-01-05,linked,1,S,S,A,A,F,F\n8,9,backlog,audit,,S,S,B,B,F,F",
    )
    assert chosen(workspace, "pending") == [0, 2, 1, 4]
    assert chosen(workspace, "pending", order="age") == [4, 1, 0, 2]
    assert sorted(chosen(workspace, "pending", order="random")) == [0, 1, 2, 4]
    assert chosen(workspace, "pending", origins=(Origin.LINKED,)) == [3]
    assert (
        chosen(workspace, facility="N", scores=(0.5, 1))
        == chosen(workspace, caution=Caution.SEX_DIFFERS)
        == [0]
    )
    assert chosen(workspace, search="MUÑ kim") == [2]
    assert table_rows(workspace, Selection(), ("last_name_b", True))[0].tolist() == [0, 1, 2, 4, 3]


def test_a_session_skips_goes_back_and_resumes(workspace):
    load(workspace, numbered_pairs(5))
    session = Session(workspace)
    session.decide(TRUE)
    session.skip()
    session.decide(FALSE, "Twins", "Mother confirms")
    session.back()
    assert view_of(workspace, session.pair).history[0].note == "Mother confirms"
    session.forward()
    assert session.pair == 3
    session.undo()
    assert (session.pair, counts(workspace)["FPMP"]) == (2, 0)
    session.redo()
    session.save_place()
    with Workspace(workspace.access) as again:
        assert (Session(again).pair, chosen(again, "skipped"), counts(again)["FPMP"]) == (3, [1], 1)


def test_the_windows_workspace_stays_as_it_is_until_it_is_replaced(workspace):
    header = "id_a,id_b,facility_a,facility_b,date\n"
    load(workspace, header + "1,2,North,North,2026-01-05")
    with Workspace(workspace.access) as shown:
        shown.interactive = True
        load(workspace, header + "1,2,South,South,2026-01-05", ids="per-facility")
        decide(workspace, 1, FALSE)
        decide(shown, 0, TRUE)
        assert (shown.stale, len(shown.state.pairs)) == (True, 1)
    workspace.catch_up()
    assert workspace.state.pairs.verdict.tolist() == [TRUE, FALSE]


def test_a_verdict_that_arrives_unseen_is_not_overruled(workspace):
    load(workspace, numbered_pairs(2))
    session = Session(workspace)
    with Workspace(workspace.access) as other:
        other.user = "colleague"
        decide(other, 0, FALSE)
    with pytest.raises(Taken):
        session.decide(TRUE, note="Looks the same")
    assert (session.pair, counts(workspace)["FPMP"]) == (1, 1)


def test_only_an_indeterminate_pair_returns_and_only_when_demographics_change(workspace):
    header = "id_a,id_b,date,phone_a,phone_b,visits_a,visits_b\n"
    load(workspace, header + "1,2,2026-01-05,,555,1,1\n3,4,2026-01-05,,555,1,1\n5,6,2026-01-05,,555,1,1")
    for pair, verdict in enumerate((UNSURE, UNSURE, FALSE)):
        decide(workspace, pair, verdict)
    load(
        workspace, header + "1,2,2026-02-05,555,555,1,1\n3,4,2026-02-05,,555,2,2\n5,6,2026-02-05,555,555,1,1"
    )
    assert chosen(workspace, "pending") == [0]
    view = view_of(workspace, 0)
    assert view.notices[0].text == "Phone of 1 was empty, now 555."
    assert "phone" not in workspace.details.version(view.history[0].saw[0]).fields
    decide(workspace, 0, UNSURE)
    assert chosen(workspace, "pending") == []


def test_a_contradiction_is_flagged_queued_and_held(workspace):
    load(workspace, TRIANGLE)
    for pair, verdict in ((0, TRUE), (1, TRUE), (4, TRUE)):
        decide(workspace, pair, verdict)
    assert notices(workspace, 2) == ["Already joined"]
    decide(workspace, 2, FALSE)
    assert (notices(workspace, 0), sorted(chosen(workspace, "contradicted"))) == (
        ["Contradiction"],
        [0, 1, 2],
    )
    rows = [(row["id"], row["role"], row["status"]) for row in exported(workspace, "merges")]
    assert rows == [
        ("X", "survivor", "ready"),
        ("Y", "retire", "ready"),
        ("A", "survivor", "held"),
        ("B", "retire", "held"),
        ("C", "retire", "held"),
    ]
    with pytest.raises(Problem, match="held back"):
        merging.mark_merged(workspace, records_of(workspace, 0, 1))


def test_a_group_that_has_grown_unseen_is_not_marked(workspace):
    load(workspace, TRIANGLE)
    decide(workspace, 0, TRUE)
    shown = records_of(workspace, 0)
    decide(workspace, 1, TRUE)
    with pytest.raises(Problem, match="nothing was marked"):
        merging.mark_merged(workspace, shown)


def test_a_merge_carries_a_false_verdict_over_as_a_hint(workspace):
    load(workspace, TRIANGLE)
    decide(workspace, 2, FALSE)
    decide(workspace, 0, TRUE)
    assert notices(workspace, 1) == []
    assert merging.mark_merged(workspace, records_of(workspace, 0)) == 1
    assert notices(workspace, 1) == ["Judged different before a merge"]


@pytest.mark.parametrize(
    "cause",
    ["Test patient", "Suspected overlay", "A disputed pair touches it", "A pair within it is indeterminate"],
)
def test_groups_are_held_with_their_cause(workspace, cause):
    load(workspace, TRIANGLE)
    decide(workspace, 0, TRUE)
    decide(workspace, 1, TRUE)
    if cause == "Test patient":
        decide(workspace, 3, FALSE, TEST_PATIENT)
    elif cause == "Suspected overlay":
        follow_ups.flag_unlisted_overlay(workspace, "", "B")
    elif "disputed" in cause:
        load(workspace, "id_a,id_b,date,verdict,reviewer\nC,D,2026-01-05,yes,r1\nC,D,2026-01-05,no,r2")
    else:
        decide(workspace, 2, UNSURE)
    assert {(row["status"], row["cause"]) for row in exported(workspace, "merges")} == {("held", cause)}


def test_the_survivor_is_the_oldest_record_unless_someone_chooses(workspace):
    load(
        workspace,
        "id_a,id_b,date,verdict,created_a,created_b\n1,2,2026-01-05,yes,2025-01-01,2019-01-01\n100,99,2026-01-05,yes,,",
    )

    def survivors():
        return [row["id"] for row in exported(workspace, "merges") if row["role"] == "survivor"]

    assert survivors() == ["2", "99"]
    merging.choose_survivor(workspace, 0)
    assert survivors() == ["1", "99"]


def test_follow_ups_catch_reversed_and_relisted_merges(workspace):
    load(workspace, numbered_pairs(2))
    decide(workspace, 0, TRUE)
    decide(workspace, 1, TRUE)
    merging.mark_merged(workspace, records_of(workspace, 0, 1), clock.today(workspace.zone) - 5)
    assert follow_ups.follow_ups(workspace) == []
    undo_last(workspace)
    load(workspace, "id_a,id_b\nA0,B0", date=clock.day_text(clock.today(workspace.zone)))
    reversed_, relisted = follow_ups.follow_ups(workspace)
    assert (reversed_.kind, relisted.kind) == (follow_ups.REVERSED, follow_ups.RELISTED)
    follow_ups.update(workspace, reversed_.key, "clerk", clock.today(workspace.zone), "Unmerged")
    assert [(item.owner, item.closed is None) for item in follow_ups.follow_ups(workspace)] == [
        ("", True),
        ("clerk", False),
    ]


def test_a_reported_duplicate_counts_as_a_miss_and_keeps_known_details(workspace):
    load(workspace, numbered_pairs(1))
    pair, new = report_duplicate(
        workspace,
        Record("", "A0", {"last_name": "Typed"}),
        Record("", "Z", {"last_name": "New"}),
        "2026-01-09",
    )
    decide(workspace, pair, TRUE)
    assert (new, counts(workspace)["FNMP"], [r.name for r in workspace.details.pair(pair)]) == (
        True,
        1,
        ["Last0", "New"],
    )
    assert report_duplicate(workspace, Record("", "B0", {}), Record("", "A0", {})) == (0, False)
    with pytest.raises(Problem, match="paired with itself"):
        report_duplicate(workspace, Record("", "Z", {}), Record("", "Z", {}))
    assert matching(workspace, Selection()).sum() == 2


def test_a_report_under_an_id_without_its_zeros_erases_nothing(workspace):
    load(
        workspace,
        "id_a,id_b,date,surname_a,surname_b,dob_a,dob_b\n007,008,2026-01-05,Lee,Lee,1980-03-14,13/45/1980",
    )
    typed = Record("", "7", {"last_name": "Li"}), Record("", "99x", {})
    with pytest.raises(Question, match="Is it the same record"):
        report_duplicate(workspace, *typed)
    pair, _ = report_duplicate(workspace, *typed, leading_zeros="restore")
    assert workspace.details.pair(pair)[0] == Record(
        "", "007", {"last_name": "Lee", "birth_date": "1980-03-14"}
    )
    assert (notices(workspace, pair), notices(workspace, 0)) == (
        ["Nothing to compare"],
        ["Faulty birth date"],
    )
    with pytest.raises(Problem, match="in the future"):
        report_duplicate(workspace, *typed, clock.day_text(clock.today(workspace.zone) + 1))


def test_one_list_of_merges_has_no_other_group_and_the_audit_finds_a_marking_by_id(workspace):
    rows = "1000001,1000002,yes,Lee,\n3,4,yes,Wu,Test patient\n5,6,yes,Kim,"
    load(
        workspace,
        f"id_a,id_b,verdict,surname_a,reason\n{rows}",
        date="2026-01-05",
        columns={"last_name_a": "surname_a"},
    )
    merging.mark_merged(workspace, records_of(workspace, 0))
    for status, expected in zip(
        merging.Status, (["5 Kim", "6 "], ["3 Wu", "4 "], ["1000001 Lee", "1000002 "]), strict=True
    ):
        assert [
            f"{r['id']} {r['last_name']}" for r in exported(workspace, "merges", merges=status)
        ] == expected
    merging.undo_last_merge(workspace)
    assert [entry.action for entry in entries(workspace, text="1000002")] == ["Undid", "Marked merged"]


def test_the_audit_trail_keeps_a_second_review_blind(workspace, acting_as):
    load(workspace, numbered_pairs(1))
    double_review.set_policy(workspace, 1, False)
    decide(acting_as("r1"), 0, TRUE, note="Same mother")
    assert entries(workspace, "decision")[0].detail == "A0 and B0, true, Same mother"
    assert entries(acting_as("r2"), "decision")[0].detail == "A0 and B0, hidden until the second review"
