"""Every pair as it stands: a function of the batches and the log."""

import copy
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from ..arrays import Array, Table, Texts, ascending_set, by_value, encoded, firsts, numbers, places_of
from ..model import TEST_PATIENT, Origin, Verdict
from ..store.events import Event, Kind
from . import graph, sightings, verdicts
from .columns import Columns
from .register import Import
from .tables import IN_PROGRAM, Decisions, Merges, Pairs, Records, Sightings, Versions, pair_codes


class State:
    def __init__(self, per_facility: bool) -> None:
        self.per_facility = per_facility
        self.versions = Versions()
        self.records = Records()
        self.sightings = Sightings()
        self.decisions = Decisions()
        self.merges = Merges()
        self.pairs = Pairs()
        self.words = {"": 0, TEST_PATIENT: 1}  # reviewers and reasons, by number
        self.people: dict[str, str] = {}  # accounts, and the person behind each
        self.imports: list[Import] = []
        self._forget_graphs()

    def _forget_graphs(self) -> None:
        self._surpluses: dict[str, graph.Surplus] = {}
        self._leaders: graph.Leaders | None = None
        self._links: dict[int, graph.Links] = {}

    def tables(self) -> dict[str, Columns]:
        return {name: table for name, table in vars(self).items() if isinstance(table, Columns)}

    def copy(self) -> "State":
        twin = copy.copy(self)
        vars(twin).update({name: table.copy() for name, table in self.tables().items()})
        twin.words, twin.imports = dict(self.words), list(self.imports)
        twin._forget_graphs()
        return twin

    def word_number(self, word: str) -> int:
        return self.words.setdefault(word, len(self.words))

    def persons(self) -> Array:
        """For each reviewer's number, the number of that person's one name."""
        named = {self.word_number(account): self.word_number(name) for account, name in self.people.items()}
        persons = np.arange(len(self.words))
        persons[list(named)] = list(named.values())
        return persons

    def name_people(self, people: dict[str, str]) -> None:
        if people != self.people:
            self.people = people
            self._settle(self.decisions.pair)

    def surplus(self, purpose: str, chosen: Array) -> int:
        """Calls with one purpose reuse each other's work."""
        if purpose not in self._surpluses:
            self._surpluses[purpose] = graph.Surplus(self.pairs)
        return self._surpluses[purpose].of(chosen)

    def patients(self) -> Array:
        """For each record, a number shared by all that true matches join."""
        self._leaders = self._leaders or graph.Leaders(self.pairs, len(self.records))
        return self._leaders.of(self.pairs.confirmed())

    def links(self, cluster: int) -> graph.Links:
        if cluster not in self._links:
            self._links[cluster] = graph.Links(self.pairs, cluster)
        return self._links[cluster]

    def shown_versions(self, pair: int) -> list[int]:
        return [int(self.records.version[side[pair]]) for side in (self.pairs.a, self.pairs.b)]

    def find_pairs(self, a: Array, b: Array) -> Array:
        """The pair of each two records, or -1."""
        pairs = self.pairs
        if len(a) != 1:
            # Only the pairs that have one of these records need be searched.
            named = np.zeros(max(len(self.records), a.max(initial=0) + 1, b.max(initial=0) + 1), bool)
            named[a] = named[b] = True
            near = np.flatnonzero(named[pairs.a])
            return np.append(near, -1)[places_of(pair_codes(a, b), pair_codes(pairs.a[near], pairs.b[near]))]
        x, y = int(a[0]), int(b[0])
        for first, second in ((x, y), (y, x)):
            near = pairs.rows_with("a", first)
            if len(found := near[pairs.b[near] == second]):
                return found[:1]
        return np.array([-1])

    def pairs_of_versions(self, versions: Sequence[Sequence[int]] | Array) -> Array:
        records = self.versions.record[np.array(versions, np.int64).reshape(-1, 2)]
        return self.find_pairs(records[:, 0], records[:, 1])

    def absorb(self, entry: Import, rows: Table, record: Array, **traits: Array) -> None:
        """Adds an import's rows. `refresh` then works out what they mean."""
        self.imports.append(entry)
        self.versions.extend(len(record), record=record, **traits)
        self.records.extend(max(0, record.max(initial=-1) + 1 - len(self.records)))
        cells = {name: rows[name] for name in rows.column_names}
        shown = {name: numbers(cells[name]) for name in ("version_a", "version_b")}
        pair = self._number_pairs(*(self.versions.record[side] for side in shown.values()))
        if entry.sightings:
            seen = {name: numbers(cells[name]) for name in ("day", "origin", "score", "scale", "merged")}
            seen["until"] = seen["day"]
            if entry.list_day is not None:
                listed = seen["origin"] == int(Origin.ALGORITHM)
                seen["until"] = np.maximum(seen["day"], entry.list_day)
                seen["day"] = np.where(listed, np.minimum(seen["day"], entry.list_day), seen["day"])
            self.sightings.extend(len(pair), pair=pair, batch=entry.number, **shown, **seen)
        decided = np.flatnonzero(numbers(cells["verdict"]))
        self.decisions.extend(
            len(decided),
            pair=pair[decided],
            batch=entry.number,
            place=decided,
            verdict=numbers(cells["verdict"])[decided],
            at=numbers(cells["decided"])[decided],
            reviewer=self._word_numbers(cells["reviewer"].take(decided)),
            reason=self._word_numbers(cells["reason"].take(decided)),
            **{name: side[decided] for name, side in shown.items()},
        )

    def _word_numbers(self, words: Texts) -> Array:
        return by_value(words, self.word_number, np.int32)

    def _number_pairs(self, a: Array, b: Array) -> Array:
        pair = self.find_pairs(a, b).astype(np.int32)
        new = np.flatnonzero(pair < 0)
        codes = pair_codes(a[new], b[new])
        repeats = len(ascending_set(codes)) < len(codes)
        codes = encoded(pa.array(codes))[0] if repeats else np.arange(len(codes))
        pair[new] = len(self.pairs) + codes
        first = new[firsts(codes)]
        self.pairs.extend(len(first), a=a[first], b=b[first])
        return pair

    def live_sightings(self) -> Array:
        return self._live_batches()[self.sightings.batch]

    def live_versions(self) -> Array:
        live, shown = self.live_sightings(), np.zeros(len(self.versions), bool)
        shown[self.sightings.version_a[live]] = shown[self.sightings.version_b[live]] = True
        return shown

    def _live_batches(self) -> Array:
        return np.array([not entry.withdrawn for entry in self.imports], bool)

    def refresh(self) -> None:
        """After imports or withdrawals."""
        live = self.live_sightings()
        sightings.date_pairs(self.pairs, self.sightings, live)
        sightings.choose_versions(self.records, self.versions, self.sightings, live)
        graph.find_clusters(self.pairs, len(self.records))
        self._forget_graphs()
        self._close()
        from_file = self.decisions.batch != IN_PROGRAM
        self.decisions.live[from_file] = self._live_batches()[self.decisions.batch[from_file]]
        self._settle(self.decisions.pair)

    def _close(self, touched: Array | None = None) -> None:
        days = [e.list_day for e in self.imports if e.list_day is not None and not e.withdrawn]
        chosen = np.full(len(self.pairs), touched is None)
        if touched is not None:
            chosen[touched] = True
        rows = np.flatnonzero(chosen[self.sightings.pair])
        rows = rows[self._live_batches()[self.sightings.batch[rows]]]
        sightings.close_pairs(self.pairs, chosen, self.sightings, rows, self.merges, days)

    def _settle(self, touched: Array) -> None:
        if len(touched) > 1:
            touched = np.flatnonzero(np.bincount(touched))
        if len(touched):
            verdicts.settle(self.pairs, self.decisions, touched, self.persons(), self.words[TEST_PATIENT])

    def apply(self, events: Iterable[Event]) -> None:
        """Takes in what people did. No order among these events matters, so each kind goes in at once."""
        by_kind: dict[str, list[Event]] = {}
        for event in events:
            by_kind.setdefault(Kind.DECISION if event.kind == Kind.ADJUDICATION else event.kind, []).append(
                event
            )
        if decided := by_kind.get(Kind.DECISION):
            self._decide(decided)
        if skips := by_kind.get(Kind.SKIP):
            pair = self.pairs_of_versions([event.body["saw"] for event in skips])
            self.pairs.skipped[pair[pair >= 0]] = True
        merges = len(self.merges)
        for event in by_kind.get(Kind.MERGE, ()):
            pair = self.pairs_of_versions(event.body["saw"])
            pair = pair[pair >= 0]
            self.merges.extend(len(pair), pair=pair, place=event.seq, day=event.body["day"])
        if len(self.merges) > merges:
            self._close(self.merges.pair[merges:])
        if undos := by_kind.get(Kind.UNDO):
            self._undo([event.undone_seq for event in undos])

    def _decide(self, events: list[Event]) -> None:
        pair = self.pairs_of_versions([event.body["saw"] for event in events])
        events = [event for event, number in zip(events, pair, strict=True) if number >= 0]
        pair = pair[pair >= 0]
        self.decisions.extend(
            len(events),
            pair=pair,
            place=[event.seq for event in events],
            reviewer=[self.word_number(event.actor) for event in events],
            verdict=[Verdict.named(event.body["verdict"]) for event in events],
            at=[event.at for event in events],
            adjudicates=[event.kind == Kind.ADJUDICATION for event in events],
            blind=[event.body["blind"] for event in events],
            warned=[event.body["warned"] for event in events],
            noted=[bool(event.body["note"]) for event in events],
            reason=[self.word_number(event.body["reason"]) for event in events],
            seconds=[event.body["seconds"] or np.nan for event in events],
            version_a=[event.body["saw"][0] for event in events],
            version_b=[event.body["saw"][1] for event in events],
        )
        self._settle(pair)

    def _undo(self, places: list[int]) -> None:
        made_here = np.flatnonzero(self.decisions.batch == IN_PROGRAM)
        undone = made_here[np.isin(self.decisions.place[made_here], places)]
        self.decisions.live[undone] = False
        self._settle(self.decisions.pair[undone])
        unmerged = np.isin(self.merges.place, places)
        self.merges.live[unmerged] = False
        if unmerged.any():
            self._close(self.merges.pair[unmerged])
