import time

import pytest
from support import PASSPHRASE


class Driver:
    """A person at the window."""

    def __init__(self, qtbot, monkeypatch):
        from matchdesk.app.gui.launch import application
        from matchdesk.app.gui.window import Window

        self.qtbot, self.monkeypatch, self.app = qtbot, monkeypatch, application()
        self.window = Window()
        self.window.resize(1366, 730)
        self.window.show()

    def settle(self, until=lambda: True):
        deadline = time.time() + 120
        while True:
            self.app.processEvents()
            if not self.window.runner.tasks and until():
                return self.qtbot.wait(1)
            assert time.time() < deadline, self.window.problem.text()
            time.sleep(0.005)  # Qt's own wait would starve the runner's thread

    def open(self, path):
        self.window.open(str(path))
        self.settle()
        return self

    @property
    def workspace(self):
        return self.window.shell.desk.workspace

    @property
    def review(self):
        return self.window.shell.review

    @property
    def dialog(self):
        from PySide6.QtWidgets import QDialog

        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()][-1]

    def go(self, name):
        from PySide6.QtCore import Qt

        shell = self.window.shell
        place = shell.list.visualItemRect(shell.list.item(shell.names.index(name))).center()
        self.qtbot.mouseClick(shell.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
        self.settle()
        return shell.pages[name]

    def keys(self, text):
        """Each goes to whichever widget has the focus."""
        from PySide6.QtCore import Qt

        self.window.activateWindow()
        self.app.processEvents()
        for key in text:
            self.qtbot.keyClick(self.window.focusWidget(), Qt.Key.Key_Return if key == "\n" else key)

    def click(self, text, within=None):
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QAbstractButton

        buttons = (within or self.window).findChildren(QAbstractButton)
        found = [
            b
            for b in buttons
            if b.isVisible() and b.isEnabled() and b.text().replace("&", "").startswith(text)
        ]
        assert found, text
        self.qtbot.mouseClick(found[-1], Qt.MouseButton.LeftButton)
        self.settle()

    def menu(self, text):
        actions = [action for title in self.window.menuBar().actions() for action in title.menu().actions()]
        next(action for action in actions if action.text().replace("&", "").startswith(text)).trigger()
        self.settle()

    def pick(self, box, value):
        box.choose(value)
        assert box.value == value
        box.activated.emit(box.currentIndex())
        self.settle()

    def will_choose(self, path):
        for name in ("ask_open", "ask_save", "ask_folder"):
            self.monkeypatch.setattr(f"matchdesk.app.gui.widgets.{name}", lambda *_, path=path: path)

    def submit(self):
        dialog = self.dialog
        self.click(dialog.go.text(), dialog)

    def new_secret(self, secret=PASSPHRASE):
        for field in (self.dialog.secret.first, self.dialog.secret.second):
            self.qtbot.keyClicks(field, secret)

    def text(self):
        from PySide6.QtWidgets import QLabel, QTextBrowser

        labels = [label.text() for label in self.window.findChildren(QLabel) if label.isVisible()]
        rich = [view.toPlainText() for view in self.window.findChildren(QTextBrowser) if view.isVisible()]
        return " ".join(labels + rich)


@pytest.fixture
def at_window(qtbot, monkeypatch):
    drivers = []

    def start():
        drivers.append(Driver(qtbot, monkeypatch))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.window.close()
        driver.window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def user(at_window):
    return at_window()
