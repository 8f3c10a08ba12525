"""Packets out and in, and copying a workspace."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from ....core.problems import Problem
from ....core.review.selection import TO_REVIEW, Selection
from ....core.safety.copying import copy_workspace
from ....core.store.cipher import PACKET_SUFFIX
from ....core.team import handouts
from ....core.team.exchange import exchange
from ....core.team.handouts import packet_name
from ....core.team.packets import create_packet, merge_packet
from ....core.wording import counted
from .. import widgets
from ..desk import Desk
from ..filters import Filters
from ..widgets import line
from .access import NewSecret
from .form import STAY, FileField, Form
from .working import WorkingForm

PACKET_FILES = f"Work packet (*{PACKET_SUFFIX})"
_QUEUES = ("pending", "second", "sample", "skipped", "indeterminate")


def _count() -> QSpinBox:
    box = QSpinBox(minimum=1, maximum=100_000, singleStep=50)
    box.setValue(200)
    return box


class HandOutDialog(WorkingForm):
    def __init__(self, parent: QWidget, desk: Desk, queue: Selection = TO_REVIEW) -> None:
        about = (
            "The packet holds only its own pairs, without anyone's verdicts. "
            "Give the reviewer its passphrase by another route than the file."
        )
        super().__init__(parent, desk, "Hand out a packet", "Save…", about)
        self.reviewer, self.count = QComboBox(editable=True), _count()
        self.reviewer.addItems(sorted({handout.reviewer for handout in handouts.handouts(desk.workspace)}))
        self.reviewer.setCurrentIndex(-1)
        self.filters, self.overlap = (
            Filters(self, desk.workspace, queue, _QUEUES),
            QCheckBox("Include pairs that are out with someone else"),
        )
        self.add("Reviewer", self.reviewer)
        self.add("Pairs", self.count)
        self.filters.add_to(self)
        self.add("", self.overlap)
        self.secret = NewSecret(self, "Packet passphrase")

    def work(self) -> object:
        secret, self._name = self.secret.text, self.reviewer.currentText().strip()
        if not self._name:
            raise Problem("Enter the reviewer's name.")
        path = widgets.ask_save(
            self, "Save the packet", packet_name(self.desk.workspace, self._name), PACKET_FILES
        )
        if path is None:
            return STAY
        return self.run(
            create_packet,
            path,
            secret,
            self._name,
            self.count.value(),
            self.filters.selection,
            self.overlap.isChecked(),
        )

    def describe(self, result: Any) -> str:
        return f"Handed {self._name} {counted(result, 'pair')}."


class MergeDialog(WorkingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(
            parent,
            desk,
            "Bring back a packet",
            "Bring back",
            "Adds the reviewer's work to this workspace. A packet can come "
            "back part-done, and again later. Nothing is counted twice.",
        )
        self.file = FileField(
            "Packet",
            lambda parent: widgets.ask_open(parent, "Bring back a packet", f"{PACKET_FILES};;All files (*)"),
        )
        self.secret = line("Packet passphrase", secret=True)
        self.add("Packet", self.file)
        self.add("Packet passphrase", self.secret)

    def work(self) -> object:
        return self.run(merge_packet, self.file.path, self.secret.text())

    def describe(self, result: Any) -> str:
        return result.sentence()


class ExchangeDialog(WorkingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        about = (
            "Brings back every packet in the folder that is not in use, moves it to "
            "Collected, and leaves its reviewer a new one with the same passphrase."
        )
        super().__init__(parent, desk, "Exchange in a shared folder", "Exchange", about)
        known = desk.workspace.settings.get("packet_folder", "")
        self.folder, self.count = (
            FileField("Shared folder", lambda parent: widgets.ask_folder(parent, "Shared folder"), known),
            _count(),
        )
        self.secret = line("Packets' passphrase", secret=True)
        for name, field in (
            ("Shared folder", self.folder),
            ("Pairs in each new packet", self.count),
            ("Packets' passphrase", self.secret),
        ):
            self.add(name, field)

    def work(self) -> object:
        self.desk.workspace.configure({"packet_folder": str(self.folder.path)})
        return self.run(exchange, self.folder.path, self.secret.text(), self.count.value())

    def succeed(self, result: Any) -> None:
        if not self.closed:
            parent: Any = self.parent()
            self.accept()
            told = Form(parent, "Packets exchanged", "Close", lambda: None, "\n".join(result))
            told.leave.hide()
            told.open()


class CopyDialog(WorkingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        about = (
            "Copies everything to an empty database or a new file. "
            "Afterwards work in the copy only: the two are not kept in step."
        )
        super().__init__(parent, desk, "Copy the workspace", "Copy", about)
        self.target = line("Copy to", hint="postgresql://name@server/database, or a file's path")
        self.secret = line(
            "Password", hint="The database password, or the new file's passphrase", secret=True
        )
        self.add("Copy to", self.target)
        self.add("Password", self.secret)

    def work(self) -> object:
        return self.run(copy_workspace, self.target.text().strip(), self.secret.text())

    def describe(self, result: Any) -> str:
        return "Copied. Open the copy from the File menu."
