"""The manual and the shortcut sheet. Both ship with the program."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from ....core.model import ALL_REASONS
from ..preferences import KEYS, REASON_KEYS, Preferences
from ..widgets import PageList, column, label, row
from .form import Form

TOPICS = {
    "reviewing": "Reviewer's guide",
    "month": "A supervisor's month",
    "importing": "Importing",
    "metrics": "Metrics",
    "teams": "Teams",
    "security": "Security",
    "commands": "Command line",
    "installing": "Installing",
    "performance": "Performance",
}
_ANYWHERE = {
    "Ctrl+1 to 9": "Go to a page",
    "Ctrl+I": "Import pairs",
    "Ctrl+D": "Report a duplicate",
    "Ctrl+P": "Export the PDF",
    "Ctrl+L": "Lock",
    "Ctrl+plus, minus": "Text size",
    "F1": "Manual",
}


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("MatchDesk manual")
        self.topics, self.page = PageList("Topics", list(TOPICS.values())), QTextBrowser()
        self.page.document().setDocumentMargin(18)
        folder = Path(str(files("matchdesk.docs")))
        self.topics.currentRowChanged.connect(
            lambda place: self.page.setSource(QUrl.fromLocalFile(folder / f"{list(TOPICS)[place]}.md"))
        )
        self.page.sourceChanged.connect(self._follow)
        self.topics.setCurrentRow(0)
        self.setLayout(row(self.topics, self.page))
        self.resize(980, 660)
        self.finished.connect(self.deleteLater)

    def _follow(self, source: QUrl) -> None:
        self.topics.setCurrentRow(list(TOPICS).index(Path(source.path()).stem))


class ShortcutSheet(Form):
    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        super().__init__(parent, "Keyboard shortcuts", "Close", lambda: None)
        self.leave.hide()
        groups = {
            "Reviewing": {preferences.key(name): text for name, (text, _) in KEYS.items()}
            | {"Enter": "Confirm against a warning"},
            "Reasons, before the verdict": dict(zip(REASON_KEYS, ALL_REASONS, strict=True)),
            "Anywhere": _ANYWHERE,
        }
        sheet = row()
        sheet.setSpacing(28)
        for title, keys in groups.items():
            table = row(
                label("\n".join(keys), "strong", wrap=False),
                label("\n".join(keys.values()), wrap=False),
                None,
            )
            sheet.addLayout(column(label(title, "note", wrap=False), table, None))
        self.fields.addRow(sheet)
