"""The schema as it stood at any revision, which today's models cannot tell."""

from alembic import command
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, MetaData, NullPool, Table, create_engine, inspect

from pbem.db.database import alembic_config

VERSION_TABLE = "alembic_version"


def revision_of(connection: Connection) -> str | None:
    """Returns the revision that the database is at, or None if it was never migrated."""
    return MigrationContext.configure(connection).get_current_revision()


def is_known(connection: Connection, revision: str) -> bool:
    """Returns whether this release has a migration with that revision."""
    scripts = ScriptDirectory.from_config(alembic_config(connection)).walk_revisions()
    return any(script.revision == revision for script in scripts)


def upgrade(connection: Connection, revision: str) -> None:
    """Runs the migrations up to a revision, on the caller's connection."""
    command.upgrade(alembic_config(connection), revision)


def tables_at(connection: Connection, revision: str) -> list[Table]:
    """Returns our tables at a revision, parents first.

    A table that the host added to the database is not ours to copy or drop.
    """
    with create_engine("sqlite://", poolclass=NullPool).begin() as scratch:
        upgrade(scratch, revision)
        names = set(inspect(scratch).get_table_names()) - {VERSION_TABLE}
    schema = MetaData()
    schema.reflect(connection, only=sorted(names))
    return schema.sorted_tables
