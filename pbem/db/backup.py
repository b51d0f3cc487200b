"""Saving one snapshot of the database, at whatever revision it has."""

from base64 import b64encode
from collections.abc import Iterator
from datetime import UTC, date, datetime
from importlib.metadata import version
from typing import IO, Any

from sqlalchemy import JSON, Connection, Table, Text, cast, select

from pbem.db import backup_file
from pbem.db.backup_file import FORMAT, Header, Row, TableHeader
from pbem.db.database import Database
from pbem.db.revisions import tables_at
from pbem.db.sequences import last_id
from pbem.db.versions import known_revisions, revision_of
from pbem.i18n import _

# Few, because a row can hold a mail of 10 MB.
_ROWS_PER_FETCH = 20


class UnfitDatabaseError(Exception):
    """Reports that a database cannot be saved, or restored into. `str()` is the cause."""


def save(database: Database, secret_key: str, file: IO[bytes]) -> int:
    """Writes a snapshot of the database and the key to a file, and returns the number of rows.

    It changes nothing and holds up no writer.
    """
    with database.reading_rows() as connection:
        revision = known_revision(connection)
        if revision is None:
            raise UnfitDatabaseError(_("it holds no pbem data"))
        header = Header(
            pbem_backup=FORMAT,
            release=version("pbem"),
            revision=revision,
            made_at=datetime.now(UTC),
            secret_key=secret_key,
        )
        tables = (
            (_section(connection, table), _rows(connection, table))
            for table in tables_at(connection, revision)
        )
        return backup_file.write(file, header, tables)


def known_revision(connection: Connection) -> str | None:
    """Returns the database's revision, if it has one, and refuses one from a newer pbem."""
    revision = revision_of(connection)
    if revision and revision not in known_revisions():
        raise UnfitDatabaseError(
            _("it was written by a newer pbem (revision %(revision)s)", revision=revision)
        )
    return revision


def _section(connection: Connection, table: Table) -> TableHeader:
    return TableHeader(table=table.name, columns=table.c.keys(), last_id=last_id(connection, table))


def _rows(connection: Connection, table: Table) -> Iterator[Row]:
    # JSON travels as its text, which keeps its null apart from SQL's.
    columns = [cast(c, Text) if isinstance(c.type, JSON) else c for c in table.c]
    query = select(*columns).order_by(*table.primary_key)
    with connection.execute(query.execution_options(yield_per=_ROWS_PER_FETCH)) as rows:
        for row in rows:
            yield [_written(value) for value in row]


def _written(value: Any) -> Any:
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else value
