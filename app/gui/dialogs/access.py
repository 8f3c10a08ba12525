"""Passphrases, new workspaces, recovery keys and backups."""

from collections.abc import Callable
from pathlib import Path

import platformdirs
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QTextDocument
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from ....core.problems import Problem, WrongPassphrase
from ....core.store import cipher, server
from .. import widgets
from ..widgets import Choice, button, label, line
from .form import WORKING, FileField, Form

_REMEMBER = "Remember it on this computer"


class NewSecret:
    """A passphrase typed twice."""

    def __init__(self, form: Form, name: str = "Passphrase") -> None:
        hint = f"At least {cipher.SHORTEST_PASSPHRASE} characters, such as four words"
        self.first, self.second = line(name, hint=hint, secret=True), line("Once more", secret=True)
        form.add(name, self.first)
        form.add("Once more", self.second)

    @property
    def text(self) -> str:
        cipher.check_strength(self.first.text())
        if self.first.text() != self.second.text():
            raise Problem("The two passphrases differ. Type them again.")
        return self.first.text()


class PassphraseDialog(Form):
    def __init__(
        self, parent: QWidget, name: str, on_server: bool, attempt: Callable[[str, bool], object]
    ) -> None:
        about = (
            f"Enter your password for {name}."
            if on_server
            else f"Enter the passphrase of {name}, or its recovery key."
        )
        super().__init__(
            parent,
            "Open",
            "Open",
            lambda: (attempt(self.secret.text(), self.remember.isChecked()), WORKING)[1],
            about,
        )
        self.secret, self.remember = (
            line("Password" if on_server else "Passphrase", secret=True),
            QCheckBox(_REMEMBER),
        )
        self.add(self.secret.accessibleName(), self.secret)
        self.add("", self.remember)

    def fail(self, problem: Problem) -> None:
        super().fail(problem)
        if not self.closed:
            self.secret.selectAll()


class ServerDialog(Form):
    def __init__(self, parent: QWidget, open_address: Callable[[str], object]) -> None:
        def connect() -> None:
            if not server.is_server(address.text().strip()):
                raise Problem("The address begins with postgresql://")
            open_address(address.text().strip())

        super().__init__(
            parent,
            "Open on a server",
            "Connect",
            connect,
            "Your database administrator gives you the address.",
        )
        address = line("Address", hint="postgresql://name@server/database")
        self.add("Address", address)


class NewWorkspaceDialog(Form):
    def __init__(self, parent: QWidget, create: Callable[[Path, str, str, str, bool], object]) -> None:
        about = (
            "The workspace is one file that keeps every month's "
            "work. Its passphrase encrypts the patient data in it."
        )
        super().__init__(parent, "New workspace", "Create", self._create, about)
        self._create_it = create
        folder = platformdirs.user_documents_path()
        default = str((folder if folder.is_dir() else Path.home()) / "Patient matching.matchdesk")
        self.organization, self.remember = (
            line("Organization", hint="As it should appear on reports"),
            QCheckBox(_REMEMBER),
        )
        self.file = FileField(
            "File",
            lambda parent: widgets.ask_save(parent, "New workspace", default, "Workspace (*.matchdesk)"),
            default,
        )
        self.add("Organization", self.organization)
        self.person = line("Your name", hint="Optional. Shown beside your decisions")
        self.add("Your name", self.person)
        self.secret = NewSecret(self)
        self.add("", self.remember)
        self.add("File", self.file)

    def _create(self) -> object:
        path = (
            self.file.path if self.file.path.suffix == ".matchdesk" else Path(f"{self.file.path}.matchdesk")
        )
        self._create_it(
            path, self.organization.text(), self.person.text(), self.secret.text, self.remember.isChecked()
        )
        return WORKING


class ChangePassphraseDialog(Form):
    def __init__(self, parent: QWidget, change: Callable[[str, str], object]) -> None:
        about = (
            "The backups get the new passphrase too, and the old "
            "recovery key stops working. Packets keep their own."
        )
        super().__init__(
            parent,
            "Change the passphrase",
            "Change",
            lambda: change(self.old.text(), self.secret.text),
            about,
        )
        self.old = line("Present passphrase", secret=True)
        self.add("Present passphrase", self.old)
        self.secret = NewSecret(self, "New passphrase")


class RecoveryDialog(Form):
    def __init__(self, parent: QWidget, access: cipher.FileAccess, ask: bool = False, news: str = "") -> None:
        about = (
            "If the passphrase is lost, only the recovery key can "
            "open this workspace. Print it, and keep it locked away."
        )
        super().__init__(parent, "Recovery key", "Show the key", self._show, news + about)
        self._access, self.key = access, label()
        self.key.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.key.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.secret: QLineEdit | None = line("Passphrase", secret=True) if ask else None
        if self.secret:
            self.add("Passphrase", self.secret)
        self.fields.addRow(self.key)
        self.leave.setText("Not now")

    def _show(self) -> object:
        from ....core.safety.passphrases import recovery_key

        if self.secret and not cipher.opens(self._access, self.secret.text()):
            raise WrongPassphrase("That is not the passphrase. Try again.")
        key = recovery_key(self._access)
        self.key.setText(f"{key[:45]}\n     {key[45:]}")
        self.go.hide()
        self.leave.setText("Done")
        self.buttons.addWidget(button("Print…", self._print, "primary"))
        return WORKING

    def _print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        printer, page = QPrinter(), QTextDocument()
        page.setPlainText(
            f"MatchDesk recovery key for {self._access.name}\n\n{self.key.text()}\n\nType "
            "it where the passphrase is asked for."
        )
        if QPrintDialog(printer, self).exec():
            page.print_(printer)


class RestoreDialog(Form):
    def __init__(self, parent: QWidget, path: Path, restore: Callable[[Path, Path, str], object]) -> None:
        from ....core.safety.backups import backups_of

        if not (found := backups_of(path)):
            raise Problem(f"There are no backups beside {path.name}.")
        about = (
            f"{path.name} goes back to how it was then. The "
            "present file is kept beside it, under another name."
        )
        super().__init__(
            parent,
            "Restore a backup",
            "Restore",
            lambda: restore(path, self.backup.value, self.secret.text()),
            about,
        )
        self.backup = Choice(
            "Backup", [(b.path, f"{b.made.astimezone():%A, %Y-%m-%d at %H:%M}") for b in found]
        )
        self.secret = line("Passphrase", secret=True)
        self.add("Backup", self.backup)
        self.add("Passphrase", self.secret)
