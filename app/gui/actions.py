"""What both the menus and the pages offer. Each loads its dialog only when it is wanted."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from ...core.bundled import resource
from ...core.files import replacing
from ...core.problems import Problem
from ...core.safety.upkeep import back_up_now
from ...core.safety.verifying import Verification, verify
from ...core.wording import counted
from . import widgets
from .desk import Desk


def import_pairs(parent: QWidget, desk: Desk, path: Path | None = None) -> None:
    from ...core.importing.importing import require_importable
    from .dialogs.importing import ImportDialog

    require_importable(desk.workspace)
    if path := path or widgets.ask_open(parent, "Import pairs"):
        ImportDialog(parent, desk, path).show()


def report_duplicate(parent: QWidget, desk: Desk) -> None:
    from .dialogs.duplicate import DuplicateDialog

    DuplicateDialog(parent, desk).open()


def export_report(parent: QWidget, desk: Desk) -> None:
    from .dialogs.report import ReportDialog

    ReportDialog(parent, desk).open()


def export_table(parent: QWidget, desk: Desk, what: str, name: str = "", **options: Any) -> None:
    from ...core.exporting.exporting import export

    if path := widgets.ask_save(parent, f"Export {what}", f"{name or what}.xlsx", widgets.TABLE_FILES):

        def done(rows: int) -> None:
            desk.said.emit(f"Wrote {counted(rows, 'row')} to {path.name}. That file is not encrypted.")

        desk.run(partial(export, **options), what, path, title="Exporting", done=done)


def edit_settings(parent: QWidget, desk: Desk, tab: str = "General") -> None:
    from .dialogs.settings import SettingsDialog

    SettingsDialog(parent, desk, tab).open()


def copy_workspace(parent: QWidget, desk: Desk) -> None:
    from .dialogs.team import CopyDialog

    CopyDialog(parent, desk).open()


def save_template(parent: QWidget, desk: Desk, name: str) -> None:
    if path := widgets.ask_save(parent, "Save a template", f"{name} template.csv", "CSV (*.csv)"):
        with replacing(path) as draft:
            draft.write_bytes(resource(f"{name}-template.csv").read_bytes())
        desk.said.emit(f"Saved {path.name}.")


def back_up(desk: Desk) -> None:
    desk.run(back_up_now, title="Backing up", done=lambda path: desk.said.emit(f"Backed up to {path}."))


def verify_workspace(desk: Desk) -> None:
    def done(found: Verification) -> None:
        if found.faults:
            raise Problem(found.sentence())
        desk.said.emit(found.sentence())

    desk.run(verify, title="Verifying", done=done)
