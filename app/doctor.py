"""Checks for an IT desk. Each does the real thing, on synthetic data in a temporary folder."""

import platform
import tempfile
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ..core.problems import Problem
from .crashes import describe_bug
from .display import display_problem


class Check(NamedTuple):
    status: str
    name: str
    detail: str


def _workspace(folder: Path) -> str:
    from ..core.demo.hospital import create_demo
    from ..core.safety.verifying import verify

    with create_demo(folder / "check.matchdesk") as workspace:
        if faults := verify(workspace).faults:
            raise Problem(faults[0])
    if b"Hospital" in (folder / "check.matchdesk").read_bytes():
        raise Problem("The file is not encrypted.")
    return "created, encrypted, filled and verified"


def _files(folder: Path) -> str:
    from ..core.exporting.exporting import export
    from ..core.importing.importing import import_pairs
    from ..core.importing.request import Request
    from ..core.model import Verdict
    from ..core.review.deciding import decide
    from ..core.review.view import view_of
    from ..core.workspace import Workspace

    with (
        Workspace.open(folder / "check.matchdesk", "") as demo,
        Workspace.create(folder / "own.matchdesk", "a check of this installation") as own,
    ):
        for name in ("pairs.csv", "pairs.xlsx"):
            rows = export(demo, "pairs", folder / name)
            if import_pairs(own, Request(folder / name, ids="shared")).pairs != rows:
                raise Problem(f"{name} did not read back as it was written.")
        decide(own, 0, Verdict.INDETERMINATE, note="A check.")
        view_of(own, 0)
    return "CSV and Excel written and imported; a pair compared and decided"


def _report(folder: Path) -> str:
    from ..core.facts import whole_span
    from ..core.store.cipher import unlock
    from ..reports.publishing import write_report
    from .worker import Worker

    worker = Worker()
    try:
        worker.call(
            unlock(folder / "check.matchdesk", ""),
            write_report,
            worker.call(unlock(folder / "check.matchdesk", ""), whole_span),
            folder / "check.pdf",
        )
    finally:
        worker.stop()
    return f"{(folder / 'check.pdf').stat().st_size // 1024} KB PDF, written by the background process"


def _window() -> Check:
    if problem := display_problem():
        return Check("note", "Window", problem)
    from .gui.launch import application
    from .gui.start import StartScreen

    platform_name = application().platformName()
    return Check("FAIL" if StartScreen().grab().isNull() else "ok", "Window", f"Qt on {platform_name}")


def _keyring() -> Check:
    import keyring

    backend = keyring.get_keyring()
    usable = backend.priority > 0 and "chainer" not in type(backend).__module__
    return (
        Check("ok", "Keyring", backend.name)
        if usable
        else Check("note", "Keyring", "none, so passphrases are asked for")
    )


def check_installation() -> Iterator[Check]:
    yield Check("ok", "System", f"{platform.platform()}, Python {platform.python_version()}")
    steps: dict[str, Callable[[Path], str]] = {"Workspace": _workspace, "Files": _files, "Report": _report}
    with tempfile.TemporaryDirectory() as folder:
        for name, step in steps.items():
            try:
                yield Check("ok", name, step(Path(folder)))
            except Exception as error:
                yield Check(
                    "FAIL",
                    name,
                    str(error) if isinstance(error, Problem | ImportError) else describe_bug(error),
                )
    yield _window()
    yield _keyring()
    for extra, module in (("find", "splink"), ("postgres", "psycopg")):
        yield (
            Check("ok", f"Extra {extra}", "installed")
            if find_spec(module)
            else Check("note", f"Extra {extra}", "not installed")
        )
