"""The ways into a workspace. The slow steps run off the window's thread."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

from ...core.problems import Problem, WrongPassphrase
from ...core.safety import keyring
from ...core.store import cipher, server
from ...core.store.access import Access, public_address, unlock
from . import widgets
from .dialogs import access as dialogs

if TYPE_CHECKING:
    from .window import Window

WORKSPACE_FILES = "Workspaces and packets (*.matchdesk *.mdpacket);;All files (*)"


_CHANGED = "The passphrase is changed, and the old recovery key no longer works. "


def check_secret(access: Access, secret: str) -> bool:
    if isinstance(access, cipher.FileAccess):
        return cipher.opens(access, secret)
    try:
        server.connect(server.server_access(access.address, secret or " ")).close()
    except WrongPassphrase:
        return False
    return True


def _enter(access: Access) -> Any:
    from ...core.store.events import Kind
    from .loading import load

    session = load(access)
    session.workspace.record(Kind.OPEN, {"through": "window"})
    return session


class Opener:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._opening = False

    def choose_open(self) -> None:
        if path := widgets.ask_open(self._window, "Open a workspace or a packet", WORKSPACE_FILES):
            self.open(str(path))

    def choose_server(self) -> None:
        dialogs.ServerDialog(self._window, self.open).open()

    def open(self, address: str) -> None:
        """Asks for the passphrase only if neither the environment nor the keyring has it."""
        if self._opening:
            return
        self._opening = True

        def quietly() -> Any:
            if server.is_server(address):
                known: list[str | None] = [""]
            else:
                variables = ("MATCHDESK_PASSPHRASE", "MATCHDESK_PACKET_PASSPHRASE")
                known = (
                    [""]
                    if cipher.is_demo(Path(address))
                    else [os.environ.get(name) or None for name in variables]
                )
            for secret in (*(lambda s=s: s for s in known), lambda: keyring.remembered(address)):
                if (text := secret()) is not None:
                    try:
                        return _enter(unlock(address, text))
                    except WrongPassphrase:
                        continue
            return None

        def done(session: Any) -> None:
            self._opening = False
            self._window.show_workspace(session) if session else self._ask(address)

        def failed(problem: Problem) -> None:
            self._opening = False
            self._window.show_problem(str(problem))

        self._window.in_thread("Opening", quietly, done, failed)

    def _ask(self, address: str) -> None:
        def attempt(secret: str, remember: bool) -> None:
            def done(session: Any) -> None:
                dialog.finish()
                self._window.show_workspace(session)
                self._remember(address, secret, remember)

            self._window.in_thread("Opening", lambda: _enter(unlock(address, secret)), done, dialog.fail)

        name = public_address(address) if server.is_server(address) else Path(address).name
        dialog = dialogs.PassphraseDialog(self._window, name, server.is_server(address), attempt)
        dialog.open()

    def _remember(self, address: str, secret: str, wanted: bool) -> None:
        if wanted:
            widgets.guarded(self._window, lambda: keyring.remember(address, secret))()

    def choose_new(self, dropped: Path | None = None) -> None:
        def create(path: Path, organization: str, person: str, secret: str, remember: bool) -> None:
            def work() -> Any:
                from ...core.team.roles import set_people
                from ...core.workspace import Workspace

                with Workspace.create(path, secret, organization) as workspace:
                    if person.strip():
                        set_people(workspace, {workspace.user: person})
                    return _enter(workspace.access)

            def done(session: Any) -> None:
                dialog.finish()
                self._window.show_workspace(session)
                self._remember(str(path), secret, remember)
                offer = dialogs.RecoveryDialog(self._window, session.workspace.access)
                if dropped:
                    offer.finished.connect(lambda _, path=dropped: self._window.import_pairs(path))
                offer.open()

            self._window.in_thread("Creating the workspace", work, done, dialog.fail)

        dialog = dialogs.NewWorkspaceDialog(self._window, create)
        dialog.open()

    def choose_demo(self) -> None:
        def work() -> Any:
            from ...core.demo.hospital import create_demo

            with create_demo(
                platformdirs.user_cache_path("MatchDesk", appauthor=False) / "demo.matchdesk"
            ) as demo:
                return _enter(demo.access)

        self._window.close_workspace()
        self._window.in_thread("Making the demo", work, self._window.show_workspace)

    def _while_closed(
        self, title: str, access: Access, work: Callable[[], Access], then: Callable[[Any], object]
    ) -> None:
        """Closes the workspace, does the work, and opens it again whether or not that succeeded."""
        window = self._window

        def done(session: Any) -> None:
            window.show_workspace(session)
            then(session.workspace.access)

        def failed(problem: Problem) -> None:
            def reopened(session: Any) -> None:
                window.show_workspace(session)
                window.show_problem(str(problem))

            window.in_thread(
                "Opening", lambda: _enter(access), reopened, lambda _: window.show_problem(str(problem))
            )

        window.close_workspace()
        window.in_thread(title, lambda: _enter(work()), done, failed)

    def change_passphrase(self, access: cipher.FileAccess) -> None:
        from ...core.safety.passphrases import change_passphrase

        window = self._window

        def change(old: str, new: str) -> None:
            if not cipher.opens(access, old):
                raise WrongPassphrase("That is not the present passphrase. Try again.")
            draft = window.shell.review.draft() if window.shell else None

            def reopened(changed: cipher.FileAccess) -> None:
                if window.shell:
                    window.shell.review.resume(draft)
                dialogs.RecoveryDialog(window, changed, news=_CHANGED).open()

            self._while_closed(
                "Changing the passphrase", access, lambda: change_passphrase(access, new), reopened
            )

        dialogs.ChangePassphraseDialog(window, change).open()

    def choose_restore(self) -> None:
        """Needs no open workspace, since a damaged one may not open."""
        from ...core.safety.restoring import restore_backup

        window = self._window

        def restore(path: Path, backup: Path, secret: str) -> None:
            access = cipher.unlock(backup, secret)

            def work() -> Access:
                restore_backup(access, path)
                return cipher.FileAccess(path.resolve(), access.key)

            current = (
                window.shell.desk.workspace.access
                if window.shell
                else cipher.FileAccess(path.resolve(), access.key)
            )
            self._while_closed(
                "Restoring",
                current,
                work,
                lambda _: window.say("Restored. The file that it replaced is kept beside it."),
            )

        known = window.shell.desk.workspace.access if window.shell else None
        path = (
            known.path
            if isinstance(known, cipher.FileAccess)
            else widgets.ask_open(window, "Which workspace?", WORKSPACE_FILES)
        )
        if path:
            dialogs.RestoreDialog(window, path, restore).open()
