from matchdesk.core.workspace import Workspace
from postgres import PASSWORD
from support import counts, load, numbered_pairs


def test_two_windows_share_one_queue_and_outlive_a_restart(server, at_window):
    address = server.address(server.new_database())
    with Workspace.create(address, PASSWORD) as workspace:
        load(workspace, numbered_pairs(6))
    first = at_window().open(address.replace("owner@", f"owner:{PASSWORD.replace(' ', '%20')}@"))
    second = at_window().open(address)
    second.qtbot.keyClicks(second.dialog.secret, PASSWORD)
    second.submit()
    assert (first.review.view.pair, second.review.view.pair) == (0, 1)
    assert first.window.preferences.recent == [address]
    first.keys("t")
    assert first.review.view.pair == 2
    second.settle(lambda: counts(second.workspace)["TP"] == 1)

    server.control("stop")
    try:
        first.keys("f")
        assert (first.review.view.pair, first.review.message.text()) == (2, "Your verdict was not saved.")
    finally:
        server.control("start")
    first.keys("f")
    assert counts(first.workspace)["FPMP"] == 1

    shown, before = first.review.view.pair, first.workspace
    with Workspace.open(address, PASSWORD) as workspace:
        load(workspace, "id_a,id_b,date\n8,9,2026-01-05")
        first.settle(lambda: first.workspace is not before)
        assert first.review.view.pair == shown and not workspace.store.claim(shown)
