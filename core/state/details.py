"""The text behind the state's numbers, read from the batches only when it is wanted."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Array, Table, Texts, blanks, encoded, numbers, pc, texts, whole
from ..model import Record
from ..store.batches import CHUNK_ROWS, Batches
from . import identity
from .register import Import
from .state import State


def _plain(column: Texts) -> Texts:
    if pc.all(pc.string_is_ascii(column), min_count=0).as_py():
        return pc.replace_substring(pc.ascii_lower(column), "'", "")
    return pc.replace_substring_regex(
        pc.utf8_normalize(pc.utf8_lower(column), "NFKD"), r"[\x{300}-\x{36f}'’]", ""
    )


class Details:
    def __init__(self, state: State, batches: Batches) -> None:
        self._state = state
        self._batches = batches
        self._columns: dict[str, tuple[int, Texts]] = {}
        self._worked_out: dict[str, tuple[int, Any]] = {}

    def _import_of(self, version: int) -> Import:
        imports = self._state.imports
        return imports[bisect_right(imports, version, key=lambda entry: entry.first_version) - 1]

    def _record(self, fields: dict[str, str]) -> Record:
        source = fields.pop("source", "") or (fields.get("facility", "") if self._state.per_facility else "")
        return Record(source, fields.pop("id"), fields)

    def version(self, version: int) -> Record:
        entry = self._import_of(version)
        return self._record(self._batches.row(entry.batch, "versions", int(version) - entry.first_version))

    def record(self, record: int) -> Record:
        return self.version(int(self._state.records.version[record]))

    def pair(self, pair: int) -> tuple[Record, Record]:
        a, b = self._state.shown_versions(pair)
        return self.version(a), self.version(b)

    def remarks(self, batch: int, row: int) -> dict[str, str]:
        entry = self._state.imports[batch]
        return self._batches.row(entry.batch, "remarks", int(row)) if entry.event.body["remarks"] else {}

    def pair_remarks(self, pair: int) -> dict[str, str]:
        """The other columns of the row that first brought the pair."""
        sighting = int(self._state.pairs.sighting[pair])
        batch = int(self._state.sightings.batch[sighting])
        return self.remarks(batch, sighting - self._state.imports[batch].first_sighting)

    def all_remarks(self, entry: Import) -> Table | None:
        return self._batches.table(entry.batch, "remarks")

    def field_names(self) -> list[str]:
        stored = [e for e in self._state.imports if e.versions]
        if any(entry.withdrawn for entry in stored):  # a later import may use its versions again
            live = self._state.live_versions()
            stored = [e for e in stored if live[e.first_version : e.first_version + e.versions].any()]
        return list(dict.fromkeys(name for e in stored for name in self._batches.names(e.batch, "versions")))

    def column(self, name: str) -> Texts:
        """One of the indexed columns, or a digest, for every version."""
        read, values = self._columns.get(name, (0, identity.joined([])))
        imports = list(self._state.imports)
        if read < len(imports):
            chunks = [c for e in imports[read:] for c in self._batches.column(e.batch, name, e.versions)]
            values = identity.joined([values, *chunks] if len(values) else chunks).combine_chunks()
            self._columns[name] = len(imports), values
        return whole(values)

    def remembered(self, name: str, work: Callable[[], Any]) -> Any:
        """Keeps what is worked out from the batches until the next import."""
        edition = len(self._state.imports)
        if name not in self._worked_out or self._worked_out[name][0] != edition:
            self._worked_out[name] = edition, work()
        return self._worked_out[name][1]

    def prepare(self, batches: Batches) -> None:
        """Works out ahead what searching and sorting need. Given its own batches, any thread can."""
        ahead = Details(self._state, batches)
        ahead._columns, ahead._worked_out = self._columns, self._worked_out
        for name in ("facility", "created"):
            ahead.coded(name)
        for name in ("id", "last_name", "first_name"):
            ahead.containing(name, "")
        for name in ("id", "last_name"):
            ahead.ranks(name)

    def coded(self, name: str) -> tuple[Array, Texts]:
        return self.remembered(f"coded {name}", lambda: encoded(self.column(name)))

    def containing(self, name: str, text: str) -> Array:
        """The versions whose id or name holds this text, whatever its case and accents."""
        if name == "id":
            ids = self.remembered("plain id", lambda: _plain(self.column("id")))
            return numbers(pc.match_substring(ids, _plain(texts([text]))[0].as_py()))
        codes, distinct = self.coded(name)
        names = self.remembered(f"plain {name}", lambda: _plain(distinct))
        return numbers(pc.match_substring(names, _plain(texts([text]))[0].as_py()))[codes]

    def ranks(self, name: str) -> Array:
        """Each version's place in the order of this column. Shorter ids come first, as numbers do."""

        def rank() -> Array:
            if name == "id":
                ids = self.column("id")
                if (
                    len(ids)
                    and pc.all(pc.ascii_is_decimal(ids)).as_py()
                    and pc.max(pc.binary_length(ids)).as_py() < 19
                ):
                    order = np.argsort(numbers(ids.cast(pa.int64())))
                else:
                    keys = [("length", "ascending"), ("id", "ascending")]
                    order = numbers(
                        pc.sort_indices(pa.table({"length": pc.binary_length(ids), "id": ids}), keys)
                    )
                places = np.empty(len(order), np.int32)
                places[order] = np.arange(len(order))
                return places
            codes, distinct = self.coded(name)
            return numbers(pc.rank(_plain(distinct))).astype(np.int32)[codes]

        return self.remembered(f"ranks {name}", rank)

    def id_above(self, a: Array, b: Array) -> Array:
        if not len(a):
            return np.zeros(0, bool)
        x, y = self.column("id").take(a), self.column("id").take(b)
        longer = numbers(pc.binary_length(x)) - numbers(pc.binary_length(y))
        return (longer > 0) | ((longer == 0) & numbers(pc.greater(x, y)))

    def digests(self, name: str) -> Array:
        values = self.column(name)
        return numbers(values) if len(values) else np.empty(0, np.uint64)

    def sources(self) -> Texts:
        source = self.column("source")
        return identity.sources(source, self.column("facility"), True) if self._state.per_facility else source

    def keys(self) -> Texts:
        return identity.keys(self.sources(), self.column("id"))

    def table(self, versions: Array, fields: Sequence[str] | None = None) -> Table:
        """These versions, a row each. Only the chunks that hold them are read."""
        distinct, back = np.unique(versions, return_inverse=True)
        parts = [part for entry in self._state.imports for part in self._parts(entry, distinct)]
        names = fields or list(dict.fromkeys(n for part in parts for n in ("source", *part.column_names)))
        columns = {
            name: identity.joined(
                [c for p in parts for c in (p[name].chunks if name in p.column_names else [blanks(len(p))])]
            )
            for name in names
        }
        if self._state.per_facility and {"source", "facility"} <= columns.keys():
            columns["source"] = identity.sources(columns["source"], columns["facility"], True)
        return pa.table({name: whole(column).take(back) for name, column in columns.items()})

    def _parts(self, entry: Import, versions: Array) -> Iterator[Table]:
        start, end = np.searchsorted(versions, (entry.first_version, entry.first_version + entry.versions))
        rows = versions[start:end] - entry.first_version
        if len(rows):
            chunks, place = np.unique(rows // CHUNK_ROWS, return_inverse=True)
            read = self._batches.chunks(entry.batch, "versions", chunks.tolist())
            yield read.take(place * CHUNK_ROWS + rows % CHUNK_ROWS)

    def records(self, versions: Array) -> list[Record]:
        rows = self.table(versions).to_pylist() if len(versions) else []
        return [self._record({name: value for name, value in row.items() if value}) for row in rows]
