"""Which revision a database is at, and which this release has, without loading Alembic."""

from sqlalchemy import Connection, column, inspect, select, table

from pbem.resources import MIGRATIONS

VERSION_TABLE = "alembic_version"


def known_revisions() -> list[str]:
    """Returns this release's revisions, oldest first. Each starts the name of its file."""
    files = (MIGRATIONS / "versions").glob("[0-9]*.py")
    return sorted(file.name.partition("_")[0] for file in files)


def revision_of(connection: Connection) -> str | None:
    """Returns the revision that the database is at, or None if it was never migrated."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    revision: str | None = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
    return revision
