"""An open workspace: the list of pages, and the one in view."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QStackedWidget, QWidget

from .desk import Desk, PageName
from .pages.page import Page
from .pages.review import ReviewPage
from .widgets import PageList, guarded, row, scrolling

# Each page's module and class. A page is built when it is first shown.
PAGES: dict[PageName, tuple[str, str]] = {
    "Review": ("review", "ReviewPage"),
    "Pairs": ("pairs", "PairsPage"),
    "Merges": ("merges", "MergesPage"),
    "Follow-ups": ("follow_ups", "FollowUpsPage"),
    "KPIs": ("kpis", "KpisPage"),
    "Monthly totals": ("facts", "FactsPage"),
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
        self.names: list[PageName] = list(IN_A_PACKET if desk.workspace.packet else PAGES)
        self.review = ReviewPage(desk)
        self.pages: dict[str, Page] = {"Review": self.review}
        self.stack, self.list = QStackedWidget(), PageList("Pages", [*self.names])
        self.stack.addWidget(self.review)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setCurrentRow(0)
        self.list.currentTextChanged.connect(guarded(self, self._browse, 1))
        layout = row(self.list, scrolling(self.stack))
        layout.setSpacing(0)
        self.setLayout(layout)
        desk.page_wanted.connect(guarded(self, self.go, 2))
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

    def go(self, name: PageName, subject: Any = None) -> Page:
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

    def _browse(self, name: PageName) -> None:
        """Someone moving down the list with the arrow keys stays in it."""
        in_list = self.list.hasFocus()
        self.go(name)
        if in_list:
            self.list.setFocus()
