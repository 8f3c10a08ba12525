"""One person's appearance, field order and keys."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFormLayout, QKeySequenceEdit, QListWidget, QSpinBox, QTabWidget, QWidget

from ....core.model import DEMOGRAPHICS
from ....core.problems import Problem
from ..preferences import KEYS, REASON_KEYS, TEXT_SIZES, Preferences
from ..theme import THEMES
from ..widgets import Choice, button, column, holding, row, scrolling
from .form import Form


class PreferencesDialog(Form):
    def __init__(self, parent: QWidget, preferences: Preferences, apply: Callable[[], object]) -> None:
        super().__init__(parent, "Preferences", "Save", self._save)
        self._preferences, self._apply = preferences, apply
        self.theme = Choice(
            "Colors",
            [("system", "As the system"), *((name, name.capitalize()) for name in THEMES)],
            preferences.theme,
        )
        self.text_size = QSpinBox(minimum=TEXT_SIZES[0], maximum=TEXT_SIZES[-1], suffix=" pt")
        self.text_size.setValue(preferences.text_size)
        look = QFormLayout()
        look.addRow("Colors", self.theme)
        look.addRow("Text size", self.text_size)
        self.order = QListWidget()
        self.order.setAccessibleName("Order of fields")
        self.order.addItems(
            [
                DEMOGRAPHICS[n]
                for n in dict.fromkeys((*preferences.field_order, *DEMOGRAPHICS))
                if n in DEMOGRAPHICS
            ]
        )
        self.order.setCurrentRow(0)
        moves = column(
            button("Move &up", lambda: self._move(-1)), button("Move &down", lambda: self._move(1)), None
        )
        keys, self.keys = QFormLayout(), {}
        for name, (text, _) in KEYS.items():
            self.keys[name] = QKeySequenceEdit(QKeySequence(preferences.key(name)), maximumSequenceLength=1)
            keys.addRow(text, self.keys[name])
        tabs = QTabWidget()
        tabs.addTab(holding(look), "Appearance")
        tabs.addTab(holding(row(self.order, moves, margin=8)), "Order of fields")
        tabs.addTab(scrolling(holding(keys)), "Keys")
        self.fields.addRow(tabs)

    def _move(self, step: int) -> None:
        place = self.order.currentRow()
        if 0 <= place + step < self.order.count():
            self.order.insertItem(place + step, self.order.takeItem(place))
            self.order.setCurrentRow(place + step)

    def _save(self) -> None:
        keys = {name: edit.keySequence().toString().replace("Num+", "") for name, edit in self.keys.items()}
        for name, key in keys.items():
            if (
                list(keys.values()).count(key) > 1
                or key in ("", "Return", "Enter", "Esc", "Tab", *REASON_KEYS)
                or "Ctrl+" in key
            ):
                raise Problem(
                    f"{KEYS[name][0]} needs a key of its own. Digits, Enter and keys with Ctrl are taken."
                )
        names, chosen = {text: name for name, text in DEMOGRAPHICS.items()}, self._preferences
        chosen.field_order = [names[self.order.item(place).text()] for place in range(self.order.count())]
        chosen.theme, chosen.text_size, chosen.keys = self.theme.value, self.text_size.value(), keys
        self._apply()
