"""The schema as it stood at any revision, which today's models cannot tell."""

from sqlalchemy import Connection, MetaData, NullPool, Table, create_engine, inspect

from pbem.db.database import alembic_config
from pbem.db.tables import Base
from pbem.db.versions import VERSION_TABLE, known_revisions


def upgrade(connection: Connection, revision: str) -> None:
    """Runs the migrations up to a revision, on the caller's connection."""
    from alembic import command

    command.upgrade(alembic_config(connection), revision)


def tables_at(connection: Connection, revision: str) -> list[Table]:
    """Returns our tables at a revision, parents first.

    A table that the host added to the database is not ours to copy or drop.
    """
    schema = MetaData()
    schema.reflect(connection, only=sorted(_names_at(revision)))
    return schema.sorted_tables


def _names_at(revision: str) -> set[str]:
    # The daily backup comes here, and a server would hold Alembic ever after.
    if revision == known_revisions()[-1]:
        return set(Base.metadata.tables)
    with create_engine("sqlite://", poolclass=NullPool).begin() as scratch:
        upgrade(scratch, revision)
        return set(inspect(scratch).get_table_names()) - {VERSION_TABLE}
