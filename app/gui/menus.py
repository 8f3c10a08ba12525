"""The menu bar, for whichever screen is showing."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from ...core.store.cipher import FileAccess
from .dialogs.access import RecoveryDialog
from .dialogs.help import HelpDialog, ShortcutSheet
from .dialogs.preferences import PreferencesDialog
from .preferences import TEXT_SIZES
from .widgets import guarded

if TYPE_CHECKING:
    from .window import Window

Entry = tuple[str, Callable[[], object], str] | None


def _resize(window: "Window", step: int) -> None:
    window.preferences.text_size = max(
        TEXT_SIZES[0], min(TEXT_SIZES[-1], window.preferences.text_size + step)
    )
    window.restyle()


def _entries(window: "Window") -> dict[str, list[Entry]]:
    opener, shell = window.opener, window.shell
    leave: list[Entry] = [("&Quit", window.close, "Ctrl+Q")]
    if window.locked:
        return {"&File": leave}
    menus: dict[str, list[Entry]] = {
        "&File": [
            ("&New workspace…", opener.choose_new, "Ctrl+N"),
            ("&Open…", opener.choose_open, "Ctrl+O"),
            ("Open on a &server…", opener.choose_server, ""),
            None,
        ],
        "&Workspace": [],
        "&View": [
            ("&Larger text", partial(_resize, window, 1), "Ctrl++"),
            ("&Smaller text", partial(_resize, window, -1), "Ctrl+-"),
            (
                "&Preferences…",
                lambda: PreferencesDialog(window, window.preferences, window.restyle).open(),
                "Ctrl+,",
            ),
        ],
        "&Help": [
            ("&Manual", lambda: HelpDialog(window).show(), "F1"),
            ("&Keyboard shortcuts", lambda: ShortcutSheet(window, window.preferences).open(), "Ctrl+/"),
        ],
    }
    if shell is None:
        menus["&File"] += [("&Restore a backup…", opener.choose_restore, ""), None, *leave]
        return menus
    from . import actions

    desk, access = shell.desk, shell.desk.workspace.access
    report: Entry = ("Report a &duplicate…", partial(actions.report_duplicate, window, desk), "Ctrl+D")
    if desk.workspace.packet:
        menus["&File"] += [report]
    else:
        menus["&File"] += [
            ("&Import pairs…", partial(actions.import_pairs, window, desk), "Ctrl+I"),
            report,
            ("Save an import &template…", partial(actions.save_template, window, desk, "pairs"), ""),
            None,
            ("Export &PDF report…", partial(actions.export_report, window, desk), "Ctrl+P"),
            *(
                (f"Export {what}…", partial(actions.export_table, window, desk, what), "")
                for what in ("pairs", "decisions")
            ),
            (
                "Export pairs with full SSNs…",
                partial(actions.export_table, window, desk, "pairs", full_ssn=True),
                "",
            ),
        ]
        menus["&Workspace"] += [("&Settings…", partial(actions.edit_settings, window, desk), "")]
    menus["&File"] += [None, ("&Close workspace", window.close_when_free, "Ctrl+W"), *leave]
    menus["&Workspace"] += [("&Verify", partial(actions.verify_workspace, desk), "")]
    if not access.is_demo:
        menus["&Workspace"] += [("&Lock now", window.lock, "Ctrl+L")]
        if not desk.workspace.packet:
            menus["&Workspace"] += [
                ("C&opy to a server or a file…", partial(actions.copy_workspace, window, desk), "")
            ]
        if isinstance(access, FileAccess) and not desk.workspace.packet:
            menus["&Workspace"] += [
                None,
                ("&Back up now", partial(actions.back_up, desk), ""),
                ("&Restore a backup…", opener.choose_restore, ""),
                ("Change the &passphrase…", partial(opener.change_passphrase, access), ""),
                ("Recovery &key…", lambda: RecoveryDialog(window, access, ask=True).open(), ""),
            ]
    pages: list[Entry] = [
        (name, partial(shell.go, name), f"Ctrl+{place}" if place < 10 else "")
        for place, name in enumerate(shell.names, 1)
    ]
    menus["&View"] = [*pages, None, *menus["&View"]]
    return menus


def build(window: "Window") -> None:
    bar = window.menuBar()
    bar.clear()
    for old in bar.findChildren(QMenu):
        if old.title():
            old.deleteLater()
    for title, entries in _entries(window).items():
        if entries:
            menu = bar.addMenu(title)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                else:
                    action = menu.addAction(entry[0])
                    action.setShortcuts(
                        [QKeySequence(keys) for keys in (entry[2], "Ctrl+=" * (entry[2] == "Ctrl++")) if keys]
                    )
                    action.triggered.connect(guarded(window, entry[1]))
