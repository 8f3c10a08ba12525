"""An open workspace: the store, and the state that follows its log."""

import contextlib
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

from . import clock
from .arrays import numbers, whole
from .problems import Problem
from .state import identity, snapshot
from .state.details import Details
from .state.register import KINDS, Import, Register
from .state.state import State
from .store.access import Access, new_access, unlock
from .store.backends import new_store, open_store
from .store.batches import Batch, Batches
from .store.events import Event, Kind
from .store.store import Behind

SNAPSHOT_EVERY = 2000  # events, or pairs marked merged
FOLLOWED_AT_ONCE = 500_000  # bytes of events


class Workspace:
    def __init__(self, access: Access) -> None:
        self.access = access
        # The window sets this. It leaves long work, such as absorbing a large import, to its worker.
        self.interactive = False
        self.store = open_store(access)
        self.batches = Batches(self.store)
        try:
            self.store.require_current()
            self.load()
            if not self.seq:
                raise Problem(f"{access.name} was never finished. Create the workspace again.")
            self.user: str = self.packet["reviewer"] if self.packet else self.store.account()
        except BaseException:
            self.store.close()
            raise

    @classmethod
    def open(cls, address: str | Path, secret: str) -> Self:
        return cls(unlock(address, secret))

    @classmethod
    def create(
        cls,
        address: str | Path,
        secret: str,
        organization: str = "",
        zone: str | None = None,
        demo: bool = False,
    ) -> Self:
        import tzlocal

        access = new_access(address, secret, demo)
        settings = {
            "organization": organization.strip(),
            "zone": zone or tzlocal.get_localzone_name() or "UTC",
        }
        with new_store(access) as store:
            founding = settings | {"workspace": uuid.uuid4().hex, "supervisors": [store.account()]}
            store.append([Event(Kind.SETTING, clock.now(), store.account(), founding)], 0, "")
        return cls(access)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @property
    def settings(self) -> dict[str, Any]:
        return self.register.settings

    @property
    def zone(self) -> str:
        return self.register.zone

    @property
    def packet(self) -> dict[str, Any] | None:
        """Set if this is a reviewer's work packet."""
        return self.settings.get("packet")

    @property
    def person(self) -> str:
        return self.register.person(self.user)

    @property
    def organization(self) -> str:
        return self.settings["organization"]

    def load(self, per_facility: bool | None = None) -> None:
        """From the snapshot and the log. With `per_facility`, as it would be under that answer."""
        registered = self.store.events_of(KINDS)
        if per_facility is None:
            per_facility = _registered(registered).per_facility
        self.state, self.seq, self.head = snapshot.load(self.store, per_facility)
        self.register = _registered([event for event in registered if event.seq <= self.seq])
        self.state.imports = list(self.register.imports)
        self.details = Details(self.state, self.batches)
        self.stale = False
        self._unsaved = 0
        self._follow(self.store.events_after(self.seq), None, defer=False)

    def catch_up(self, fresh: Batch | None = None) -> bool:
        """Follows the log's tail. `fresh` spares reading back the batch that was just published."""
        events = self.store.events_after(self.seq)
        self._follow(events, fresh, self.interactive)
        if self.register.per_facility != self.state.per_facility and any("ids" in e.body for e in events):
            if self.interactive:
                self.stale = True
            else:
                self.load()
        return bool(events)

    def is_far_behind(self) -> bool:
        """Loading a new snapshot on another thread would then serve the window better than following."""
        return self.stale or self.store.bytes_after(self.seq) > FOLLOWED_AT_ONCE

    def _follow(self, events: list[Event], fresh: Batch | None, defer: bool) -> None:
        if not events:
            return
        for event in events:
            if event.kind in KINDS:
                self.register.apply(event)
        if any(event.kind in (Kind.IMPORT, Kind.WITHDRAWAL) for event in events):
            waiting = self.register.imports[len(self.state.imports) :]
            if defer:
                self.stale = True
            else:
                for entry in waiting:
                    self.absorb(self.state, entry, fresh if len(waiting) == 1 else None)
                self.state.refresh()
                self._unsaved += SNAPSHOT_EVERY
        merges = len(self.state.merges)
        self.state.apply(event for event in events if not self.stale or self._knows(event))
        self._unsaved += len(events) + len(self.state.merges) - merges
        self.state.name_people(self.settings.get("people", {}))
        self.seq, self.head = events[-1].seq, events[-1].hash

    def _knows(self, event: Event) -> bool:
        saw = event.body.get("saw", [])
        versions = [version for two in saw for version in two] if event.kind == Kind.MERGE else saw
        return max(versions, default=-1) < len(self.state.versions)

    def absorb(self, state: State, entry: Import, batch: Batch | None) -> None:
        def column(name: str) -> Any:
            if batch is not None:
                return batch.digests[name]
            return identity.joined(self.batches.column(entry.batch, name, entry.versions))

        record = numbers(column("record")) if entry.versions else state.versions.record[:0]
        if entry.event.body["per_facility"] != state.per_facility and entry.versions:
            # Its records were numbered before the workspace was told how ids work.
            source = identity.sources(column("source"), column("facility"), state.per_facility)
            new_keys = whole(identity.keys(source, column("id")))
            record = identity.record_numbers(new_keys, self.details.keys(), state.versions.record)
        rows = batch.rows if batch is not None else self.batches.table(entry.batch, "rows")
        traits = {name: numbers(column(name)) for name in ("bare", "masked") if entry.versions}
        state.absorb(entry, rows, record, **traits)

    def event(self, kind: Kind, body: dict[str, Any], undoes: str | None = None, at: int = 0) -> Event:
        return Event(kind, at or clock.now(), self.user, body, undoes)

    def commit(self, draft: Callable[[], Sequence[Event]], fresh: Batch | None = None) -> Sequence[Event]:
        """Appends what `draft` returns, durably. If someone else wrote first, drafts again on their work."""
        for _ in range(1000):
            events = draft()
            try:
                if events:
                    self.store.append(events, self.seq, self.head)
            except Behind:
                self.catch_up()
            else:
                self.catch_up(fresh)
                return events
        raise Problem(f"{self.store.name} is too busy to save to. Nothing was saved; try again.")

    def record(self, kind: Kind, body: dict[str, Any], undoes: str | None = None) -> Event:
        return self.commit(lambda: [self.event(kind, body, undoes)])[0]

    def configure(self, settings: dict[str, Any]) -> None:
        if changed := {name: value for name, value in settings.items() if self.settings.get(name) != value}:
            self.record(Kind.SETTING, changed)

    def prepare_lookups(self) -> None:
        """Safe to call from another thread."""
        with contextlib.suppress(Problem), contextlib.closing(open_store(self.access)) as store:
            self.details.prepare(Batches(store))

    def discard_unpublished(self, batch: str) -> None:
        with contextlib.suppress(Problem):  # on a failing disk the pieces stay, unread and harmless
            if all(event.body.get("batch") != batch for event in self.store.events_of(KINDS)):
                self.store.discard_batch(batch)

    def tidy(self) -> None:
        """Saves a snapshot if one is due, and folds the write-ahead log into the file."""
        if self._unsaved >= SNAPSHOT_EVERY and not self.stale:
            snapshot.save(self.store, self.state, self.seq, self.head)
            self._unsaved = 0
        self.store.checkpoint()


def _registered(events: list[Event]) -> Register:
    register = Register()
    for event in events:
        register.apply(event)
    return register
