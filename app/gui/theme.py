"""Colours, named for what they mean."""

from typing import NamedTuple, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from .preferences import TEXT_SIZES, Preferences


class Theme(NamedTuple):
    window: str
    paper: str
    text: str
    muted: str
    rule: str
    accent: str
    on_accent: str
    agree: str
    close: str
    close_wash: str
    differ: str
    differ_wash: str
    mark: str
    dark: bool


THEMES = {
    "light": Theme(
        "#f1f4f7",
        "#ffffff",
        "#1c2733",
        "#566573",
        "#d3dae1",
        "#14507d",
        "#ffffff",
        "#1b6b45",
        "#7d4d00",
        "#fdf3df",
        "#a3260f",
        "#fde9e5",
        "#ffd266",
        False,
    ),
    "dark": Theme(
        "#1b2026",
        "#242b33",
        "#e8edf2",
        "#a3b0bd",
        "#3b4652",
        "#7db8e8",
        "#10202e",
        "#7fd3a5",
        "#f2c572",
        "#3b3423",
        "#ff9d8c",
        "#452a28",
        "#80600f",
        True,
    ),
    "high contrast": Theme(
        "#000000",
        "#000000",
        "#ffffff",
        "#c4d4e8",
        "#ffffff",
        "#ffff00",
        "#000000",
        "#5dff8f",
        "#ffff00",
        "#000000",
        "#ff9c9c",
        "#000000",
        "#0037da",
        True,
    ),
}
# On black, Fusion's shaded edges vanish.
_OUTLINES = """
    QLineEdit, QComboBox, QAbstractSpinBox, QPlainTextEdit, QListWidget {
        border: 1px solid white; padding: 3px; }
    QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus, QPushButton:focus,
    QTableView:focus { border: 2px solid yellow; }
    QCheckBox:focus { color: yellow; }
    QCheckBox::indicator { border: 2px solid white; width: 0.7em; height: 0.7em; }
    QCheckBox::indicator:checked { background: yellow; }
    QTabBar::tab { border: 1px solid white; padding: 5px 10px; }
    QTabBar::tab:selected { background: yellow; color: black; }
"""
_current = [THEMES["light"]]


def theme() -> Theme:
    return _current[0]


def apply_theme(preferences: Preferences) -> None:
    app = cast(QApplication, QApplication.instance())
    system = "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    _current[0] = t = THEMES.get(preferences.theme, THEMES[system])
    role, palette = QPalette.ColorRole, QPalette(QColor(t.paper), QColor(t.window))
    for colour, roles in (
        (t.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (t.paper, (role.Base, role.ToolTipBase, role.Button)),
        (t.window, (role.AlternateBase,)),
        (t.accent, (role.Highlight, role.Link, role.LinkVisited, role.Accent)),
        (t.on_accent, (role.HighlightedText,)),
        (t.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#8a949e"))
    font = app.font()
    font.setPointSize(size := max(TEXT_SIZES[0], min(TEXT_SIZES[-1], preferences.text_size)))
    app.setStyleSheet("")
    app.setPalette(palette)
    app.setFont(font)
    app.setStyleSheet(f"""
        QLabel[role=title] {{ font-size: {size + 6}pt; font-weight: 600; }}
        QLabel[role=heading], QLabel[role=strong] {{ font-weight: 600; }}
        QLabel[role=heading] {{ font-size: {size + 1}pt; }}
        QLabel[role=alarm] {{ color: {t.differ}; font-weight: 600; }}
        QLabel[role=note] {{ color: {t.muted}; }}
        QLabel[role=problem], QLabel[role=notice] {{ padding: 7px 10px; border-radius: 4px; }}
        QLabel[role=problem] {{ color: {t.differ}; background: {t.differ_wash};
            border: 1px solid {t.differ}; }}
        QLabel[role=notice] {{ background: {t.close_wash}; border: 1px solid {t.close}; }}
        QFrame[role=card] {{ background: {t.paper}; border: 1px solid {t.rule}; border-radius: 6px; }}
        QPushButton {{ padding: 5px 12px; border: 1px solid {t.rule}; border-radius: 4px; }}
        QPushButton {{ background: {t.paper}; }}
        QPushButton:hover, QPushButton:focus {{ border: 1px solid {t.accent}; }}
        QPushButton:pressed, QPushButton:focus {{ background: {t.window}; }}
        QPushButton[role=primary] {{ background: {t.accent}; color: {t.on_accent}; font-weight: 600; }}
        QPushButton[role=primary]:focus {{ border: 1px solid {t.text}; text-decoration: underline; }}
        QPushButton[role=true], QPushButton[role=false], QPushButton[role=indeterminate] {{
            font-weight: 600; padding: 9px 12px; }}
        QPushButton[role=true] {{ color: {t.agree}; border: 2px solid {t.agree}; }}
        QPushButton[role=false] {{ color: {t.differ}; border: 2px solid {t.differ}; }}
        QPushButton[role=indeterminate] {{ color: {t.close}; border: 2px solid {t.close}; }}
        QPushButton:disabled {{ color: #8a949e; background: {t.window}; border-color: {t.rule}; }}
        QListWidget#pages {{ background: {t.paper}; border: none;
            border-right: 1px solid {t.rule}; padding: 8px 6px; outline: 0; }}
        QListWidget#pages::item {{ padding: 0 8px; border-radius: 4px; }}
        QListWidget#pages::item:selected {{ background: {t.accent}; color: {t.on_accent}; }}
        QHeaderView::section {{ background: {t.paper}; color: {t.muted}; border: none;
            border-bottom: 1px solid {t.rule}; padding: 5px 3px; font-weight: 600; }}
        QTableView {{ border: 1px solid {t.rule}; gridline-color: {t.rule}; }}
    """)
    if t.rule == t.text:
        app.setStyleSheet(app.styleSheet() + _OUTLINES)
