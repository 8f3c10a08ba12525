"""Tables as compressed Arrow streams."""

import pyarrow as pa

from ..arrays import Table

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
