"""The window's part of speed.py, through its real widgets."""

import os
import sys
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
MONTH = "2026-06"


def tell(name, value):
    print(f"{name}\t{value}", flush=True)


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

    def idle(self, seconds=0):
        end = time.time() + seconds
        return self.wait(lambda: not self.window.runner.tasks and time.time() > end)

    def timed(self, action):
        start = time.perf_counter()
        action()
        self.app.processEvents()
        return time.perf_counter() - start

    def decide(self, name, more):
        import numpy as np
        from PySide6.QtTest import QTest

        page, times = self.window.shell.go("Review"), []
        self.app.processEvents()
        while more(times):
            times.append(self.timed(lambda: QTest.keyClick(page.comparison, "f")))
            time.sleep(0.01)
        assert self.window.shell.desk.session.tally.total() >= len(times)
        tell(f"{name}, median", np.median(times))
        tell(f"{name}, 99th percentile", np.quantile(times, 0.99))

    def pairs_page(self):
        from matchdesk.core.period import Period

        page = self.window.shell.go("Pairs")

        def filtered(name, value):
            box = page.filters.boxes[name]
            box.choose(value)
            seconds = self.timed(lambda: box.activated.emit(box.currentIndex()))
            box.setCurrentIndex(box.count() - 1 if name == "state" else 0)
            return seconds

        filters = {
            "state": "pending",
            "period": Period.parse(MONTH),
            "facility": "Site 3",
            "scores": (0.5, 0.7),
        }
        tell("slowest filter", max(filtered(*entry) for entry in filters.items()))
        tell(
            "slowest sort",
            max(self.timed(lambda column=column: page.sort(column)) for column in (0, 1, 4, 5, 7)),
        )
        page.sort(None)
        page.search.setText("marde")
        tell("search", self.timed(page.refresh))
        page.search.clear()
        if "--warnings" in sys.argv:
            for name, period in (("a month", filters["period"]), ("all pairs", None)):
                page.filters.period.choose(period)
                page.filters.boxes["caution"].choose(255)
                tell(f"first filter by warning, {name}", self.timed(lambda: (page.refresh(), self.idle())))
            tell("later filter by warning", filtered("caution", 1))

    def work(self, folder):
        from matchdesk.core.facts import whole_span
        from matchdesk.core.importing.request import Request
        from matchdesk.core.model import Verdict
        from matchdesk.core.period import Period
        from matchdesk.core.review.selection import Selection
        from matchdesk.core.summary.kpis import kpis_of

        shell, month = self.window.shell, Period.parse(MONTH)
        desk = shell.desk
        self.idle(8)
        if desk.session.pair is None:
            desk.session.start(Selection("false"))
        self.decide("decision", lambda times: len(times) < 400)
        tell("a month's KPIs", self.timed(lambda: kpis_of(desk.workspace, month)))
        desk.session.start(Selection(desk.session.selection.state, month))
        desk.session.decide(Verdict.TRUE, note="A benchmark")
        tell("KPIs after a decision", self.timed(lambda: kpis_of(desk.workspace, month)))
        desk.session.start(Selection(desk.session.selection.state))
        for name, period in (("a month", month), ("all months", whole_span(desk.workspace))):
            start = time.perf_counter()
            desk.run("write_report", period, folder / "report.pdf", title="Report")
            stall = self.idle()
            tell(f"PDF, {name}", time.perf_counter() - start)
        tell("PDF, MB", (folder / "report.pdf").stat().st_size / 1e6)
        tell("longest stall: report", stall)
        for _ in range(3):
            desk.run("write_report", month, folder / "report.pdf", title="Report")
        self.decide("decision during a report", lambda times: self.window.runner.tasks and len(times) < 400)
        self.idle()
        changes = {}
        for name in shell.names:
            changes[name] = self.timed(lambda name=name: shell.go(name))
            self.idle()
        tell("slowest page change", max(changes.values()))
        self.pairs_page()
        shell.go("Review")
        desk.run("export", "pairs", folder / "out.csv", title="Export")
        tell("longest stall: export", self.idle())
        desk.run(
            "create_packet",
            folder / "p.mdpacket",
            "a packet's phrase",
            "r1",
            500,
            Selection(),
            title="Packet",
        )
        desk.run("merge_packet", folder / "p.mdpacket", "a packet's phrase", title="Packet")
        tell("longest stall: packet", self.idle())
        desk.run("import_pairs", Request(folder / "more.csv"), title="Import")
        tell("longest stall: import", self.idle())


if __name__ == "__main__":
    if sys.argv[1] == "work":
        bench = Bench(sys.argv[2])
        bench.work(Path(sys.argv[2]).parent)
    else:
        bench = Bench(*sys.argv[3:])
        tell(
            "start screen" if sys.argv[1] == "start" else "launch to first pair",
            time.time() - float(sys.argv[2]),
        )
    bench.window.close()
