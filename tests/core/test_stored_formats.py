"""What an earlier version stored must open whole. The files are synthetic, and are never written again."""

import json
import shutil

import pytest
from matchdesk.core.safety.verifying import verify
from matchdesk.core.team.packets import merge_packet
from matchdesk.core.workspace import Workspace
from support import PASSPHRASE, ROOT, assert_contains, counts, exported, figures


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/data").glob("format-*")), ids=lambda path: path.name)
@pytest.mark.parametrize("from_snapshot", [True, False])
def test_a_stored_workspace_and_packet_open(stored, from_snapshot, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "copy")
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    with Workspace.open(folder / "workspace.matchdesk", PASSPHRASE) as workspace:
        if not from_snapshot:
            workspace.store.write_cache("state", [b"{}"])
            workspace.load()
        assert verify(workspace).faults == []
        assert_contains(
            {period: figures(workspace, period) for period in expected["figures"]}, expected["figures"]
        )
        for what in ("pairs", "merges"):
            assert_contains(dict(enumerate(exported(workspace, what))), dict(enumerate(expected[what])))
        workspace.user = "supervisor"
        merge_packet(workspace, folder / "packet.mdpacket", PASSPHRASE)
        assert_contains(
            {period: counts(workspace, period) for period in expected["merged"]}, expected["merged"]
        )
