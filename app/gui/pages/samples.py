"""Estimating a backlog's rates from a random sample."""

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox

from ....core import sampling
from ....core.metrics.estimates import reviews_without_scores
from ....core.model import ORIGIN_LABELS, Origin
from ....core.review.selection import Selection
from ....core.summary.estimating import SampleNote
from ....core.summary.kpis import PENDING, kpis_of
from ....core.wording import counted
from ....reports.document import Text
from ....reports.sections import quality
from ... import jobs
from ..blocks import BlockView
from ..desk import Desk
from ..filters import PeriodBox
from ..widgets import Choice, button, guarded, label, row
from .page import Page

_PURPOSES = (
    (Origin.ALGORITHM, "How many listed pairs are true"),
    (Origin.AUDIT, "How many duplicates were missed"),
    (Origin.LINKED, "How many auto-links are false"),
)


class SamplesPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.period, self.origin = PeriodBox(), Choice("What to estimate", _PURPOSES)
        self.origin.setMinimumContentsLength(26)
        self.margin = QDoubleSpinBox(
            prefix="± ", suffix=" points", decimals=1, minimum=0.5, maximum=25, singleStep=0.5
        )
        self.margin.setValue(sampling.DEFAULT_MARGIN)
        self.margin.setAccessibleName("Margin")
        self.afresh, self.view = QCheckBox("Start afresh"), BlockView(self.open_pairs)
        self.draw = button("Draw and review", self._draw, "primary")
        self.period.picked.connect(guarded(self, self._pick))
        for changed in (self.origin.activated, self.margin.valueChanged):
            changed.connect(guarded(self, self.refresh))
        about = (
            "When there are more pairs than you can review, a few hundred "
            "chosen at random give the final rates within a margin, "
            "with 95% confidence. MatchDesk keeps drawing as you review, and stops when the margin is met."
        )
        tools = row(
            self.period, self.origin, label("within", wrap=False), self.margin, self.afresh, None, self.draw
        )
        self.lay_out("Samples", about, [], tools, self.view)
        self.setFocusProxy(self.draw)

    def _pick(self) -> None:
        self.desk.period = self.period.value
        self.refresh()

    def refresh(self) -> None:
        workspace, period = self.desk.workspace, self.desk.period
        self.period.fill(workspace, period)
        kpis = kpis_of(workspace, period)
        self.afresh.setVisible(bool(kpis.samples))
        told = [Text(f"{ORIGIN_LABELS[note.origin]}: {note.sentence()}") for note in kpis.samples]
        others = [s.period.label for s in sampling.samples(workspace) if s.period != period]
        elsewhere = [Text(f"Also sampled: {', '.join(dict.fromkeys(others))}.", "note")] * bool(others)
        pending = int(kpis.tally[self.origin.value, PENDING])
        most = reviews_without_scores(pending, self.margin.value() / 100)
        effort = (
            f" This margin takes up to about {counted(most, 'review')}, and fewer if the scores are good."
            * (pending > 0)
        )
        none = [
            Text(
                f"{period.label} has no sample yet, and "
                f"{counted(pending, 'pair')} of this kind to review.{effort}"
            )
        ]
        self.view.show_blocks([*(told or none), *quality.samples(kpis), *elsewhere])

    def _draw(self) -> None:
        period, origin = self.desk.period, self.origin.value

        def done(note: SampleNote) -> None:
            if note.awaiting:
                self.desk.go("Review", Selection("sample", period, (origin,)))
            else:
                self.desk.said.emit(note.sentence())

        asked = period, origin, self.margin.value(), self.afresh.isChecked()
        self.desk.run(jobs.draw_sample, *asked, title="Drawing the sample", topic=self, done=done)
        self.afresh.setChecked(False)
