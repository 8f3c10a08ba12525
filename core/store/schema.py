"""The tables as the newest migration leaves them. Types are those that SQLite and PostgreSQL share."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0001"
metadata = MetaData()

log = Table(
    "log",
    metadata,
    Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False, index=True),
    Column("at", BigInteger, nullable=False),
    Column("actor", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("undoes", Text),
    Column("hash", Text, nullable=False),
)

batches = Table(
    "batches",
    metadata,
    Column("batch", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# Anything here can be thrown away and worked out again.
caches = Table(
    "caches",
    metadata,
    Column("name", Text, primary_key=True),
    Column("edition", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("pieces", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
