"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "log",
        sa.Column(
            "seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False
        ),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("kind", sa.Text, nullable=False, index=True),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("undoes", sa.Text),
        sa.Column("hash", sa.Text, nullable=False),
    )
    op.create_table(
        "batches",
        sa.Column("batch", sa.Text, primary_key=True),
        sa.Column("part", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "caches",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("edition", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("pieces", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    if op.get_context().dialect.name == "postgresql":
        for table in ("batches", "caches"):  # or the server would try to compress them a second time
            op.execute(f"ALTER TABLE {table} ALTER data SET STORAGE EXTERNAL")
    _forbid_changes()


def _forbid_changes() -> None:
    # Batches may be deleted, because a cancelled import clears away what it never published.
    forbidden = [("log", "UPDATE"), ("log", "DELETE"), ("batches", "UPDATE")]
    if op.get_context().dialect.name == "sqlite":
        action = "BEGIN SELECT RAISE(ABORT, 'append-only'); END"
    else:
        op.execute(
            "CREATE FUNCTION append_only() RETURNS trigger LANGUAGE plpgsql "
            "AS $$ BEGIN RAISE EXCEPTION 'append-only'; END $$"
        )
        forbidden.append(("log", "TRUNCATE"))
        action = "EXECUTE FUNCTION append_only()"
    for table, change in forbidden:
        op.execute(f"CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table} {action}")
