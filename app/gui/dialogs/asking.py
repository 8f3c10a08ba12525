"""The place in a dialog where an import's questions are answered."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from ....core.problems import Question
from ..widgets import Choice, column, label


class Questions(QFrame):
    answered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, Choice] = {}
        self._layout = column()
        self.setLayout(self._layout)

    def ask(self, question: Question) -> None:
        if question.option not in self.boxes:
            box = self.boxes[question.option] = Choice(
                question.text, [(None, "Choose…"), *question.choices.items()]
            )
            box.activated.connect(self.answered)
            self._layout.addWidget(label(question.text, "notice"))
            self._layout.addWidget(box)
        self.boxes[question.option].setFocus()

    @property
    def answers(self) -> dict[str, Any]:
        return {option.replace("-", "_"): box.value for option, box in self.boxes.items()}
