"""Brings a database to the current format."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from ..problems import Problem
from .schema import REVISION


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
    connection.commit()


def revision_of(connection: Connection) -> str | None:
    with connection.begin():
        if not inspect(connection).has_table("alembic_version"):
            return None
        return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def is_outdated(connection: Connection, name: str) -> bool:
    revision = revision_of(connection)
    if revision is None:
        raise Problem(f"There is no workspace in {name}. Create one with: matchdesk init")
    if revision > REVISION:
        raise Problem(f"{name} was saved by a newer version of MatchDesk. Install that version to open it.")
    return revision < REVISION
