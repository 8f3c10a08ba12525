"""What an import brought, laid out for its two readers: one pair at a time, and one column at a time."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

import pyarrow as pa

from ..arrays import Table, blanks, in_parallel
from ..progress import Progress
from .blobs import SEPARATOR, folded, pack, unfolded, unpack
from .store import Store

NOTE = "\x1fnote"  # among the remarks; no heading can have this name
CHUNK_ROWS = 500
COLUMN_ROWS = 100_000
# Stored a second time, column by column, for searches and breakdowns.
INDEXED = ("source", "id", "first_name", "last_name", "facility", "department", "registrar", "created")


@dataclass(frozen=True)
class Batch:
    """`versions` and `digests` have a row for each new version of a record; the others, a row a sighting."""

    versions: Table
    digests: Table  # record, bare, masked, demographics, rest
    rows: Table
    remarks: Table  # a file's notes and its other columns

    def _places(self) -> Iterator[tuple[str, int, Table]]:
        indexed = self.versions.select([name for name in INDEXED if name in self.versions.column_names])
        parts = {
            "versions": (folded(self.versions, CHUNK_ROWS), 1),
            "remarks": (folded(self.remarks, CHUNK_ROWS), 1),
        }
        for table, rows in ((self.digests, COLUMN_ROWS), (folded(indexed, COLUMN_ROWS), 1)):
            parts |= {f"column:{name}": (table.select([name]), rows) for name in table.column_names}
        for start in range(0, max(1, self.rows.num_rows), COLUMN_ROWS):  # a complete list may be empty
            yield "rows", start // COLUMN_ROWS, self.rows.slice(start, COLUMN_ROWS)
        for part, (table, rows) in parts.items():
            for start in range(0, table.num_rows if table.num_columns else 0, rows):
                yield part, start // rows, table.slice(start, rows)

    def pieces(self, progress: Progress) -> Iterator[tuple[str, int, bytes]]:
        places = list(self._places())
        pool = ThreadPoolExecutor(2)  # compresses while the caller encrypts
        try:
            packed = pool.map(pack, (table for _, _, table in places))
            for done, ((part, number, _), data) in enumerate(zip(places, packed, strict=True)):
                if done % 64 == 0:
                    progress("Saving", done / len(places))
                yield part, number, data
        finally:
            pool.shutdown(cancel_futures=True)


class Batches:
    """Reads published batches."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._chunk = lru_cache(64)(self._read_chunk)

    def _read_chunk(self, batch: str, part: str, number: int) -> dict[str, list[str]]:
        joined = unpack(self._store.piece(batch, part, number)).to_pylist()[0]
        return {name: text.split(SEPARATOR) for name, text in joined.items()}

    def row(self, batch: str, part: str, row: int) -> dict[str, str]:
        """The cells that have a value."""
        chunk = self._chunk(batch, part, row // CHUNK_ROWS)
        return {name: value for name, values in chunk.items() if (value := values[row % CHUNK_ROWS])}

    def names(self, batch: str, part: str) -> list[str]:
        return list(self._chunk(batch, part, 0))

    def chunks(self, batch: str, part: str, numbers: list[int]) -> Table:
        tables = in_parallel(unpack, self._store.pieces(batch, part, numbers))
        return unfolded(pa.concat_tables(tables).combine_chunks())

    def table(self, batch: str, part: str) -> Table | None:
        tables = in_parallel(unpack, self._store.part(batch, part))
        if not tables:
            return None
        return pa.concat_tables(tables) if part == "rows" else unfolded(pa.concat_tables(tables))

    def column(self, batch: str, name: str, rows: int) -> list[pa.Array]:
        table = self.table(batch, f"column:{name}")
        return table[name].chunks if table is not None else [blanks(rows)] if rows else []
