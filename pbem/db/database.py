"""Connections, transactions, locks between processes, and migrations."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from pbem.db.lasting_locks import LastingLocks
from pbem.db.versions import known_revisions, revision_of
from pbem.resources import MIGRATIONS

if TYPE_CHECKING:
    from alembic.config import Config

_SQLITE_WAIT_MS = 30_000
_CONNECT_SECONDS = 5
# Less than PostgreSQL takes to look for a deadlock, so that whoever can try again gives way.
_SHORT_WAIT_MS = 400
_LOCK_NOT_AVAILABLE, _DEADLOCK = "55P03", "40P01"


class Lock(IntEnum):
    """Names PostgreSQL's advisory locks. SQLite has one writer, and needs none."""

    MIGRATION = 0x70_62_01
    ARRIVAL = 0x70_62_02
    READING_MAIL = 0x70_62_03
    SENDING_QUOTA = 0x70_62_04
    SIGNING_IN = 0x70_62_05


class Database:
    """Opens transactions and takes locks, in the same way on SQLite and PostgreSQL."""

    def __init__(self, url: str) -> None:
        self._sqlite = make_url(url).get_backend_name() == "sqlite"
        self.engine = create_engine(
            url,
            # Parameters would put players' text and tokens into tracebacks.
            hide_parameters=True,
            json_serializer=json.JSONEncoder(separators=(",", ":")).encode,
            max_overflow=50,
            # The connection that was used last may still have its pages.
            pool_use_lifo=True,
            pool_pre_ping=not self._sqlite,
            connect_args={} if self._sqlite else {"connect_timeout": _CONNECT_SECONDS},
        )
        # Threads queue here at once; SQLite's own lock would have them sleep and retry.
        self._one_writer = threading.Lock()
        self._writers_connection: Connection | None = None
        if self._sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)

    @property
    def has_many_writers(self) -> bool:
        """Says whether several transactions can write at once."""
        return not self._sqlite

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Yields a session that sees one snapshot and commits nothing."""
        with self.reading_rows() as connection, Session(connection, autoflush=False) as session:
            yield session

    @contextmanager
    def reading_rows(self) -> Iterator[Connection]:
        """Yields a bare connection that sees one snapshot."""
        with self.engine.connect() as connection:
            if self._sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ").begin()
            yield connection

    @contextmanager
    def writing(self, lightly: bool = False) -> Iterator[Session]:
        """Yields a session that commits when the block ends, or rolls back if it raises."""
        with (
            self.writing_rows(lightly) as connection,
            Session(connection, expire_on_commit=False) as session,
        ):
            yield session
            session.flush()

    @contextmanager
    def writing_rows(self, lightly: bool = False) -> Iterator[Connection]:
        """Yields a bare connection in a transaction, for writes too busy for the ORM.

        `lightly` is for work that can be done again after a power cut. On SQLite its commit does
        not wait for the disk, and is made safe by the next one that does.
        """
        with self._turn_to_write() if self._sqlite else self.engine.connect() as connection:
            if lightly:
                self._set_syncing(connection, "NORMAL")
            try:
                with connection.begin():
                    # Not by SQLAlchemy's event "begin", since any listener slows every statement.
                    if self._sqlite:
                        connection.exec_driver_sql("BEGIN IMMEDIATE")
                    yield connection
            except DBAPIError:
                # SQLAlchemy leaves a failed commit to the pool, which never gets this connection.
                if self._sqlite and not connection.invalidated:
                    connection.connection.rollback()
                raise
            finally:
                if lightly:
                    self._set_syncing(connection, "FULL")

    @contextmanager
    def _turn_to_write(self) -> Iterator[Connection]:
        """Yields SQLite's one writing connection, whose cache any other's write would empty."""
        with self._one_writer:
            self._writers_connection = self._writers_connection or self.engine.connect()
            yield self._writers_connection

    def _set_syncing(self, connection: Connection, level: str) -> None:
        if self._sqlite and not connection.invalidated:
            # Past SQLAlchemy, which would begin a transaction, inside which this is refused.
            connection.connection.cursor().execute(f"PRAGMA synchronous={level}")

    def lock(self, transaction: Session | Connection, lock: Lock, shared: bool = False) -> None:
        """Waits for the lock, and keeps it until the transaction ends."""
        if not self._sqlite:
            take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
            transaction.execute(select(take(int(lock))))

    def wait_for_holders(self, lock: Lock) -> None:
        """Waits until the transactions that now hold the lock have ended."""
        if not self._sqlite:
            with self.engine.begin() as connection:
                self.lock(connection, lock)

    @contextmanager
    def lasting_locks(self, kind: Lock) -> Iterator[LastingLocks]:
        """Yields numbered locks of that kind, which last at most until the block ends."""
        if self._sqlite:
            yield LastingLocks(None, int(kind))
            return
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            locks = LastingLocks(connection, int(kind))
            try:
                yield locks
            finally:
                # A lost connection has lost its locks.
                if not connection.invalidated:
                    locks.release_all()

    def limit_waits(self, connection: Connection) -> None:
        """Has the rest of a transaction fail rather than wait long for a lock.

        `is_contention` knows the error.
        """
        if not self._sqlite:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {_SHORT_WAIT_MS}")

    def migrate(self, before_upgrade: Callable[[], None] = lambda: None) -> None:
        """Brings the schema up to this release, one process at a time.

        `before_upgrade` runs if the schema is an earlier release's, and may raise to call it off.
        """
        *earlier, head = known_revisions()
        with self.writing_rows() as connection:
            self.lock(connection, Lock.MIGRATION)
            present = revision_of(connection)
            if present in earlier:
                before_upgrade()
            if present != head:
                # Imported here, because a server that has nothing to migrate need not hold it.
                from alembic import command

                command.upgrade(alembic_config(connection), "head")

    def close(self) -> None:
        """Closes the pooled connections."""
        with self._one_writer:
            if self._writers_connection:
                self._writers_connection.close()
            self._writers_connection = None
        self.engine.dispose()


def is_contention(error: DBAPIError) -> bool:
    """Says whether a transaction failed only because another was in its way."""
    return getattr(error.orig, "sqlstate", None) in (_LOCK_NOT_AVAILABLE, _DEADLOCK)


def alembic_config(connection: Connection) -> "Config":
    """Returns the settings with which Alembic runs our migrations on this connection."""
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _configure_sqlite(connection: Any, _record: Any) -> None:
    connection.isolation_level = None
    connection.execute(f"PRAGMA busy_timeout={_SQLITE_WAIT_MS}")
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    # On macOS a plain fsync leaves the data in the drive's cache.
    connection.execute("PRAGMA fullfsync=ON")
    connection.execute("PRAGMA foreign_keys=ON")
