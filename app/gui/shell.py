"""An open workspace: the list of pages, and the actions that several places offer."""

from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QStackedWidget, QWidget

from ...core.bundled import resource
from ...core.files import replacing
from ...core.problems import Problem
from . import widgets
from .desk import Desk
from .pages.page import Page
from .pages.review import ReviewPage
from .widgets import PageList, guarded, row, scrolling

# Each page's module and class. A page is built when it is first shown.
PAGES = {
    "Review": ("review", "ReviewPage"),
    "Pairs": ("pairs", "PairsPage"),
    "Merges": ("merges", "MergesPage"),
    "Follow-ups": ("follow_ups", "FollowUpsPage"),
    "KPIs": ("kpis", "KpisPage"),
    "Facts": ("facts", "FactsPage"),
    "Imports": ("imports", "ImportsPage"),
    "Samples": ("samples", "SamplesPage"),
    "Algorithm": ("algorithm", "AlgorithmPage"),
    "Team": ("team", "TeamPage"),
    "Audit": ("audit", "AuditPage"),
}
_PIXELS_A_POINT = 72  # the width that the review page needs, by text size
IN_A_PACKET = ("Review", "Pairs")


class Shell(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.names = list(IN_A_PACKET if desk.workspace.packet else PAGES)
        self.pages: dict[str, Page] = {"Review": ReviewPage(desk)}
        self.stack, self.list = QStackedWidget(), PageList("Pages", self.names)
        self.stack.addWidget(self.pages["Review"])
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setCurrentRow(0)
        self.list.currentTextChanged.connect(guarded(self, self._browse, 1))
        layout = row(self.list, scrolling(self.stack))
        layout.setSpacing(0)
        self.setLayout(layout)
        desk.page_wanted.connect(guarded(self, self._wanted, 2))
        desk.restyled.connect(self._make_room)
        QTimer.singleShot(5000, self, desk.keep_up)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """With large text the list gives way to the page. The View menu has the pages too."""
        self.list.fit()
        self.list.setVisible(
            self.width() - self.list.width() >= _PIXELS_A_POINT * QApplication.font().pointSize()
        )

    def _wanted(self, name: str, subject: Any) -> None:
        self.go(name, subject) if name in PAGES else getattr(self, name)()

    def go(self, name: str, subject: Any = None) -> Page:
        if name not in self.pages:
            module, page = PAGES[name]
            self.pages[name] = getattr(import_module(f".pages.{module}", __package__), page)(self.desk)
            self.stack.addWidget(self.pages[name])
        self.list.blockSignals(True)
        self.list.setCurrentRow(self.names.index(name))
        self.list.blockSignals(False)
        page = self.pages[name]
        if subject is not None:
            page.present(subject)
        for other in self.pages.values():
            # Only the page in view decides whether large text needs scrolling.
            policy = QSizePolicy.Policy.Preferred if other is page else QSizePolicy.Policy.Ignored
            other.setSizePolicy(policy, policy)
        self.stack.setCurrentWidget(page)
        page.refresh()
        page.setFocus()
        return page

    def _browse(self, name: str) -> None:
        """Someone moving down the list with the arrow keys stays in it."""
        in_list = self.list.hasFocus()
        self.go(name)
        if in_list:
            self.list.setFocus()

    def import_file(self, path: Path | None = None) -> None:
        from ...core.importing.importing import require_importable
        from .dialogs.importing import ImportDialog

        require_importable(self.desk.workspace)
        if path := path or widgets.ask_open(self, "Import pairs"):
            ImportDialog(self, self.desk, path).show()

    def report_duplicate(self) -> None:
        from .dialogs.duplicate import DuplicateDialog

        DuplicateDialog(self, self.desk).open()

    def export_report(self) -> None:
        from .dialogs.report import ReportDialog

        ReportDialog(self, self.desk).open()

    def edit_settings(self, tab: int = 0) -> None:
        from .dialogs.settings import SettingsDialog

        SettingsDialog(self, self.desk, tab).open()

    def close_workspace(self) -> None:
        window: Any = self.window()
        window.close_workspace()

    def edit_people(self) -> None:
        self.edit_settings(tab=3)

    def copy_workspace(self) -> None:
        from .dialogs.team import CopyDialog

        CopyDialog(self, self.desk).open()

    def save_template(self, name: str = "pairs") -> None:
        if path := widgets.ask_save(self, "Save a template", f"{name} template.csv", "CSV (*.csv)"):
            with replacing(path) as draft:
                draft.write_bytes(resource(f"{name}-template.csv").read_bytes())
            self.desk.said.emit(f"Saved {path.name}.")

    def save_facts_template(self) -> None:
        self.save_template("facts")

    def verify(self) -> None:
        def done(found: Any) -> None:
            if found.faults:
                raise Problem(found.sentence())
            self.desk.said.emit(found.sentence())

        self.desk.run("verify", title="Verifying", done=done)
