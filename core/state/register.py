"""The few events that are not about single pairs. They are read from the log at every opening."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ..period import Period
from ..store.events import Event, Kind

_ON_PAIRS = {Kind.DECISION, Kind.ADJUDICATION, Kind.SKIP, Kind.MERGE, Kind.UNDO}
_FOR_THE_RECORD = {Kind.OPEN, Kind.VIEW, Kind.REVEAL, Kind.EXPORT, Kind.PASSPHRASE}
KINDS = frozenset(Kind) - _ON_PAIRS - _FOR_THE_RECORD


@dataclass
class Import:
    event: Event
    number: int
    first_version: int
    first_sighting: int
    withdrawn: bool = False

    @property
    def batch(self) -> str:
        return self.event.body["batch"]

    @property
    def versions(self) -> int:
        return self.event.body["versions"]

    @property
    def sightings(self) -> int:
        return self.event.body["sightings"]

    @property
    def kind(self) -> str:
        return "Complete list" if self.list_day is not None else "Pairs" if self.sightings else "Verdicts"

    @property
    def list_day(self) -> int | None:
        """The day on which the file was the EMPI's whole open list."""
        return self.event.body["complete"]


class Register:
    def __init__(self) -> None:
        self.settings: dict[str, Any] = {}
        self.facts: dict[Period, dict[str, int]] = {}
        self.imports: list[Import] = []
        self.events: dict[str, list[Event]] = defaultdict(list)

    @property
    def zone(self) -> str:
        return self.settings["zone"]

    @property
    def per_facility(self) -> bool:
        return self.settings.get("ids") == "per-facility"

    def person(self, account: str) -> str:
        return self.settings.get("people", {}).get(account, account)

    @property
    def live_imports(self) -> list[Import]:
        return [entry for entry in self.imports if not entry.withdrawn]

    def apply(self, event: Event) -> None:
        if event.kind == Kind.SETTING:
            self.settings.update(event.body)
        elif event.kind == Kind.FACT:
            self.facts = with_facts(self.facts, Period.parse(event.body["period"]), event.body["values"])
        elif event.kind == Kind.IMPORT:
            versions = sum(entry.versions for entry in self.imports)
            sightings = sum(entry.sightings for entry in self.imports)
            self.imports.append(Import(event, len(self.imports), versions, sightings))
        elif event.kind == Kind.WITHDRAWAL:
            next(entry for entry in self.imports if entry.event.id == event.undoes).withdrawn = True
        else:
            self.events[event.kind].append(event)


def with_facts(
    facts: dict[Period, dict[str, int]], period: Period, values: dict[str, int | None]
) -> dict[Period, dict[str, int]]:
    """A value of None takes an entry back."""
    merged = facts.get(period, {}) | values
    return facts | {period: {name: value for name, value in merged.items() if value is not None}}
