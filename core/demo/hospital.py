"""A year in the life of three synthetic hospitals, put through the real import and the real log."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa

from .. import clock, facts
from ..importing.importing import Importer
from ..importing.request import Request
from ..intake.reading import sheet_of_table
from ..model import Verdict
from ..period import Period
from ..problems import Problem
from ..progress import Progress, silent
from ..review import deciding, follow_ups
from ..store import cipher, sharing
from ..store.events import Kind
from ..workspace import Workspace
from .people import Person, Population

SEED = 20
ORGANIZATION = "Example Health System (synthetic data)"
FACILITIES = {"North Hospital": 0.48, "South Hospital": 0.32, "Riverside Hospital": 0.20}
# Each department's share of registrations, and of duplicates.
DEPARTMENTS = {
    "Emergency": (0.17, 0.36),
    "Outpatient clinics": (0.45, 0.27),
    "Scheduling": (0.24, 0.19),
    "Laboratory": (0.11, 0.11),
    "Labor and delivery": (0.03, 0.07),
}
REVIEWERS = ("Reviewer A", "Reviewer B")
Row = dict[str, str]


class Hospital:
    def __init__(self, today: date, seed: int = SEED) -> None:
        self.today, self.people = today, Population(seed)
        self.random = self.people.random
        self.months = Period.month_of(clock.day_of(today)).trailing_months(13)
        self._next_id = 100_000

    def _registered(self, person: Person, created: date, facility: str) -> Person:
        self._next_id += self.random.randint(1, 9)
        department = self.random.choices(list(DEPARTMENTS), [share for _, share in DEPARTMENTS.values()])[0]
        made = {"facility": facility, "department": department, "created": created.isoformat()}
        return (
            {"id": f"{self._next_id:08}"} | person | made | {"registrar": f"Desk {self.random.randint(1, 8)}"}
        )

    def pair(self, day: date, origin: str, true_share: float) -> Row:
        """The row holds its truth as the verdict."""
        roll = self.random.random()
        verdict = (
            "true"
            if roll < true_share
            else "indeterminate"
            if roll > 0.955 and origin == "algorithm"
            else "false"
        )
        make = {"true": lambda: self.people.duplicate(day), "false": self.people.look_alikes}
        a, b, reason = make.get(verdict, self.people.too_thin)()
        home, other = self.random.choices(list(FACILITIES), list(FACILITIES.values()), k=2)
        earlier = max(
            date.fromisoformat(a["birth_date"]), day - timedelta(days=self.random.randint(30, 4000))
        )
        records = (
            self._registered(a, earlier, home),
            self._registered(b, day, home if self.random.random() < 0.6 else other),
        )
        fit = self.random.betavariate(*{"true": (5, 1), "false": (1.3, 2.6)}.get(verdict, (2, 2)))
        score = {"algorithm": 0.4 + 0.59 * fit, "audit": 0.05 + 0.34 * fit, "linked": 0.99 + 0.009 * fit}.get(
            origin
        )
        row = {"date": day.isoformat(), "origin": origin, "probability": f"{score:.4f}" if score else ""}
        decided = min(self.today, day + timedelta(days=int(self.random.expovariate(1 / 4))))
        merged = decided + timedelta(days=self.random.randint(0, 21))
        row |= {
            "verdict": verdict,
            "reason": reason,
            "decided": decided.isoformat(),
            "reviewer": self.random.choice(REVIEWERS),
        }
        row["closed"] = merged.isoformat() if verdict == "true" and merged < self.today else ""
        return row | {
            f"{name}_{side}": value
            for side, record in zip("ab", records, strict=True)
            for name, value in record.items()
        }

    def rows(self) -> list[Row]:
        rows = []
        for place, month in enumerate(self.months):
            # Duplicates fall over the year, but for one month in which a registration system changed.
            listed = (
                round((330 - 4 * place + 150 * (place == 5)) * self.random.uniform(0.95, 1.05))
                if place < 12
                else 120
            )
            mix = (("algorithm", listed, 0.72), ("reported", 12, 0.7), ("audit", 25, 0.12), ("linked", 20, 1))
            for origin, count, true_share in mix:
                for _ in range(count):
                    day = min(self.today, clock.date_of(month.first + self.random.randrange(28)))
                    row = self.pair(day, origin, true_share)
                    unreviewed = origin == "linked" or (place == 12 and self.random.random() < 0.6)
                    rows.append(_undecided(row) if unreviewed else row)
        start = clock.date_of(self.months[0].first)
        return rows + [
            _undecided(self.pair(start, "algorithm", 0.6)) | {"date": "backlog"} for _ in range(150)
        ]

    def facts(self) -> dict[Period, dict[str, int | None]]:
        entries: dict[Period, dict[str, int | None]] = {}
        for place, month in enumerate(self.months):
            total = round(21_000 * self.random.uniform(0.96, 1.04) * (1 if place < 12 else 0.4))
            entries[month] = {"EDS": 96_000 + 850 * place, "TRP": total}
            shares = [
                ("facility", FACILITIES),
                ("department", {name: share for name, (share, _) in DEPARTMENTS.items()}),
            ]
            for by, units in shares:
                entries[month] |= {
                    facts.registrations_key(by, name): round(total * share) for name, share in units.items()
                }
        return entries


def _undecided(row: Row) -> Row:
    return row | dict.fromkeys(("verdict", "reason", "decided", "reviewer", "closed"), "")


def create_demo(path: Path, progress: Progress = silent) -> Workspace:
    """Replaces an earlier demo at this path, and nothing else."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Problem(
            f"The folder {path.parent} could not be made: {error.strerror}. Choose another."
        ) from None
    if path.exists():
        if not cipher.is_demo(path):
            raise Problem(f"{path} is a workspace of your own. Choose another folder for the demo.")
        sharing.require_unused(path)
        for ending in ("-wal", "-shm", ""):
            Path(f"{path}{ending}").unlink(missing_ok=True)
    workspace = Workspace.create(path, cipher.DEMO_PASSPHRASE, ORGANIZATION, demo=True)
    try:
        progress("Making synthetic patients", 0)
        hospital = Hospital(clock.date_of(clock.today(workspace.zone)))
        sheet = sheet_of_table("Synthetic pairs", pa.Table.from_pylist(hospital.rows()))
        Importer(workspace, Request(Path(), ids="shared"), sheet).run(progress)
        facts.enter(workspace, hospital.facts())
        workspace.configure({"targets": {"DCR": 0.75, "TMR": 70.0, "FPMR": 20.0, "IMR": 5.0}})
        _second_opinions(workspace, hospital)
    except BaseException:
        workspace.close()
        raise
    return workspace


def _second_opinions(workspace: Workspace, hospital: Hospital) -> None:
    """Some of last month's pairs as if reviewed in the window, so that pace and agreement have figures."""
    pairs, decisions, words = workspace.state.pairs, workspace.state.decisions, list(workspace.state.words)
    chosen = np.flatnonzero(pairs.within(hospital.months[-2]) & (pairs.decision >= 0))[:80].tolist()
    events = []
    for place, pair in enumerate(chosen):
        verdict, reason = Verdict(pairs.verdict[pair]), words[decisions.reason[pairs.decision[pair]]]
        body = deciding.naming(workspace, pair) | {
            "reason": reason,
            "note": "",
            "blind": True,
            "warned": False,
        }
        at = int(pairs.settled[pair]) + clock.SECOND
        for reviewer in REVIEWERS:
            doubts = reviewer == REVIEWERS[1] and place % 16 == 7 and verdict != Verdict.INDETERMINATE
            said = {
                "verdict": "indeterminate" if doubts else verdict.word,
                "seconds": hospital.random.uniform(60, 220),
            }
            events.append(replace(workspace.event(Kind.DECISION, body | said, at=at), actor=reviewer))
            if doubts:
                ruling = body | {
                    "verdict": verdict.word,
                    "seconds": None,
                    "blind": False,
                    "note": "Settled from the chart.",
                }
                events.append(
                    replace(workspace.event(Kind.ADJUDICATION, ruling, at=at + 1), actor="Supervisor")
                )
    workspace.commit(lambda: events)
    unmerged = np.flatnonzero(pairs.confirmed() & (pairs.closed == clock.NEVER))
    follow_ups.flag_overlay(
        workspace, workspace.state.shown_versions(int(unmerged[0]))[:1], "Two blood types in one chart."
    )
