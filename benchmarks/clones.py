"""Filling PostgreSQL with copies of the one campaign that it holds, mail and people included."""

from sqlalchemy import Text, cast, func, select, text, true

from pbem.db.sequences import advance_ids_past
from pbem.db.tables import Base


def multiply(database, campaigns):
    copy = func.generate_series(1, campaigns - 1).table_valued("n").render_derived("copy")
    tables = [t for t in Base.metadata.sorted_tables if t.foreign_keys or _is_referred_to(t)]
    with database.engine.begin() as connection:
        strides = {
            column: connection.scalar(select(func.max(column))) or 0
            for table in tables
            if (column := table.autoincrement_column) is not None
        }
        for table in tables:
            values = [_copied(column, copy.c.n, strides) for column in table.c]
            rows = select(*values).select_from(copy.join(table, true()))
            connection.execute(table.insert().from_select(table.c.keys(), rows))
            advance_ids_past(connection, table, None)


def settle(database):
    """Leaves the planner its statistics, and autovacuum nothing to do while the clock runs."""
    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text("VACUUM ANALYZE"))
        connection.execute(text("CHECKPOINT"))


def _is_referred_to(table):
    return any(key.references(table) for t in Base.metadata.sorted_tables for key in t.foreign_keys)


def _copied(column, number, strides):
    source = next((key.column for key in column.foreign_keys), column)
    if source in strides:
        return column + number * strides[source]
    if column.unique or column.name == "digest":
        # Scattered through the index, as real tokens and addresses are.
        return func.left(func.md5(column + cast(number, Text)), 12, type_=Text) + "-" + column
    return column
