"""Tables as compressed Arrow streams."""

import pyarrow as pa

from ..arrays import Table, Texts, in_parallel, pc, whole

SEPARATOR = "\x1f"  # intake leaves no control character in any value
_LENGTH = 8


def pack(table: Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    plain = sink.getvalue()
    # One frame for the whole table: Arrow's own compression pays its overhead for every buffer.
    return plain.size.to_bytes(_LENGTH, "little") + pa.Codec("zstd", 1).compress(plain, asbytes=True)


def unpack(data: bytes) -> Table:
    size = int.from_bytes(data[:_LENGTH], "little")
    return pa.ipc.open_stream(pa.decompress(memoryview(data)[_LENGTH:], size, "zstd")).read_all()


def folded(table: Table, rows: int) -> Table:
    """Text with each run of `rows` values joined into one. Offsets would double its size."""
    starts = pa.array([*range(0, table.num_rows, rows), table.num_rows], pa.int32())

    def fold(column: Texts) -> Texts:
        return pc.binary_join(pa.ListArray.from_arrays(starts, whole(column)), SEPARATOR)

    return pa.table(in_parallel(fold, table.columns), names=table.column_names)


def unfolded(table: Table) -> Table:
    def unfold(column: Texts) -> Texts:
        return (
            pc.list_flatten(pc.split_pattern(column, SEPARATOR))
            if pa.types.is_string(column.type)
            else column
        )

    return pa.table(in_parallel(unfold, table.columns), names=table.column_names)
