"""A supervisor's work, through the real widgets."""

import time

from matchdesk.app.gui.blocks import PictureView
from matchdesk.app.gui.tables import Table
from matchdesk.core.model import Verdict
from matchdesk.core.period import Period
from matchdesk.core.review.deciding import decide
from matchdesk.core.review.selecting import warnings_known
from matchdesk.core.safety.backups import backups_of
from matchdesk.core.team.roles import supervisors
from matchdesk.core.workspace import Workspace
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDropEvent
from support import (
    CASES,
    PASSPHRASE,
    WORKED,
    counts,
    exported,
    figures,
    load,
    load_worked_example,
    needs_cases,
    numbered_pairs,
    pdf_text,
)

SECRET = "a packet's own phrase"


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    user.window.dropEvent(
        QDropEvent(
            QPoint(9, 9),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    user.settle()


def previewed(user):
    dialog = user.dialog
    user.settle(lambda: not dialog._waiting.isActive())
    return dialog


def create(user, folder):
    user.dialog.file.text.setText(str(folder / "new"))
    user.qtbot.keyClicks(user.dialog.person, "Supervisor A")
    user.new_secret()
    user.submit()
    assert supervisors(user.workspace) == [user.workspace.person] == ["Supervisor A"]
    user.click("Not now", user.dialog)


def export_pdf(user, path):
    user.go("KPIs")
    user.click("Export PDF")
    user.will_choose(path)
    user.submit()
    return pdf_text(path)


def test_from_one_dropped_file_to_a_pdf(user, tmp_path):
    drop(user, WORKED / "pairs.csv")
    create(user, tmp_path)
    assert previewed(user).outcome.text().startswith("22 pairs: 22 new")
    user.submit()
    assert user.review.title.text() == "To review: pair 1 of 3"
    assert "March 2026" in export_pdf(user, tmp_path / "report.pdf")


@needs_cases
def test_a_real_splink_run_is_imported_reviewed_and_reported(user, tmp_path):
    user.click("New workspace")
    create(user, tmp_path)
    user.will_choose(CASES / "splink-febrl3/predictions.csv")
    user.click("Import pairs")
    assert "When was that?" in previewed(user).outcome.text()
    user.pick(user.dialog.when, "backlog")
    previewed(user)
    user.submit()
    assert user.review.title.text() == "To review: pair 1 of 41,185"
    user.keys("t\n" * 20 + "f" * 7 + "i" * 3)
    assert [counts(user.workspace)[name] for name in ("TP", "FPMP", "IMP")] == [20, 7, 3]
    assert "41,185 pairs, and review confirmed 20" in export_pdf(user, tmp_path / "report.pdf")


def test_the_wizard_maps_asks_skips_and_remembers(workspace, user, tmp_path):
    (path := tmp_path / "list.csv").write_text(
        "Left Chart,Other Chart,Date\n1,2,03/04/2026\n3,3,03/04/2026\n"
    )
    user.open(workspace.access.path)
    drop(user, path)
    dialog = previewed(user)
    assert "which records form a pair" in dialog.problem.text() and not dialog.go.isEnabled()
    user.pick(dialog.mapping.choices["Left Chart"], "id_a")
    user.pick(dialog.mapping.choices["Other Chart"], "id_b")
    user.pick(previewed(user).questions.boxes["date-order"], "dmy")
    assert previewed(user).bad_rows.rows.fetch(0)[0] == "3"
    user.click("Leave those rows out")
    previewed(user)
    user.submit()
    assert counts(user.workspace, "2026-04")["TEM"] == 1
    user.go("Imports")
    user.click("Rows left out")
    assert user.dialog.findChild(Table).rows.fetch(0)[:2] == ("3", "Other Chart")
    user.submit()

    path.write_text("Left Chart,Other Chart,Date\n5,6,01/05/2026\n")
    drop(user, path)
    previewed(user).complete.setChecked(True)
    assert "1 earlier pair closed" in previewed(user).outcome.text()
    user.submit()
    user.go("Imports")
    user.click("Withdraw")
    user.submit()
    assert [counts(user.workspace)[name] for name in ("TEM", "CLOSED")] == [1, 0]


def test_a_missing_fact_links_to_where_it_is_entered(workspace, user):
    load(workspace, numbered_pairs(4))
    page = user.open(workspace.access.path).go("KPIs")
    page.view._open(next(link for link in page.view.links if isinstance(link, tuple) and link[1] == "EDS"))
    user.settle()
    user.keys("200\n")
    user.settle()
    user.go("KPIs")
    assert "2.00%" in user.text()
    totals = user.go("Monthly totals").table
    totals.setCurrentItem(totals.findItems("200", Qt.MatchFlag.MatchExactly)[0])
    user.keys("")
    user.qtbot.keyClick(totals, Qt.Key.Key_Delete)
    assert counts(user.workspace)["EDS"] is None


def test_every_number_and_bar_opens_its_pairs(workspace, user):
    page = user.open(load_worked_example(workspace).access.path).go("KPIs")
    user.pick(page.period, Period.parse("2026-01"))
    checked = 0
    for tab in (3, 4, 5, 7):
        user.go("KPIs").tabs.setCurrentIndex(tab)
        user.settle()
        cells = [
            cell
            for block in page.view.blocks
            for row in getattr(block, "cells", ())
            if row[0].text not in ("EDD",)
            for cell in row[:3]
        ]
        for cell in (
            cell for cell in cells if cell.link and not cell.percent and "ready" not in cell.link.state
        ):
            page.view._open(cell.link)
            assert len(user.window.shell.pages["Pairs"].shown) == cell.value
            checked += 1
    assert checked > 10
    user.go("KPIs").tabs.setCurrentIndex(1)
    user.settle()
    user.qtbot.wait(5)
    chart = next(view for view in page.findChildren(PictureView) if view.isVisible())
    left, top, width, height = chart.picture.hotspots[0][0]
    user.qtbot.mouseClick(
        chart,
        Qt.MouseButton.LeftButton,
        pos=QPoint(int(chart.width() * (left + width / 2)), int(chart.height() * (top + height / 2))),
    )
    assert user.window.shell.pages["Pairs"].count.text().startswith("4 pairs")


def test_the_threshold_slider_and_file_evaluations(workspace, user, tmp_path):
    page = user.open(load_worked_example(workspace).access.path).go("Algorithm")
    user.pick(page.period, Period.parse("2026-01"))
    page.slider.setValue(page.slider.maximum())
    assert all(
        words in page.effect.toPlainText()
        for words in ("0.98", "1 pair to review", "0 false matches", "3 duplicates missed")
    )
    assert "Too few" in page.advice.text()
    (tmp_path / "blocks.csv").write_text("id,block\n0001,a\n0002,a\n0003,b\n")
    user.click("Evaluate blocking")
    user.dialog.file.text.setText(str(tmp_path / "blocks.csv"))
    user.pick(user.dialog.basis, "verdicts")
    user.submit()
    user.click("Keep for the report")
    user.submit()
    assert "Reduction ratio" in export_pdf(user, tmp_path / "report.pdf")
    user.go("Algorithm")
    user.click("Evaluate a file")
    (tmp_path / "scored.csv").write_text("id_a,id_b,probability\n0001,0002,0.9\n0004,0005,0.7\n")
    user.dialog.file.text.setText(str(tmp_path / "scored.csv"))
    user.dialog.truth.text.setText(str(WORKED / "pairs.csv"))
    user.submit()
    assert user.dialog.found.in_file["precision"].value == 0.5


def test_reporting_a_duplicate_sampling_and_merging(workspace, user, tmp_path):
    load(workspace, numbered_pairs(300))
    user.open(workspace.access.path).menu("Report a duplicate")
    for side, id_ in zip(user.dialog.sides, ("A0", "Z9"), strict=True):
        user.qtbot.keyClicks(side["id"], id_)
    for typed, problem in (("3/4/2026", "two ways"), ("2/20/2026", "")):
        user.dialog.day.typed.selectAll()
        user.qtbot.keyClicks(user.dialog.day.typed, typed)
        user.submit()
        assert problem in user.text()
    user.keys("t")
    assert counts(user.workspace, "2026-02")["FNMP"] == 1
    page = user.go("Samples")
    user.pick(page.period, Period.parse("2026-01"))
    page.margin.setValue(4)
    user.click("Draw and review")
    while user.review.view:
        user.keys("t" if user.review.view.pair < 150 else "f")
    found = figures(user.workspace, "2026-01")
    assert (
        found["samples"][0]["margin_met"]
        and found["kpis"]["TMR"]["estimate"]["low"] < 50 < found["kpis"]["TMR"]["estimate"]["high"]
    )
    user.go("Merges").table.selectAll()
    user.click("Mark as merged")
    user.submit()
    user.will_choose(tmp_path / "merges.csv")
    user.click("Export")
    assert {row["status"] for row in exported(user.workspace, "merges")} == {"merged"} and (
        tmp_path / "merges.csv"
    ).exists()
    assert user.go("Audit").table.rows.fetch(0)[3] == "Exported"


def test_two_reviewers_and_a_supervisor_from_packets_to_agreement(
    workspace, at_window, tmp_path, monkeypatch
):
    load(workspace, numbered_pairs(12))
    boss = at_window().open(workspace.access.path)
    boss.go("Team").share.setValue(100)
    for name, state, keys in (
        ("Reviewer A", "pending", "tttttt" + "ffffff"),
        ("Reviewer B", "second", "tttttf" + "ffffff"),
    ):
        boss.click("Hand out a packet")
        boss.dialog.reviewer.setCurrentText(name)
        boss.pick(boss.dialog.filters.boxes["state"], state)
        boss.new_secret(SECRET)
        boss.will_choose(path := tmp_path / f"{name}.mdpacket")
        boss.submit()

        reviewer = at_window().open(path)
        reviewer.qtbot.keyClicks(reviewer.dialog.secret, SECRET)
        reviewer.submit()
        assert reviewer.review.view.history == []
        reviewer.keys(keys)
        reviewer.click("Close the packet")

        boss.click("Bring back a packet")
        boss.click("Browse", boss.dialog)
        boss.qtbot.keyClicks(boss.dialog.secret, SECRET)
        boss.submit()
    boss.click("Settle disagreements (1)")
    assert all(name in boss.review.context.toPlainText() for name in ("Reviewer A", "Reviewer B"))
    boss.keys("tChart checked\n")
    text = export_pdf(boss, tmp_path / "report.pdf")
    assert "Everyone 12 91.7% 0.833" in text and "Reviewer A" not in text and "Final" in text


def test_locking_changing_the_passphrase_and_restoring(workspace, user, monkeypatch):
    load(workspace, numbered_pairs(3))
    path = workspace.access.path
    workspace.close()
    monkeypatch.delenv("MATCHDESK_PASSPHRASE")
    user.open(path)
    user.qtbot.keyClicks(user.dialog.secret, "not the passphrase")
    user.submit()
    assert "not the passphrase of" in user.dialog.problem.text()
    user.qtbot.keyClicks(user.dialog.secret, PASSPHRASE)
    user.submit()
    user.menu("Back up now")
    user.keys("t")
    user.window.idle.last_activity = time.time() - 15 * 60 - 1
    user.window.idle.check()
    user.keys("tttt\n")
    assert user.window.locked and not user.review.isVisible() and counts(user.workspace)["TP"] == 1
    user.keys(PASSPHRASE + "\n")
    user.qtbot.keyClicks(user.review.note, "Rang the clinic")
    user.menu("Change the passphrase")
    user.qtbot.keyClicks(user.dialog.old, PASSPHRASE)
    user.new_secret(SECRET)
    user.submit()
    user.submit()
    with Workspace.open(backups_of(path)[-1].path, user.dialog.key.text()) as backup:
        assert counts(backup)["TEM"] == 3
    user.click("Done", user.dialog)
    assert (user.review.view.pair, user.review.note.text()) == (1, "Rang the clinic")
    user.menu("Restore a backup")
    user.dialog.backup.setCurrentIndex(user.dialog.backup.count() - 1)
    user.qtbot.keyClicks(user.dialog.secret, SECRET)
    user.submit()
    assert counts(user.workspace)["TP"] == 0 and user.window.windowTitle() == "MatchDesk"


def test_settings_help_and_the_demo(user, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path)
    user.click("Try the demo")
    user.menu("Settings")
    user.dialog.targets["MER"].setText("12,5 %")
    user.submit()
    assert user.workspace.settings["targets"]["MER"] == 12.5
    user.menu("Import pairs")
    assert "takes no files" in user.window.problem.text()
    user.menu("Manual")
    for topic in range(user.dialog.topics.count()):
        user.dialog.topics.setCurrentRow(topic)
        assert len(user.dialog.page.toPlainText()) > 10
    user.menu("Keyboard shortcuts")
    assert "Test patient" in user.text()


def test_a_long_run_of_events_from_elsewhere_is_loaded_not_followed(workspace, user, monkeypatch):
    monkeypatch.setattr("matchdesk.core.workspace.FOLLOWED_AT_ONCE", 2000)
    load(workspace, numbered_pairs(40))
    before = user.open(workspace.access.path).workspace
    user.keys("fn" + "half a note")
    workspace.catch_up()
    for pair in range(10, 40):
        decide(workspace, pair, Verdict.TRUE)
    user.settle(lambda: user.workspace is not before)
    assert (user.review.view.a.id, user.review.note.text()) == ("A1", "half a note")
    assert user.review.title.text() == "To review: pair 1 of 9" and "1 false" in user.review.tally.text()


def test_the_audit_trail_reads_on_as_it_is_scrolled(workspace, user, monkeypatch):
    monkeypatch.setattr("matchdesk.app.gui.pages.audit.PAGE", 40)
    load(workspace, numbered_pairs(60))
    for pair in range(60):
        decide(workspace, pair, Verdict.TRUE)
    page = user.open(workspace.access.path).go("Audit")
    user.pick(page.action, "decision")
    assert page.count.text() == "The latest 40 events"
    page.table.scrollToBottom()
    user.settle()
    assert page.count.text() == "60 events" and page.table.rows.fetch(59)[4] == "A0 and B0, true"
    assert page.table.verticalScrollBar().value() > 0


def test_warnings_are_checked_ahead_and_a_filter_fills_in(workspace, user, monkeypatch):
    monkeypatch.setattr("matchdesk.core.compare.index._FIRST_LOOK", 0)
    load(workspace, "id_a,id_b,sex_a,sex_b\n1,2,F,M\n3,4,F,F\n5,6,M,F", date="2026-01-05")
    page = user.open(workspace.access.path).go("Pairs")
    page.filters.boxes["caution"].choose(255)
    page.refresh()
    assert page.count.text() == "0 pairs so far" and not page.export.isEnabled()
    user.settle()
    assert page.count.text() == "2 pairs" and page.export.isEnabled()
    user.go("Review")
    load(workspace, "id_a,id_b,sex_a,sex_b\n7,8,F,M", date="2026-01-05")
    user.settle(
        lambda: len(user.workspace.state.pairs) == 4 and warnings_known(user.workspace, page.selection)
    )
    assert user.go("Pairs").shown.tolist() == [0, 2, 3]
