"""Reading and appending to a workspace's database."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Engine, bindparam, delete, func, insert, select
from sqlalchemy.exc import DBAPIError, IntegrityError

from ..clock import now
from ..problems import Problem
from ..progress import Progress
from . import migrating
from .events import BatchDigest, Event, Kind, chained
from .schema import batches, caches, log

# A reviewer's decision never waits for more than this much of someone else's writing.
TRANSACTION_BYTES = 1 << 21
CHECKPOINT_EVERY = 8  # such transactions

_undone = log.alias("undone")
_EVENTS = (
    select(log, _undone.c.seq.label("undone_seq"))
    .outerjoin(_undone, _undone.c.id == log.c.undoes)
    .order_by(log.c.seq)
)
_TAIL = _EVENTS.where(log.c.seq > bindparam("after"))
_TAIL_BYTES = select(func.sum(func.length(log.c.body))).where(log.c.seq > bindparam("after"))
_AT = _EVENTS.where(log.c.seq == bindparam("seq"))
_PART = select(batches.c.data).where(
    batches.c.batch == bindparam("batch"), batches.c.part == bindparam("part")
)
_PIECE = _PART.where(batches.c.number == bindparam("number"))
_APPEND = insert(log)


class Behind(Exception):
    """Someone else appended first."""


class Store:
    """What a file and a server have in common. `backends` opens one."""

    shared = False  # by reviewers who draw from one queue at once
    _REMEDY = (
        "Check that its disk has room and that its folder is there and can be written to, then try again."
    )

    def __init__(self, engine: Engine, name: str) -> None:
        self.name = name
        with self._explained():
            self._connection = engine.connect()

    def set_up(self) -> None:
        with self._explained():
            if migrating.revision_of(self._connection) and self.event_at(1):
                raise Problem(
                    f"There is already a workspace in {self.name}. Open it, or use an empty database."
                )
            migrating.migrate(self._connection)

    def require_current(self) -> None:
        with self._explained():
            if migrating.is_outdated(self._connection, self.name):
                self._before_migrating()
                migrating.migrate(self._connection)

    def close(self) -> None:
        self._connection.close()

    def account(self) -> str:
        raise NotImplementedError

    def claim(self, pair: int) -> bool:
        """Reserves a pair for this reviewer, unless another has it."""
        return True

    def release_all_but(self, pair: int | None) -> None:
        pass

    def checkpoint(self) -> None:
        pass

    def is_damaged(self) -> bool:
        return False

    def _before_writing(self) -> None:
        pass

    def _before_migrating(self) -> None:
        pass

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            if any(word in cause for word in ("malformed", "not a database", "SQL logic error")):
                raise Problem(f"{self.name} is damaged ({cause}). Use a backup, or copy it again.") from None
            raise Problem(f"{self.name} could not be read or saved ({cause}). {self._REMEDY}") from None

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._explained(), self._connection.begin():
            yield self._connection

    def _rows(self, query: Any, **parameters: Any) -> Sequence[Any]:
        with self._transaction() as connection:
            return connection.execute(query, parameters).all()

    def _events(self, query: Any, **parameters: Any) -> list[Event]:
        return [
            Event(kind, at, actor, json.loads(body), undoes, id_, seq, hash_, undone or 0)
            for seq, id_, kind, at, actor, body, undoes, hash_, undone in self._rows(query, **parameters)
        ]

    def events_after(self, seq: int) -> list[Event]:
        return self._events(_TAIL, after=seq)

    def events_of(self, kinds: Collection[str]) -> list[Event]:
        return self._events(_EVENTS.where(log.c.kind.in_(kinds)))

    def events_before(self, seq: int, count: int, kind: str = "", holding: str = "") -> list[Event]:
        """Newest first. With `holding`, it leaves out those that cannot concern that id."""
        query = _EVENTS.where(log.c.seq < seq).order_by(None).order_by(log.c.seq.desc()).limit(count)
        if kind:
            query = query.where(log.c.kind == kind)
        if holding:
            query = query.where(
                log.c.body.contains(holding)
                | log.c.actor.contains(holding)
                | log.c.kind.in_([Kind.MERGE, Kind.UNDO])
            )
        return self._events(query)

    def bytes_after(self, seq: int) -> int:
        return self._rows(_TAIL_BYTES, after=seq)[0][0] or 0

    def event_at(self, seq: int) -> Event | None:
        return next(iter(self._events(_AT, seq=seq)), None)

    def events_at(self, seqs: Sequence[int]) -> list[Event]:
        """`seqs` ascend."""
        return [
            event
            for some in _in_thousands(seqs)
            for event in self._events(_EVENTS.where(log.c.seq.in_(some)))
        ]

    def hash_at(self, seq: int) -> str | None:
        return next((row.hash for row in self._rows(select(log.c.hash).where(log.c.seq == seq))), None)

    def append(self, events: Sequence[Event], seq: int, previous_hash: str) -> None:
        """Adds all or none after event `seq`. The primary key keeps two writers from forking the chain."""
        rows = []
        for place, event in enumerate(events, seq + 1):
            row = {"seq": place, "id": event.id, "kind": str(event.kind), "at": event.at}
            row |= {"actor": event.actor, "body": json.dumps(event.body), "undoes": event.undoes}
            previous_hash = chained(previous_hash, row)
            rows.append(row | {"hash": previous_hash})
        self._before_writing()
        with self._transaction() as connection:
            try:
                connection.execute(_APPEND, rows)
            except IntegrityError:
                raise Behind from None

    def known_ids(self, ids: Sequence[str]) -> set[str]:
        groups = _in_thousands(ids)
        return {row.id for group in groups for row in self._rows(select(log.c.id).where(log.c.id.in_(group)))}

    def has_hash(self, prefix: str) -> bool:
        return bool(
            self._rows(select(log.c.seq).where(log.c.hash.startswith(prefix, autoescape=True)).limit(1))
        )

    def first_broken_link(self, progress: Progress) -> int | None:
        previous_hash, seq, names = "", 0, log.columns.keys()
        last = self._rows(select(func.max(log.c.seq)))[0][0]
        page = select(log).order_by(log.c.seq).limit(10_000)
        # The first page has no lower bound, or a row numbered below 1 would go unseen.
        while rows := self._rows(page.where(log.c.seq > seq) if seq else page):
            progress("Checking the log", seq / max(last, 1))
            for row in (dict(zip(names, values, strict=True)) for values in rows):
                seq += 1
                if row["seq"] != seq or row["hash"] != chained(previous_hash, row):
                    return seq
                previous_hash = row["hash"]
        return None

    def _insert(self, table: Any, rows: Iterable[dict[str, Any]]) -> None:
        for done, group in enumerate(_transactions(rows), 1):
            with self._transaction() as connection:
                connection.execute(insert(table), group)
            # The write-ahead log is then used again, and does not grow to the size of the import.
            if done % CHECKPOINT_EVERY == 0:
                self.checkpoint()

    def write_batch(self, batch: str, pieces: Iterable[tuple[str, int, bytes]]) -> str:
        """Nobody reads these until an event names the batch. Returns the digest for that event to hold."""
        digest = BatchDigest()
        rows = (
            {"batch": batch, "part": part, "number": number, "data": digest.add(part, number, data)}
            for part, number, data in pieces
        )
        self._insert(batches, rows)
        return digest.text

    def batch_pieces(self, batch: str) -> Iterator[tuple[str, int, bytes]]:
        query = select(batches.c.part, batches.c.number).where(batches.c.batch == batch)
        return ((part, number, self.piece(batch, part, number)) for part, number in self._rows(query))

    def discard_batch(self, batch: str) -> None:
        with self._transaction() as connection:
            connection.execute(delete(batches).where(batches.c.batch == batch))

    def piece(self, batch: str, part: str, number: int) -> bytes:
        return self._rows(_PIECE, batch=batch, part=part, number=number)[0].data

    def pieces(self, batch: str, part: str, numbers: Sequence[int]) -> list[bytes]:
        """`numbers` ascend."""
        groups = _in_thousands(numbers)
        queries = (_PART.where(batches.c.number.in_(group)).order_by(batches.c.number) for group in groups)
        return [row.data for query in queries for row in self._rows(query, batch=batch, part=part)]

    def part(self, batch: str, part: str) -> list[bytes]:
        return [row.data for row in self._rows(_PART.order_by(batches.c.number), batch=batch, part=part)]

    def write_cache(self, name: str, pieces: Sequence[bytes]) -> None:
        """The older edition goes only once the new one is whole."""
        edition = f"{now():020}"
        key = {"name": name, "edition": edition, "pieces": len(pieces)}
        self._insert(caches, (key | {"number": number, "data": data} for number, data in enumerate(pieces)))
        with self._transaction() as connection:
            connection.execute(delete(caches).where(caches.c.name == name, caches.c.edition != edition))

    def cache(self, name: str) -> list[bytes]:
        """The newest whole edition, or nothing."""
        other = caches.alias("other")
        newest = (
            select(other.c.edition)
            .where(other.c.name == name)
            .group_by(other.c.edition)
            .having(func.count() == func.max(other.c.pieces))
            .order_by(other.c.edition.desc())
            .limit(1)
        )
        query = select(caches.c.data).where(
            caches.c.name == name, caches.c.edition == newest.scalar_subquery()
        )
        return [row.data for row in self._rows(query.order_by(caches.c.number))]


def _in_thousands(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """A query takes only so many parameters."""
    return (values[start : start + 1000] for start in range(0, len(values), 1000))


def _transactions(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += len(row["data"])
        if size >= TRANSACTION_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
