"""What an import brought, laid out for its two readers: one pair at a time, and one column at a time."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

import pyarrow as pa

from ..arrays import Table, blanks, in_parallel
from ..progress import Progress
from .blobs import pack, unpack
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

    def pieces(self, progress: Progress) -> Iterator[tuple[str, int, bytes]]:
        parts = [("versions", self.versions, CHUNK_ROWS), ("remarks", self.remarks, CHUNK_ROWS)]
        parts.append(("rows", self.rows, COLUMN_ROWS))
        for table in (self.digests, self.versions):
            names = [n for n in table.column_names if table is self.digests or n in INDEXED]
            parts += [(f"column:{name}", table.select([name]), COLUMN_ROWS) for name in names]
        places = [
            (part, start // rows, table.slice(start, rows))
            for part, table, rows in parts
            for start in range(0, table.num_rows if table.num_columns else 0, rows)
        ]
        pool = ThreadPoolExecutor(1)  # compresses while the caller encrypts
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
        self._chunk = lru_cache(256)(self._read_chunk)

    def _read_chunk(self, batch: str, part: str, number: int) -> Table:
        return unpack(self._store.piece(batch, part, number))

    def row(self, batch: str, part: str, row: int) -> dict[str, str]:
        """The cells that have a value."""
        cells = self._chunk(batch, part, row // CHUNK_ROWS).slice(row % CHUNK_ROWS, 1).to_pylist()[0]
        return {name: value for name, value in cells.items() if value}

    def chunks(self, batch: str, part: str, numbers: list[int]) -> Table:
        return pa.concat_tables(in_parallel(unpack, self._store.pieces(batch, part, numbers)))

    def table(self, batch: str, part: str) -> Table | None:
        pieces = self._store.part(batch, part)
        return pa.concat_tables(in_parallel(unpack, pieces)) if pieces else None

    def column(self, batch: str, name: str, rows: int) -> list[pa.Array]:
        table = self.table(batch, f"column:{name}")
        return table[name].chunks if table is not None else [blanks(rows)] if rows else []
