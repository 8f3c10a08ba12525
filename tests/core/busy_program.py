"""Does one kind of work over and over until it is killed, printing each decision that is acknowledged."""

import itertools
import sys
import uuid
from pathlib import Path

import scipy.sparse.csgraph  # noqa: F401  (so that the kill does not land in an import)
from matchdesk.core.exporting.exporting import export
from matchdesk.core.importing.importing import import_pairs
from matchdesk.core.importing.request import Request
from matchdesk.core.model import VERDICTS
from matchdesk.core.review.deciding import decide
from matchdesk.core.review.selection import Selection
from matchdesk.core.review.session import Session
from matchdesk.core.safety.backups import back_up
from matchdesk.core.safety.passphrases import change_passphrase
from matchdesk.core.team.packets import create_packet, merge_packet
from matchdesk.core.workspace import Workspace

path, secrets, round_ = Path(sys.argv[1]), sys.argv[2:4], int(sys.argv[4])
workspace = Workspace.open(path, secrets[0])


def import_500():
    rows = "".join(f"{uuid.uuid4().hex}x,{uuid.uuid4().hex}x,2026-01-05\n" for _ in range(500))
    (file := path.with_name("in.csv")).write_text(f"id_a,id_b,date\n{rows}")
    import_pairs(workspace, Request(file))


def merge():
    merge_packet(workspace, packet, secrets[0])


def rekey():
    global workspace
    workspace.close()
    secrets.reverse()
    workspace = Workspace(change_passphrase(workspace.access, secrets[0]))


steps = (
    workspace.tidy,
    import_500,
    merge,
    rekey,
    lambda: back_up(workspace.access),
    lambda: export(workspace, "pairs", path.with_name("out.csv")),
)
step = steps[round_ % len(steps)]
if step is merge:
    packet = path.with_name(f"{round_}.mdpacket")
    create_packet(workspace, packet, secrets[0], f"r{round_}", 3, Selection(), overlap=True)
    with Workspace.open(packet, secrets[0]) as opened:
        session = Session(opened)
        for _ in range(3):
            session.skip()
print("ready", flush=True)
for turn in itertools.count():
    print(decide(workspace, turn % 500, VERDICTS[turn % 3]).id, flush=True)
    step()
