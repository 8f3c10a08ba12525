"""The window's part of speed.py, through its real widgets."""

import os
import sys
import time
from pathlib import Path

from speed import MONTH

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
SECRET = "a packet's phrase"
KEYS_APART = 0.05  # seconds


def tell(name, value):
    print(f"{name}\t{value}", flush=True)


def slowest(name, seconds):
    if "--each" in sys.argv:
        print({str(key): round(value, 3) for key, value in seconds.items()}, file=sys.stderr)
    tell(name, max(seconds.values()))


class Bench:
    def __init__(self, address=None):
        import matchdesk.app.cli  # noqa: F401  (a launch pays for it)
        from matchdesk.app.gui.launch import application
        from matchdesk.app.gui.window import Window

        self.app, self.window = application(), Window()
        self.window.show()
        if address:
            self.window.open(address)
            self.wait(lambda: self.window.shell)
        self.app.processEvents()

    def wait(self, done):
        """Returns the longest time for which the window could not answer."""
        longest, last = 0, time.perf_counter()
        while not done():
            self.app.processEvents()
            time.sleep(0.002)
            longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
        assert not self.window.problem.text(), self.window.problem.text()
        return longest

    @property
    def busy(self):
        return any(not task.gives_way for task in self.window.runner.tasks)

    def pause(self, seconds):
        end = time.time() + seconds
        self.wait(lambda: time.time() > end)

    def idle(self, seconds=0):
        end = time.time() + seconds
        return self.wait(lambda: not self.busy and time.time() > end)

    def timed(self, action):
        start = time.perf_counter()
        action()
        self.app.processEvents()
        return time.perf_counter() - start

    def until_done(self, action):
        return self.timed(lambda: (action(), self.idle()))

    def stall(self, name, action):
        start = time.perf_counter()
        longest = max(self.timed(action), self.idle())
        tell(f"in the window: {name}", time.perf_counter() - start)
        self.stalls[name] = max(longest, self.idle(1.2))

    def decide(self, name, more):
        import numpy as np
        from PySide6.QtTest import QTest

        page, times = self.shell.go("Review"), []
        self.app.processEvents()
        before = self.desk.session.tally.total()
        while more(times) and page.view:
            times.append(self.timed(lambda: QTest.keyClick(page.comparison, "f")))
            self.pause(KEYS_APART)
        assert self.desk.session.tally.total() - before == len(times)
        tell(f"decision, median{name}", np.median(times))
        tell(f"decision, 99th percentile{name}", np.quantile(times, 0.99))

    def first_filter_by_warning(self):
        page = self.shell.go("Pairs")
        self.app.processEvents()
        page.filters.boxes["caution"].choose(255)
        tell("first rows: by warning, before any is known", self.timed(page.refresh))
        assert len(page.shown)
        page.filters.boxes["caution"].choose(0)
        self.shell.go("Review")

    def reviewing(self):
        from matchdesk.core.model import Verdict
        from matchdesk.core.review.selection import Selection
        from matchdesk.core.summary.kpis import kpis_of

        session = self.desk.session
        state = "false" if session.pair is None else "pending"
        tell("first rows: another queue", self.timed(lambda: self.shell.go("Review", Selection(state))))
        self.decide("", lambda times: len(times) < 400)
        tell("KPIs of a month", self.timed(lambda: kpis_of(self.desk.workspace, self.month)))
        session.start(Selection(state, self.month))
        session.decide(Verdict.TRUE, note="A benchmark")
        tell("KPIs after a decision", self.timed(lambda: kpis_of(self.desk.workspace, self.month)))
        session.start(Selection(state))

    def reporting(self):
        from matchdesk.core.facts import whole_span
        from matchdesk.reports.publishing import write_report

        def report(period):
            self.desk.run(write_report, period, self.folder / "report.pdf", title="Report")

        for name, period in (("a month", self.month), ("all months", whole_span(self.desk.workspace))):
            start = time.perf_counter()
            report(period)
            self.stalls[f"report of {name}"] = self.idle()
            tell(f"PDF of {name}", time.perf_counter() - start)
        for _ in range(3):
            report(self.month)
        self.decide(", during a report", lambda times: self.busy and len(times) < 400)
        self.idle()

    def browsing(self):
        from matchdesk.core.facts import whole_span

        changes = {}
        for name in self.shell.names:
            changes[name] = self.timed(lambda name=name: self.shell.go(name))
            self.idle()
        slowest("first rows: slowest page change", changes)
        tell("first rows: the audit trail", self.until_done(lambda: self.shell.go("Audit")))
        audit = self.shell.pages["Audit"]
        audit.search.setText(self.desk.workspace.details.record(0).id)
        tell("in the window: searching the audit trail", self.until_done(audit.refresh))
        self.desk.period = self.month
        tabs = self.shell.go("KPIs").tabs
        tell(
            "in the window: a dashboard tab, asked for at once",
            self.until_done(lambda: tabs.setCurrentIndex(1)),
        )
        self.idle(3)
        shown = {n: self.until_done(lambda n=n: tabs.setCurrentIndex(n)) for n in range(2, tabs.count())}
        slowest("first rows: slowest dashboard tab after that", shown)
        self.desk.period = whole_span(self.desk.workspace)
        tell("in the window: KPIs of all months", self.timed(lambda: tabs.setCurrentIndex(0)))

        page = self.shell.go("Pairs")

        def filtered(name, value):
            box, before = page.filters.boxes[name], page.filters.boxes[name].value
            box.choose(value)
            seconds = self.timed(lambda: box.activated.emit(box.currentIndex()))
            box.choose(before)
            return seconds

        states = ("pending", "true", "second", "contradicted", "ready", "held")
        filters = [("period", self.month), ("facility", "Site 3"), ("scores", (0.5, 0.7)), ("caution", 1)]
        filters += [("state", state) for state in states]
        slowest("first rows: slowest filter", {entry: filtered(*entry) for entry in filters})
        slowest("first rows: slowest sort", {n: self.timed(lambda n=n: page.sort(n)) for n in range(8)})
        page.sort(None)
        page.search.setText("marde")
        tell("first rows: search", self.timed(page.refresh))
        page.search.clear()

    def submit(self):
        from PySide6.QtWidgets import QDialog

        next(dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()).go.click()

    def click(self, page, text):
        from PySide6.QtWidgets import QPushButton

        next(button for button in page.findChildren(QPushButton) if button.text().startswith(text)).click()
        self.app.processEvents()

    def supervising(self):
        from matchdesk.core.exporting.exporting import export
        from matchdesk.core.importing.importing import import_pairs
        from matchdesk.core.importing.request import Request
        from matchdesk.core.model import Verdict
        from matchdesk.core.review.deciding import decide
        from matchdesk.core.review.selection import Selection
        from matchdesk.core.team.packets import create_packet, merge_packet
        from matchdesk.core.workspace import Workspace

        def run(job, *args):
            return lambda: self.desk.run(job, *args, title="Working")

        self.shell.go("Review")
        self.stall("export", run(export, "pairs", self.folder / "out.csv"))
        self.stall("import a tenth more", run(import_pairs, Request(self.folder / "more.csv")))
        path = self.folder / "p.mdpacket"
        self.stall("hand out 500 pairs", run(create_packet, path, SECRET, "r1", 500, Selection()))
        with Workspace.open(path, SECRET) as packet:
            for pair in range(len(packet.state.pairs)):
                decide(packet, pair, Verdict.TRUE)
        self.stall("merge 500 decisions", run(merge_packet, path, SECRET))

        from matchdesk.app.gui.dialogs.duplicate import DuplicateDialog

        form = DuplicateDialog(self.shell, self.desk)
        form.open()
        for side, id_ in zip(form.sides, (self.desk.workspace.details.record(0).id, "X1"), strict=True):
            side["id"].setText(id_)
        self.stall("report a duplicate", self.submit)

        merges = self.shell.go("Merges")
        self.idle()
        for name, select in (("one", lambda: merges.table.selectRow(0)), ("all", merges.table.selectAll)):
            if merges.table.rows.count:
                select()
                self.click(merges, "Mark as merged")
                self.stall(f"mark {name} merged", self.submit)

    def sampling(self):
        from matchdesk.core.summary.kpis import kpis_of

        self.desk.period = self.month
        page = self.shell.go("Samples")
        if kpis_of(self.desk.workspace, self.month).counts["PENDING"]:
            self.stall("draw a sample", page.draw.click)
            self.decide(", in a sample", lambda times: len(times) < 200)
            kpis_of(self.desk.workspace, self.month)
            tell("KPIs after sampling", self.timed(lambda: kpis_of(self.desk.workspace, self.month)))

    def work(self, folder):
        from matchdesk.core.period import Period

        self.folder, self.month, self.stalls = folder, Period.parse(MONTH), {}
        self.shell, self.desk = self.window.shell, self.window.shell.desk
        self.idle(2)
        self.first_filter_by_warning()
        self.idle(6)
        for step in (self.reviewing, self.reporting, self.browsing, self.sampling, self.supervising):
            step()
        slowest("longest stall in any of these", self.stalls)


if __name__ == "__main__":
    if sys.argv[1] == "work":
        bench = Bench(sys.argv[2])
        bench.work(Path(sys.argv[3]))
    else:
        bench = Bench(*sys.argv[3:])
        tell(
            "start screen" if sys.argv[1] == "start" else "launch to first pair",
            time.time() - float(sys.argv[2]),
        )
    bench.window.close()
