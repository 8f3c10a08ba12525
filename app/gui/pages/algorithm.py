"""How well the EMPI's scores work, and what another threshold would do."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QSlider

from ....core.metrics.thresholds import Curve
from ....core.model import Verdict
from ....core.period import Period
from ....core.review.selection import Selection
from ....core.summary.algorithm import accepted_rate
from ....core.summary.kpis import kpis_of
from ....core.wording import counted
from ....reports.sections.algorithm import algorithm
from ... import jobs
from ..blocks import BlockView, ink
from ..desk import Desk
from ..dialogs.analysis import BlockingDialog, EvaluateDialog
from ..filters import PeriodBox
from ..widgets import RichText, button, column, escaped, guarded, holding, label, link, row
from .page import Page


class AlgorithmPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.curve: Curve | None = None
        self._showing: Period | None = None
        self.period, self.view = PeriodBox(), BlockView(self.open_pairs)
        self.period.picked.connect(guarded(self, self._pick))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Threshold")
        self.slider.valueChanged.connect(self._show_effect)
        self.rate = QDoubleSpinBox(suffix="%", decimals=2, minimum=0.01, maximum=20, singleStep=0.25)
        self.rate.setKeyboardTracking(False)
        self.rate.setAccessibleName("Accepted error rate")
        self.rate.setValue(100 * accepted_rate(desk.workspace))
        self.rate.valueChanged.connect(guarded(self, self._set_rate))
        self.effect, self.advice = RichText("What it would do", self._open_effect), label(role="note")
        top = row(
            label("What if the threshold were different?", "heading", wrap=False),
            None,
            label("False matches accepted:", wrap=False),
            self.rate,
        )
        self.what_if = holding(column(top, self.slider, self.effect, self.advice, margin=12), "card")
        actions = [
            button("Evaluate a file…", lambda: EvaluateDialog(self, desk).open()),
            button("Evaluate blocking…", lambda: BlockingDialog(self, desk).open()),
        ]
        self.lay_out("Algorithm", "", [*actions, self.period], self.what_if, self.view)

    def _pick(self) -> None:
        self.desk.period = self.period.value
        self.refresh()

    def _set_rate(self) -> None:
        self.desk.workspace.configure({"false_match_rate": self.rate.value() / 100})
        self._show_effect()
        self.refresh()

    def refresh(self) -> None:
        workspace, period = self.desk.workspace, self.desk.period
        self.period.fill(workspace, period)
        if self._showing != period:  # the tables at once; the charts follow
            self._showing, self.curve = period, None
            self.what_if.setEnabled(False)
            self.view.show_blocks(algorithm(kpis_of(workspace, period), None, 0, None))
        self.desk.run(jobs.algorithm_page, period, ink(), topic=self, done=self._show)

    def _show(self, found: tuple[list[Any], Curve | None]) -> None:
        first = self.curve is None
        blocks, self.curve = found
        self.view.show_blocks(blocks)
        self.what_if.setEnabled(True)
        self.what_if.setVisible(self.curve is not None)
        if self.curve:
            self.slider.setRange(0, len(self.curve.thresholds) - 1)
            self.slider.setPageStep(max(1, self.slider.maximum() // 20))
            if first:
                self.slider.setValue(self.slider.maximum() // 2)
            self._show_effect()

    def _show_effect(self) -> None:
        if not (curve := self.curve):
            return
        effect = curve.effect(self.slider.maximum() - self.slider.value())
        about, judged = (
            ("about ", "") if curve.weighted else ("", " among those judged" * bool(curve.unjudged[-1]))
        )
        parts = (
            link(f"{counted(effect.to_review, 'pair')} to review", "all"),
            link(about + counted(round(effect.false_matches), "false match", "false matches"), "false"),
            link(f"{about}{counted(round(effect.missed), 'duplicate')} missed", "missed"),
        )
        self.effect.setHtml(
            f"At a score of <b>{escaped(f'{effect.threshold:.6g}')}</b> "
            f"or more: {parts[0]}, with {parts[1]} and {parts[2]}{judged}."
        )
        rate = self.rate.value() / 100
        suggested = (("Send to review", curve.review(rate)), ("Link automatically", curve.auto_link(rate)))
        self.advice.setText(
            "\n".join(
                f"{what}{'' if a.threshold is None else f' from {a.threshold:.6g}'}: {a.text}"
                for what, a in suggested
            )
        )

    def _open_effect(self, which: str) -> None:
        if self.curve:
            threshold = self.curve.effect(self.slider.maximum() - self.slider.value()).threshold
            above = Selection(period=self.desk.period, scores=(threshold, math.inf))
            below = replace(above, scores=(-math.inf, threshold), verdicts=(Verdict.TRUE,))
            self.open_pairs(
                {"all": above, "false": replace(above, verdicts=(Verdict.FALSE,)), "missed": below}[which]
            )
