"""The few things that a file and a server do differently."""

import contextlib
import getpass
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import create_engine, func, select
from sqlalchemy.pool import NullPool

from ..problems import Problem
from . import cipher, server, sharing
from .access import Access
from .store import Store


def open_store(access: Access) -> Store:
    return FileStore(access) if isinstance(access, cipher.FileAccess) else ServerStore(access)


@contextlib.contextmanager
def new_store(access: Access) -> Iterator[Store]:
    """An empty store with its tables. A file is removed again unless the caller finishes."""
    path = access.path if isinstance(access, cipher.FileAccess) else None
    if path:
        cipher.claim_path(path)
    try:
        with contextlib.closing(open_store(access)) as store:
            store.set_up()
            yield store
    except BaseException:
        if path:
            path.unlink()
        raise


class FileStore(Store):
    def __init__(self, access: cipher.FileAccess) -> None:
        from sqlcipher3 import dbapi2

        self._access = access
        self._marker = sharing.hold(access.path)
        try:
            engine = create_engine(
                "sqlite://",
                module=dbapi2,
                creator=lambda: cipher.connect(access),
                poolclass=NullPool,
                hide_parameters=True,
            )
            super().__init__(engine, access.name)
            self._inode = access.path.stat().st_ino
        except BaseException:
            self._marker.unlink(missing_ok=True)
            raise
        cipher.in_use.append(access)

    def close(self) -> None:
        if not self._connection.closed:
            cipher.in_use.remove(self._access)
        super().close()
        with contextlib.suppress(OSError):
            self._marker.unlink()

    def account(self) -> str:
        return getpass.getuser()

    def checkpoint(self) -> None:
        with self._transaction() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()

    def is_damaged(self) -> bool:
        with self._transaction() as connection:
            return connection.exec_driver_sql("PRAGMA integrity_check").scalars().all() != ["ok"]

    def _insert(self, table: Any, rows: Iterable[dict[str, Any]]) -> None:
        # In a write-ahead log, the event that publishes these rows makes them durable too.
        driver: Any = self._connection.connection.driver_connection
        if driver.execute("PRAGMA journal_mode").fetchall() == [("wal",)]:
            driver.execute("PRAGMA synchronous = NORMAL")
        try:
            super()._insert(table, rows)
        finally:
            driver.execute("PRAGMA synchronous = EXTRA")

    def _before_writing(self) -> None:
        # Linux and macOS go on writing to a deleted file without complaint.
        with contextlib.suppress(OSError):
            if self._access.path.stat().st_ino == self._inode:
                return
        raise Problem(
            f"{self.name} has been moved, deleted or disconnected, "
            "so nothing was saved. Put it back, then try again."
        )

    def _before_migrating(self) -> None:
        from ..safety.backups import back_up

        back_up(self._access)


class ServerStore(Store):
    shared = True
    _REMEDY = "Nothing was saved. Check the network and your account's rights, then try again."

    def __init__(self, access: server.ServerAccess) -> None:
        self._claims: list[int] = []
        engine = create_engine(
            "postgresql+psycopg://",
            creator=lambda: server.connect(access),
            poolclass=NullPool,
            hide_parameters=True,
        )
        super().__init__(engine, access.name)

    def _rows(self, query: Any, **parameters: Any) -> Sequence[Any]:
        """With no BEGIN and COMMIT, which would make three trips over the network of one."""
        with self._transaction() as connection:
            driver: Any = connection.connection.driver_connection
            driver.autocommit = True
            try:
                return connection.execute(query, parameters).all()
            finally:
                if not driver.closed:
                    driver.autocommit = False

    def account(self) -> str:
        return self._rows(select(func.session_user()))[0][0]

    def claim(self, pair: int) -> bool:
        """The lock lasts as long as the connection, so a crashed workstation's pair comes free by itself."""
        claimed = self._rows(select(func.pg_try_advisory_lock(pair)))[0][0]
        if claimed:
            self._claims.append(pair)  # the server counts each time that a lock is taken
        return claimed

    def release_all_but(self, pair: int | None) -> None:
        with contextlib.suppress(Problem):  # a lost connection has released them already
            for held in [held for held in self._claims if held != pair]:
                self._claims.remove(held)
                self._rows(select(func.pg_advisory_unlock(held)))
