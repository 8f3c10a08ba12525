"""Starting the window."""

import sys
from typing import cast

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ...core.bundled import resource
from ...core.problems import Problem
from ..crashes import describe_bug
from .window import Window


def application() -> QApplication:
    app = cast(QApplication, QApplication.instance() or QApplication(sys.argv[:1]))
    app.setApplicationName("MatchDesk")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(resource("icon.svg"))))
    return app


def run(address: str | None = None) -> int:
    app = application()
    window = Window()
    sys.excepthook = lambda _, error, __: window.show_problem(
        str(error) if isinstance(error, Problem) else describe_bug(error)
    )
    # On a laptop, the frame would push the status bar off the screen.
    cramped = window.screen().availableSize().height() < window.height() + 60
    window.showMaximized() if cramped else window.show()
    if address:
        window.open(address)
    return app.exec()


def main() -> None:
    """The windowed program, which takes at most a workspace to open."""
    import multiprocessing

    multiprocessing.freeze_support()
    sys.exit(run(next(iter(sys.argv[1:]), None)))
