import gc
import threading

import pytest
from matchdesk.app.gui.pages import review
from matchdesk.core.model import Verdict
from matchdesk.core.problems import Problem
from matchdesk.core.review.deciding import decide
from matchdesk.core.review.selection import Selection
from matchdesk.core.review.view import view_of
from matchdesk.core.safety.audit import entries
from matchdesk.core.store.events import Kind
from matchdesk.reports.publishing import write_report
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from support import PASSPHRASE, counts, exported, load, numbered_pairs

TWINS = (
    "id_a,id_b,date,first_name_a,first_name_b,last_name_a,last_name_b,dob_a,dob_b,ssn_a,ssn_b\n"
    "001,002,2026-01-05,Ava,Eva,<b>Muñoz</b>,<b>Muñoz</b>,2019-07-21,2019-07-21,321-45-6781,321-45-6782"
)


def test_200_pairs_by_keyboard_with_undo_across_a_restart(workspace, at_window):
    load(workspace, numbered_pairs(205))
    user = at_window().open(workspace.access.path)
    places = {name: button.geometry() for name, button in user.review.buttons.items() if name != "confirm"}
    user.keys("tfi" * 33 + "s" + "tuurt")
    assert places == {name: user.review.buttons[name].geometry() for name in places}
    assert user.review.title.text() == "To review: pair 102 of 205"
    user.window.close()

    user = at_window().open(workspace.access.path)
    assert user.review.view.a.id == "A101"
    user.keys("u")
    assert user.review.view.a.id == "A100"
    user.keys("5nMother confirms\nf" + "t" * 100)
    workspace.catch_up()
    assert [counts(workspace)[name] for name in ("TP", "FPMP", "IMP", "PENDING")] == [133, 34, 33, 5]
    assert [exported(workspace)[100][name] for name in ("verdict", "reason", "note")] == [
        "false",
        "Twins",
        "Mother confirms",
    ]
    assert user.review.tally.text().endswith("100 true, 1 false, 0 indeterminate")


def test_a_held_key_and_a_double_click_each_decide_one_pair(workspace, user):
    load(workspace, numbered_pairs(9))
    user.open(workspace.access.path)
    for repeat in (False, True, True, True):
        user.app.sendEvent(
            user.review.comparison,
            QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_T, Qt.KeyboardModifier.NoModifier, "t", repeat),
        )
    user.click("False match")
    user.qtbot.mouseDClick(user.review.buttons["false"], Qt.MouseButton.LeftButton)
    assert [counts(user.workspace)[name] for name in ("TP", "FPMP")] == [1, 1]


def test_twins_take_one_more_key_and_ssns_a_logged_reveal(workspace, user):
    load(workspace, TWINS)
    page = user.open(workspace.access.path).review
    assert (
        "Possible twins" in page.context.toPlainText()
        and "321-45" not in page.comparison.accessibleDescription()
    )
    user.keys("xc")
    assert "321-45-6781" in page.comparison.accessibleDescription() and user.app.clipboard().text() == "001"
    assert entries(user.workspace, "reveal")[0].detail == "001 and 002"
    user.keys("ttt")
    assert counts(user.workspace)["TP"] == 0
    user.keys("\n")
    assert counts(user.workspace)["TP"] == 1 and "This queue is finished" in user.text()


def test_a_reason_must_fit_its_verdict(workspace, user):
    load(workspace, numbered_pairs(2))
    user.open(workspace.access.path).keys("5t")
    assert "Not saved" in user.review.message.text() and counts(user.workspace)["TP"] == 0


def test_overruling_a_file_asks_for_a_note(workspace, user):
    load(workspace, "id_a,id_b,date,verdict,note\n1,2,2026-01-05,yes,<img src=x>\n30,40,2026-01-05,yes,")
    user.open(workspace.access.path).go("Pairs")
    user.keys("2\n\n")
    assert "<img src=x>" in user.review.context.toPlainText()
    user.keys("f")
    assert "write why" in user.review.message.text()
    user.keys("Different mothers\n")
    assert exported(user.workspace, "decisions")[-1]["action"] == "adjudication"


def test_the_screen_stays_on_a_verdict_that_was_not_saved(workspace, user, monkeypatch):
    load(workspace, numbered_pairs(2))
    user.open(workspace.access.path)

    def full(*_):
        raise Problem("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(user.workspace.store, "append", full)
        user.keys("t")
        assert (user.review.view.pair, user.window.problem.text()) == (0, "The disk is full.")
    user.keys("t")
    assert (user.review.view.pair, user.window.problem.text()) == (1, "")


def test_a_contradiction_is_told_at_once_and_has_a_queue(workspace, user):
    load(workspace, "id_a,id_b,date\nA,B,2026-01-05\nB,C,2026-01-05\nA,C,2026-01-05")
    user.open(workspace.access.path).keys("ttf")
    assert user.review.message.text().startswith("Contradiction")
    user.keys("\n")
    assert user.review.title.text() == "Contradictions: pair 1 of 3"


def test_a_queue_of_warnings_and_an_overlay_flag(workspace, user):
    load(workspace, numbered_pairs(3))
    load(workspace, TWINS)
    user.open(workspace.access.path).keys("q")
    user.pick(user.dialog.filters.boxes["caution"], 255)
    user.submit()
    assert (user.review.title.text(), user.review.view.a.id) == ("To review, filtered: pair 1 of 1", "001")
    user.keys("o")
    user.submit()
    table = user.go("Follow-ups").table
    user.click("Assign or close")
    user.submit()
    assert table.rows.fetch(0)[:2] + table.rows.fetch(0)[3:5] == [
        "Suspected overlay",
        "001",
        workspace.user,
        "Open",
    ]


def test_others_decisions_and_imports_arrive_without_moving_the_pair(workspace, user):
    load(workspace, numbered_pairs(3))
    user.open(workspace.access.path)
    decide(workspace, 1, Verdict.FALSE)
    load(workspace, "id_a,id_b,date,probability\nX,Y,2026-01-05,0.1")
    user.settle(lambda: len(user.workspace.state.pairs) == 4)
    assert user.review.view.a.id == "A0"
    user.keys("t")
    assert user.review.view.a.id == "A2"


@pytest.mark.parametrize("theme", ["dark", "high contrast"])
def test_preferences_change_keys_and_look_and_still_fit_the_screen(workspace, user, theme):
    load(workspace, numbered_pairs(2))
    user.open(workspace.access.path).menu("Preferences")
    dialog = user.dialog
    user.pick(dialog.theme, theme)
    dialog.text_size.setValue(20)
    dialog.keys["true"].setKeySequence("F")
    user.submit()
    assert "key of its own" in dialog.problem.text()
    dialog.keys["true"].setKeySequence("Y")
    user.submit()
    user.keys("ty")
    assert counts(user.workspace)["TP"] == 1 and user.review.buttons["true"].text() == "True match  (Y)"
    for name in user.window.shell.names:
        user.go(name)
        assert (user.window.width(), user.window.height()) == (1366, 730)
    assert user.window.palette().window().color().lightness() < 50


def test_a_related_pair_opens_by_its_link_and_the_keys_still_decide(workspace, user):
    load(workspace, "id_a,id_b,date\n1,2,2026-01-05\n2,3,2026-01-05")
    context = user.open(workspace.access.path).review.context
    inside = context.document().find("2 and 3")
    inside.setPosition(inside.position() - 3)
    user.qtbot.mouseClick(
        context.viewport(), Qt.MouseButton.LeftButton, pos=context.cursorRect(inside).center()
    )
    user.keys("t")
    assert [row["verdict"] for row in exported(user.workspace)] == ["", "true"]


def test_no_verdict_lands_on_what_is_not_on_screen(workspace, user):
    load(workspace, "id_a,id_b,date,surname_a,surname_b\n1,2,2026-01-05,Lee,Lee")
    before = user.open(workspace.access.path).workspace
    user.menu("Lock now")
    load(workspace, "id_a,id_b,date,surname_a,surname_b\n1,2,2026-02-05,Lee,Wu")
    user.settle(lambda: user.workspace is not before)
    stale = user.review.view
    user.keys(PASSPHRASE + "\n")
    assert user.review.view.b.name == "Wu"
    user.review.view = stale
    user.click("True match")
    assert "not saved" in user.review.message.text() and counts(user.workspace)["TP"] == 0


def test_the_next_pair_is_read_ahead_but_not_logged_as_seen(workspace, user, monkeypatch):
    load(workspace, numbered_pairs(3))
    read = []
    monkeypatch.setattr(
        review, "view_of", lambda w, pair, *rest: read.append(pair) or view_of(w, pair, *rest)
    )
    user.open(workspace.access.path)
    user.settle(lambda: 1 in read)
    assert user.review.view.pair == 0 and 2 not in read
    user.window.close_workspace()
    workspace.catch_up()
    assert [event.kind for event in workspace.store.events_after(0)].count(Kind.VIEW) == 1


def test_a_queue_chosen_while_the_pairs_load_again_is_kept(workspace, user):
    load(workspace, numbered_pairs(3))
    before = user.open(workspace.access.path).workspace
    user.keys("ffu")
    load(workspace, "id_a,id_b,date\n8,9,2026-01-05")
    user.window.shell.desk.follow()
    user.review.start(Selection("false"))
    user.settle(lambda: user.workspace is not before)
    assert (
        user.review.title.text() == "False matches: pair 1 of 1" and user.review.buttons["redo"].isEnabled()
    )


def test_closing_asks_before_it_cancels_a_report(workspace, user, tmp_path):
    load(workspace, numbered_pairs(3))
    desk = user.open(workspace.access.path).window.shell.desk
    desk.run(write_report, desk.period, tmp_path / "r.pdf", title="Writing the report")
    assert not user.window.close() and "writing the report" in user.dialog.about.text()
    user.click("Wait", user.dialog)
    assert (tmp_path / "r.pdf").exists() and user.window.close()


def test_garbage_is_collected_on_the_windows_thread_only(user):
    class Cycle:
        def __init__(self):
            self.own = self

        def __del__(self):
            threads.add(threading.current_thread())

    threads = set()
    litterer = threading.Thread(target=lambda: [Cycle() and None for _ in range(3 * gc.get_threshold()[0])])
    litterer.start()
    litterer.join()
    user.settle(lambda: threads)
    assert threads == {threading.main_thread()}
