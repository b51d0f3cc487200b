"""Adding a row that may be there already, with one statement on either database."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Insert

from pbem.db.tables import Base


def insert_if_new(connection: Connection, table: type[Base], row: Mapping[str, Any]) -> bool:
    """Adds a row unless one has its key, and says whether it did."""
    return connection.execute(_insert(connection.dialect.name, table), row).rowcount == 1


@cache
def _insert(dialect: str, table: type[Base]) -> Insert:
    # By name, so that a server on SQLite need not hold PostgreSQL's dialect.
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    statement: Insert = insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
    return statement
