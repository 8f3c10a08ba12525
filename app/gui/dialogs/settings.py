"""The workspace's own settings, which everyone who opens it shares."""

from typing import Any

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QSpinBox, QTabWidget, QWidget

from ....core.compare.lists import PLACEHOLDER_LISTS, default_lists
from ....core.metrics.catalog import KPIS
from ....core.problems import Problem
from ....core.site import TARGETED, set_targets
from ....core.team import roles
from .. import widgets
from ..desk import Desk
from ..locking import DEFAULT_MINUTES
from ..widgets import Choice, button, column, holding, label, line, row
from .form import Form

_LISTS = {
    kind: f"Placeholders: {text[0].lower() + text[1:] if kind != 'ssn' else text}"
    for kind, text in PLACEHOLDER_LISTS.items()
}
_LISTS |= {
    "nicknames": "More nicknames (name, nickname, nickname)",
    "not_nicknames": "Not nicknames (name, name)",
}


def _lines(edit: QPlainTextEdit) -> list[str]:
    return [text.strip() for text in edit.toPlainText().splitlines() if text.strip()]


def _editor(name: str, lines: list[str]) -> QPlainTextEdit:
    edit = QPlainTextEdit(tabChangesFocus=True)
    edit.setPlainText("\n".join(lines))
    edit.setAccessibleName(name)
    return edit


class SettingsDialog(Form):
    def __init__(self, parent: QWidget, desk: Desk, tab: str) -> None:
        super().__init__(parent, "Workspace settings", "Save", self._save)
        self.desk, self._logo = desk, desk.workspace.settings.get("logo")
        self.tabs = QTabWidget()
        for title, page in (
            ("General", self._general()),
            ("Targets", self._targets()),
            ("Comparing", self._comparing()),
            ("People", self._people()),
        ):
            self.tabs.addTab(page, title)
            if title == tab:
                self.tabs.setCurrentWidget(page)
        self.fields.addRow(self.tabs)

    def _general(self) -> QWidget:
        settings, form = self.desk.workspace.settings, QFormLayout()
        self.organization, self.logo = (
            line("Organization", settings["organization"]),
            label("Chosen" if self._logo else "None", wrap=False),
        )
        self.idle = QSpinBox(minimum=1, maximum=240, suffix=" idle minutes")
        self.idle.setValue(settings.get("idle_minutes", DEFAULT_MINUTES))
        orders = [(None, "Ask"), ("mdy", "Month first"), ("dmy", "Day first")]
        self.date_order = Choice("Date order", orders, settings.get("date_order"))
        form.addRow("Organization", self.organization)
        form.addRow(
            "Logo on reports",
            row(
                self.logo,
                None,
                button("Choose…", self._choose_logo),
                button("Remove", lambda: self._set_logo(None)),
            ),
        )
        form.addRow("Lock after", self.idle)
        form.addRow("Dates such as 03/04/2026", self.date_order)
        return holding(form)

    def _choose_logo(self) -> None:
        from ....reports.publishing import logo_setting

        if path := widgets.ask_open(self, "Choose a logo", "Pictures (*.png *.jpg *.jpeg *.gif *.bmp)"):
            self._set_logo(logo_setting(path))

    def _set_logo(self, logo: str | None) -> None:
        self._logo = logo
        self.logo.setText("Chosen" if logo else "None")

    def _targets(self) -> QWidget:
        known, form = self.desk.workspace.settings.get("targets", {}), QFormLayout()
        self.targets = {
            name: line(name, f"{known[name]:g}" if name in known else "", "No target") for name in TARGETED
        }
        for name, field in self.targets.items():
            form.addRow(
                f"{KPIS[name].name}, % at {'least' if KPIS[name].better == 'higher' else 'most'}", field
            )
        return holding(form)

    def _comparing(self) -> QWidget:
        self._lists = default_lists() | self.desk.workspace.settings.get("lists", {})
        self.which_list = Choice("List", _LISTS.items())
        self._editing, self.entries = (
            self.which_list.value,
            _editor("Entries", self._lists[self.which_list.value]),
        )
        self.which_list.currentIndexChanged.connect(self._switch_list)
        about = label("One entry a line. A placeholder never counts as agreement or disagreement.", "note")
        return holding(column(self.which_list, self.entries, about, margin=9))

    def _switch_list(self) -> None:
        self._lists[self._editing] = _lines(self.entries)
        self._editing = self.which_list.value
        self.entries.setPlainText("\n".join(self._lists[self._editing]))

    def _people(self) -> QWidget:
        workspace = self.desk.workspace
        self.supervisors = _editor("Supervisors", workspace.settings["supervisors"])
        self.people = _editor(
            "Names", [f"{account} = {name}" for account, name in workspace.settings.get("people", {}).items()]
        )
        first = label(
            "Supervisors, one a line. They adjudicate, withdraw imports, "
            f"change monthly totals and issue reports. Your account is {workspace.user}."
        )
        second = label(
            "One name for each person, whichever account or packet they use. Write: account = Name"
        )
        return holding(column(first, self.supervisors, second, self.people, margin=9))

    def _save(self) -> None:
        workspace = self.desk.workspace
        if not all("=" in entry for entry in _lines(self.people)):
            raise Problem("Write each line of the names as: account = Name")
        people = {
            account.strip(): name.strip()
            for account, name in (entry.split("=", 1) for entry in _lines(self.people))
        }
        set_targets(workspace, {name: field.text() for name, field in self.targets.items()})
        if people != workspace.settings.get("people", {}):
            roles.set_people(workspace, people)
        if sorted(_lines(self.supervisors)) != sorted(workspace.settings["supervisors"]):
            roles.set_supervisors(workspace, _lines(self.supervisors))
        self._switch_list()
        defaults: dict[str, Any] = {"lists": {}, "idle_minutes": DEFAULT_MINUTES}
        chosen = {
            "organization": self.organization.text().strip(),
            "logo": self._logo,
            "date_order": self.date_order.value,
        }
        chosen |= {
            "idle_minutes": self.idle.value(),
            "lists": {k: v for k, v in self._lists.items() if v != default_lists()[k]},
        }
        workspace.configure(
            {
                name: value
                for name, value in chosen.items()
                if value != (defaults | workspace.settings).get(name)
            }
        )
        self.desk.changed.emit()
