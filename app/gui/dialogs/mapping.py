"""The import wizard's table of what each column holds."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from ....core.importing.previewing import SHOWN_ROWS, Preview
from ....core.intake.layout import field_label
from ..widgets import Choice


class ColumnTable(QTableWidget):
    corrected = Signal()

    def __init__(self) -> None:
        super().__init__(0, 2 + SHOWN_ROWS)
        self.choices: dict[str, Choice] = {}
        self.corrections: dict[str, str] = {}  # fields, and the headings that the user gave them
        self._guessed: dict[str, str] = {}
        self.setAccessibleName("What each column holds")
        self.setHorizontalHeaderLabels(["Column", "Holds", "First row", "Second row", "Third row"])
        self.verticalHeader().hide()
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def show_preview(self, preview: Preview) -> None:
        self._guessed = preview.columns
        if list(preview.samples) != list(self.choices):
            self._list(preview.samples)
        held = {heading: name for name, heading in preview.columns.items()}
        offered = [("", "Other: shown as it is"), *((name, field_label(name)) for name in preview.offered)]
        for heading, choice in self.choices.items():
            choice.offer(offered)
            choice.choose(name := held.get(heading, ""), field_label(name))

    def _list(self, samples: dict[str, list[str]]) -> None:
        self.choices = {heading: Choice(f"What {heading} holds") for heading in samples}
        self.setRowCount(len(samples))
        for down, (heading, values) in enumerate(samples.items()):
            for across, text in enumerate((heading, "", *values)):
                self.setItem(down, across, QTableWidgetItem(text))
            self.choices[heading].activated.connect(lambda _, heading=heading: self._correct(heading))
            self.setCellWidget(down, 1, self.choices[heading])

    def _correct(self, heading: str) -> None:
        now = self._guessed | self.corrections
        self.corrections |= {name: "" for name, held in now.items() if held == heading}
        if name := self.choices[heading].value:
            self.corrections[name] = heading
        self.corrected.emit()
