"""The highest id that a table ever gave out. Links name people by id, so none may come back."""

from sqlalchemy import Connection, Table, func, select, text

_SQLITE_COUNTS = "SELECT 1 FROM sqlite_master WHERE name = :name AND sql LIKE '%AUTOINCREMENT%'"


def last_id(connection: Connection, table: Table) -> int | None:
    """Returns the highest id that a table gave out, or None if it has numbered no rows."""
    column = table.autoincrement_column
    if column is None:
        return None
    counted = None
    if connection.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        counted = connection.scalar(select(func.pg_sequence_last_value(sequence)))
    elif connection.scalar(text(_SQLITE_COUNTS), {"name": table.name}):
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        counted = connection.scalar(query, {"name": table.name})
    return max(counted or 0, connection.scalar(select(func.max(column))) or 0) or None


def advance_ids_past(connection: Connection, table: Table, used: int | None) -> None:
    """Makes a table's next id higher than `used` and than any row's. It never moves back."""
    column, last = table.autoincrement_column, max(used or 0, last_id(connection, table) or 0)
    if column is None or not last:
        return
    if connection.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, last)))
    elif connection.scalar(text(_SQLITE_COUNTS), values := {"name": table.name, "last": last}):
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
