"""Loading a backup into an empty database: at the backup's revision, then migrated."""

from base64 import b64decode
from collections.abc import Callable, Iterator
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, StatementError

from pbem.db.backup import UnfitDatabaseError, known_revision
from pbem.db.backup_file import BackupError, BackupReader, Row, TableHeader
from pbem.db.database import Database, Lock
from pbem.db.revisions import tables_at, upgrade
from pbem.db.sequences import advance_ids_past
from pbem.db.tables import Campaign
from pbem.db.versions import VERSION_TABLE, known_revisions, revision_of
from pbem.i18n import _

_BATCH_ROWS = 1000
_BATCH_CHARACTERS = 8_000_000
_READERS: dict[type, Callable[[Any], Any]] = {
    sa.LargeBinary: b64decode,
    sa.DateTime: datetime.fromisoformat,
    sa.Date: date.fromisoformat,
}


def load(
    database: Database,
    backup: BackupReader,
    when_empty: Callable[[], None] = lambda: None,
    replacing: bool = False,
) -> None:
    """Loads a backup into an empty database and migrates it, all or nothing.

    `when_empty` runs before any row is loaded, and may raise to call it off. With `replacing`,
    the database need not be empty, and what it holds is dropped.
    """
    header = backup.header
    with database.writing_rows() as connection:
        database.lock(connection, Lock.MIGRATION)
        if header.revision not in known_revisions():
            raise BackupError(
                _(
                    "it was made by a newer pbem (%(release)s, revision %(revision)s); "
                    "upgrade, then restore",
                    release=header.release,
                    revision=header.revision,
                )
            )
        if not replacing:
            _refuse_data(connection)
        when_empty()
        _drop_schema(connection)
        upgrade(connection, header.revision)
        last_ids = _fill(connection, backup)
        upgrade(connection, "head")
        # The server replaces these secrets, which takes a ruleset that may not be installed yet.
        in_play = sa.update(Campaign).where(Campaign.secret.is_not(None))
        connection.execute(in_play.values(restored=True))
        # A migration that rebuilds a table of SQLite's loses its count.
        for table in tables_at(connection, revision_of(connection) or "head"):
            advance_ids_past(connection, table, last_ids.get(table.name))


def _refuse_data(connection: sa.Connection) -> None:
    for name in sa.inspect(connection).get_table_names():
        if connection.dialect.name == "postgresql":
            # So that no row arrives between this look and the drop.
            quoted = connection.dialect.identifier_preparer.quote(name)
            connection.execute(sa.text(f"LOCK TABLE {quoted} IN EXCLUSIVE MODE"))
        any_row = sa.select(sa.literal(1)).select_from(sa.table(name)).limit(1)
        if name != VERSION_TABLE and connection.scalar(any_row):
            raise UnfitDatabaseError(
                _(
                    "it is not empty (table %(table)s has rows), and restore never overwrites",
                    table=name,
                )
            )


def _drop_schema(connection: sa.Connection) -> None:
    """Any command leaves empty tables behind, which may be newer than the backup's."""
    if revision := known_revision(connection):
        for table in reversed(tables_at(connection, revision)):
            table.drop(connection)
        connection.execute(sa.table(VERSION_TABLE).delete())


def _fill(connection: sa.Connection, backup: BackupReader) -> dict[str, int | None]:
    unfilled = {table.name: table for table in tables_at(connection, backup.header.revision)}
    last_ids = {}
    for section, rows in backup.tables():
        table = unfilled.pop(section.table, None)
        if table is None or sorted(section.columns) != sorted(table.c.keys()):
            raise BackupError(
                _("its table %(table)s is not as its revision has it", table=section.table)
            )
        _insert(connection, table, section, rows)
        advance_ids_past(connection, table, section.last_id)
        last_ids[table.name] = section.last_id
    if unfilled:
        raise BackupError(_("it lacks the table %(table)s", table=min(unfilled)))
    return last_ids


def _insert(
    connection: sa.Connection, table: sa.Table, section: TableHeader, rows: Iterator[Row]
) -> None:
    types = {name: table.c[name].type for name in section.columns}
    # With no type, JSON's text goes in as it is.
    columns = [sa.column(n, None if isinstance(t, sa.JSON) else t) for n, t in types.items()]
    insert = sa.table(table.name, *columns).insert()
    readers = {
        n: read for n, t in types.items() for k, read in _READERS.items() if isinstance(t, k)
    }
    for batch in _batches(rows):
        try:
            records = [dict(zip(types, row, strict=True)) for row in batch]
            for record in records:
                record |= {
                    n: read(record[n]) for n, read in readers.items() if record[n] is not None
                }
            connection.execute(insert, records)
        except (TypeError, ValueError, OverflowError, StatementError) as error:
            if _is_the_databases_fault(error):
                raise
            # Further lines would quote the row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise BackupError(
                _(
                    "a row of %(table)s is damaged or unfit: %(cause)s",
                    table=table.name,
                    cause=cause,
                )
            ) from error


def _is_the_databases_fault(error: Exception) -> bool:
    return isinstance(error, DBAPIError) and not isinstance(error, DataError | IntegrityError)


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += sum(len(value) for value in row if isinstance(value, str))
        if len(batch) == _BATCH_ROWS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
