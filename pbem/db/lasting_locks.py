"""Locks that outlast a transaction, and die with their holder."""

from sqlalchemy import Connection, Executable, Integer, bindparam, func, select

_KEY = bindparam("kind", type_=Integer), bindparam("number", type_=Integer)
_TAKE, _RELEASE = select(func.pg_try_advisory_lock(*_KEY)), select(func.pg_advisory_unlock(*_KEY))


class LastingLocks:
    """Takes numbered locks of one kind, on a connection that does nothing else.

    SQLite has one process that works, and so no connection here: every lock is free.
    """

    def __init__(self, connection: Connection | None, kind: int) -> None:
        self._connection, self._kind = connection, kind
        self._held: set[int] = set()

    def holds(self, number: int) -> bool:
        """Says whether a lock is ours."""
        return number in self._held

    def try_take(self, number: int) -> bool:
        """Takes a lock unless someone else has it, and says whether it is now ours."""
        if number not in self._held and self._ask(_TAKE, number):
            self._held.add(number)
        return number in self._held

    def release(self, number: int) -> None:
        """Releases a lock that is ours."""
        self._held.remove(number)
        self._ask(_RELEASE, number)

    def release_all(self, but: int | None = None) -> None:
        """Releases the locks that are ours, or all but one."""
        for number in self._held - {but}:
            self.release(number)

    def _ask(self, statement: Executable, number: int) -> bool:
        key = {"kind": self._kind, "number": number}
        return self._connection is None or bool(self._connection.scalar(statement, key))
