"""Tables as compressed Arrow streams."""

import pyarrow as pa

from ..arrays import Table, Texts, in_parallel, pc, whole

SEPARATOR = "\x1f"  # intake leaves no control character in any value
_LENGTH = 8


def _compressed(stream: bytes) -> bytes:
    # One frame for the whole table: Arrow's own compression pays its overhead for every buffer.
    return len(stream).to_bytes(_LENGTH, "little") + pa.Codec("zstd", 1).compress(stream, asbytes=True)


def pack(table: Table) -> bytes:
    messages = (table.schema, *table.to_batches())
    return _compressed(b"".join(message.serialize() for message in messages))


def pack_each_row(table: Table) -> list[bytes]:
    schema = table.schema.serialize()
    return [_compressed(b"".join((schema, row.serialize()))) for row in table.to_batches(1)]


def unpack(data: bytes) -> Table:
    size = int.from_bytes(data[:_LENGTH], "little")
    return pa.ipc.open_stream(pa.decompress(memoryview(data)[_LENGTH:], size, "zstd")).read_all()


def folded(table: Table, rows: int) -> Table:
    """Text with each run of `rows` values joined into one. Offsets would double its size."""
    starts = pa.array([*range(0, table.num_rows, rows), table.num_rows], pa.int32())

    lists = (pa.ListArray.from_arrays(starts, whole(column)) for column in table.columns)
    return pa.table([pc.binary_join(runs, SEPARATOR) for runs in lists], names=table.column_names)


def unfolded(table: Table) -> Table:
    def unfold(column: Texts) -> Texts:
        return (
            pc.list_flatten(pc.split_pattern(column, SEPARATOR))
            if pa.types.is_string(column.type)
            else column
        )

    return pa.table(in_parallel(unfold, table.columns), names=table.column_names)
