"""What an import brought, laid out for its two readers: one pair at a time, and one column at a time."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pyarrow as pa

from ..arrays import Array, Table, blanks, gathered, in_parallel
from ..progress import Progress
from .blobs import SEPARATOR, folded, pack, pack_each_row, unfolded, unpack
from .store import Store

NOTE = "\x1fnote"  # among the remarks; no heading can have this name
CHUNK_ROWS = 500
COLUMN_ROWS = 100_000
# Stored a second time, column by column, for searches and breakdowns.
INDEXED = ("source", "id", "first_name", "last_name", "facility", "department", "registrar", "created")


Piece = tuple[str, int, bytes]  # a part's name, the piece's number in it, and its data


@dataclass(frozen=True)
class Batch:
    """`new` lists the rows of `people` that are new versions, and `digests` has a row for each of those."""

    rows: Table  # a row a sighting
    remarks: Table  # likewise: a file's notes and its other columns
    people: Table = None
    new: Array = field(default_factory=lambda: np.zeros(0, int))
    digests: Table = None  # record, bare, masked, demographics, rest

    def _version_pieces(self, start: int) -> list[Piece]:
        versions = gathered(self.people, self.new[start : start + COLUMN_ROWS])
        indexed = versions.select([name for name in INDEXED if name in versions.column_names])
        pieces = _chunked("versions", versions, start)
        for table in (self.digests.slice(start, COLUMN_ROWS), folded(indexed, COLUMN_ROWS)):
            for name in table.column_names:
                pieces.append((f"column:{name}", start // COLUMN_ROWS, pack(table.select([name]))))
        return pieces

    def _row_pieces(self, start: int) -> list[Piece]:
        rows = ("rows", start // COLUMN_ROWS, pack(self.rows.slice(start, COLUMN_ROWS)))
        remarks = self.remarks.slice(start, COLUMN_ROWS)
        return [rows, *(_chunked("remarks", remarks, start) if remarks.num_columns else ())]

    def pieces(self, progress: Progress) -> Iterator[Piece]:
        """Made a slice at a time, so that the file's text is never in memory twice."""
        # A complete list may be empty, and still has its one piece of rows.
        steps = [(self._row_pieces, start) for start in range(0, max(1, self.rows.num_rows), COLUMN_ROWS)]
        steps += [(self._version_pieces, start) for start in range(0, len(self.new), COLUMN_ROWS)]
        pool = ThreadPoolExecutor(2)  # compresses while the caller encrypts
        try:
            for done, pieces in enumerate(pool.map(lambda step: step[0](step[1]), steps)):
                progress("Saving", done / len(steps))
                yield from pieces
        finally:
            pool.shutdown(cancel_futures=True)


def _chunked(part: str, table: Table, start: int) -> list[Piece]:
    chunks = pack_each_row(folded(table, CHUNK_ROWS))
    return [(part, number, data) for number, data in enumerate(chunks, start // CHUNK_ROWS)]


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
