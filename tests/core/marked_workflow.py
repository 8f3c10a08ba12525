"""A month's work on marked names. It fails on a mark in any file but its own, or on any connection."""

import io
import os
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

from matchdesk.app import cli
from matchdesk.core.model import Verdict
from matchdesk.core.review.session import Session
from matchdesk.core.workspace import Workspace

MARK = "Zqx"
OURS = {"in.csv", "bad.csv", "records.csv", "out.csv", "out.xlsx"}
connections = []
sys.addaudithook(
    lambda event, _: (
        event in ("socket.connect", "socket.sendto", "socket.getaddrinfo") and connections.append(event)
    )
)


def search():
    for path in (path for name in ("HOME", "TMPDIR", "work") for path in Path(os.environ[name]).rglob("*")):
        if path.is_file() and path.name not in OURS:
            content = path.read_bytes()
            if zipfile.is_zipfile(io.BytesIO(content)):
                with zipfile.ZipFile(path) as archive:
                    content = b"".join(map(archive.read, archive.namelist()))
            assert all(f"{MARK}name".encode(code) not in content for code in ("utf-8", "utf-16-le")), path


def run(command):
    sys.argv = ["matchdesk", *command.split()]
    try:
        cli.main()
    except SystemExit as end:
        if end.code:
            print("refused:", end.code)
    search()


name = f"{MARK}name"
rows = "".join(f"{name}a{n},{name}b{n},2026-01-05,0.5,{name},{name}{n},{name}\n" for n in range(60))
Path("in.csv").write_text(f"id_a,id_b,date,probability,last_name_a,last_name_b,note\n{rows}")
Path("bad.csv").write_text(f"id_a,id_b,date,probability,verdict\n{name},{name},{name},{name},{name}\n")
people = "".join(
    f"{name}{n},{name}{n // 2},Ann{n // 2},1980-01-{n // 2 % 28 + 1:02},{321456000 + n // 2}\n"
    for n in range(100)
)
Path("records.csv").write_text(f"id,last_name,first_name,dob,ssn\n{people}")
os.environ.update(
    MATCHDESK_PACKET_PASSPHRASE="a packet's phrase", MATCHDESK_NEW_PASSPHRASE="another whole phrase"
)
for command in (
    "init w.matchdesk",
    "import w.matchdesk in.csv",
    "import w.matchdesk bad.csv",
    "decide w.matchdesk bad.csv",
    "evaluate bad.csv --truth in.csv",
):
    run(command)
with Workspace.open("w.matchdesk", os.environ["MATCHDESK_PASSPHRASE"]) as workspace:
    Session(workspace).decide(Verdict.TRUE, note=name)
    assert Path("w.matchdesk-wal").stat().st_size
    search()
for command in (
    *["find w.matchdesk records.csv"] * bool(find_spec("splink")),
    "packet create w.matchdesk --reviewer r1 --count 5 --out p.mdpacket",
    "packet merge w.matchdesk p.mdpacket",
    "sample w.matchdesk",
    "report w.matchdesk --out r.pdf --workbook --issue",
    "export w.matchdesk pairs --out out.xlsx",
    "export w.matchdesk decisions --out out.csv",
    "backup w.matchdesk",
    "passphrase w.matchdesk --change",
):
    run(command)

cli.app = lambda **_: {}[name]  # a bug whose message quotes a patient
run("kpi w.matchdesk")
assert not connections, connections
