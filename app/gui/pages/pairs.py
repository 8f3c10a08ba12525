"""Every pair, in a table."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer

from ....core.clock import day_text
from ....core.model import ORIGIN_LABELS, Origin
from ....core.review.ordering import Sort, table_rows
from ....core.review.selection import Selection
from ....core.review.view import score_text, status_text
from ....core.wording import counted
from .. import actions
from ..desk import Desk
from ..filters import Filters
from ..tables import Table
from ..widgets import button, guarded, label, line, row
from .page import Page

COLUMNS = {
    "id_a": ("ID", 11),
    "last_name_a": ("Name", 21),
    "id_b": ("Other ID", 11),
    "last_name_b": ("Other name", 21),
    "score": ("Score", 9),
    "day": ("Date", 10),
    "origin": ("Origin", 18),
    "verdict": ("Verdict", 12),
}


_NONE = "No pairs match. Clear the filters, or import a list."


class PairsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.shown = np.zeros(0, int)
        self._sort: Sort | None = None
        self.filters = Filters(self, desk.workspace, Selection())
        self.search, self.count = line("Search", hint="Search by id or name"), label(role="note")
        self.search.setClearButtonEnabled(True)
        self.search.setMinimumWidth(220)
        headings, widths = zip(*COLUMNS.values(), strict=True)
        self.table = Table("Pairs", headings, widths)
        self.table.horizontalHeader().sectionClicked.connect(guarded(self, self.sort, 1))
        self.table.opened.connect(lambda place: desk.go("Review", int(self.shown[place])))
        self.order = self.filters.boxes.pop("order")
        self.order.offer(
            [
                (None, "As imported"),
                *((place, f"By {name.lower()}") for place, (name, _) in enumerate(COLUMNS.values())),
            ]
        )
        self.order.activated.disconnect()
        self.order.activated.connect(guarded(self, lambda: self.sort(self.order.value)))
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(guarded(self, self._filter))
        self.search.textEdited.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(guarded(self, self._searched))
        self.table.typed.connect(self._start_search)
        self.filters.changed.connect(guarded(self, self._filter))
        desk.reloaded.connect(self._reloaded)
        review = button("Review these", lambda: desk.go("Review", self.selection))
        self.export = button(
            "Export these…", lambda: actions.export_table(self, desk, "pairs", pairs=self.shown)
        )
        if desk.workspace.packet:
            self.export.hide()
        tools = row(
            self.search, self.order, button("Clear filters", self._clear), self.count, review, self.export
        )
        tools.setStretch(3, 1)
        boxes = row(*self.filters.boxes.values())
        for box in self.filters.boxes.values():
            box.setMinimumContentsLength(11)
        self.lay_out(
            "Pairs",
            "",
            [button("Report a duplicate…", lambda: actions.report_duplicate(self, desk))],
            boxes,
            tools,
            self.table,
        )
        self.setFocusProxy(self.table)

    @property
    def selection(self) -> Selection:
        return replace(self.filters.selection, search=self.search.text().strip())

    def present(self, subject: Any) -> None:
        self.search.setText(subject.search)
        self.filters.fill(self.desk.workspace, subject)

    def _start_search(self, text: str) -> None:
        self.search.setFocus()
        self.search.setText(text)
        self._typing.start()

    def _searched(self) -> None:
        self._typing.stop()
        self._filter()
        self.table.setFocus()

    def _reloaded(self) -> None:
        self.table.show_list([])
        self.filters.fill(self.desk.workspace, self.selection)

    def _clear(self) -> None:
        self.present(Selection())
        self._filter()

    def sort(self, place: int | None) -> None:
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(place is not None)
        self.order.choose(place)
        if place is None:
            self._sort = None
        else:
            name = list(COLUMNS)[place]
            self._sort = name, not self._sort[1] if self._sort and self._sort[0] == name else name == "score"
            header.setSortIndicator(
                place, Qt.SortOrder.DescendingOrder if self._sort[1] else Qt.SortOrder.AscendingOrder
            )
        self._filter()

    def refresh(self) -> None:
        self._filter(keep_place=True)

    def _filter(self, keep_place: bool = False) -> None:
        selection = self.selection
        self.shown, whole = table_rows(self.desk.workspace, selection, self._sort)
        self.table.empty = _NONE if whole else "Checking the pairs for warnings…"
        self.table.show_rows(len(self.shown), self._row, keep_place)
        self.table.setColumnHidden(list(COLUMNS).index("score"), self.desk.preferences.hide_score)
        rest = " so far" if not whole else " behind the figure that you chose" * selection.is_from_figure
        self.count.setText(counted(len(self.shown), "pair") + rest)
        self.export.setEnabled(whole)
        if whole:
            self.desk.runner.drop(self)
        else:
            self.await_warnings(selection, self.refresh)

    def _row(self, place: int) -> list[str]:
        workspace, pair = self.desk.workspace, int(self.shown[place])
        pairs, (a, b) = workspace.state.pairs, workspace.details.pair(pair)
        origin = ORIGIN_LABELS.get(Origin(pairs.origin[pair]), "Withdrawn")
        score = score_text(pairs.score[pair], pairs.scale[pair])
        return [
            a.label,
            a.name,
            b.label,
            b.name,
            score,
            day_text(int(pairs.day[pair])),
            origin,
            status_text(workspace, pair),
        ]
