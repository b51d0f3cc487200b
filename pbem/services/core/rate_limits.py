"""Limits on how often something may happen. They are counted in the database, for all processes."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    SQLColumnExpression,
    String,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
)

from pbem.db.server_tables import RateEvent
from pbem.services.core.site import Transaction

HOUR = timedelta(hours=1)
LONGEST_PERIOD = timedelta(days=1)

_COUNT = insert(RateEvent)
_NTH_LATEST = (
    select(RateEvent.at)
    .where(RateEvent.key == bindparam("key"), RateEvent.at > bindparam("since"))
    .order_by(RateEvent.at.desc())
    .offset(bindparam("skipped"))
    .limit(1)
)


@dataclass(frozen=True)
class RateLimit:
    """Allows so many of something in any period of that length. Limits of one name share a count.

    `whose` says what is counted apart, such as a person's id. Where the count must be exact, the
    caller holds a lock on that.
    """

    name: str
    most: int
    period: timedelta = HOUR

    def wait(self, transaction: Transaction, *whose: object, amount: int = 1) -> timedelta | None:
        """Returns how long until `amount` more are allowed, or None if they are now."""
        if amount > self.most:
            return self.period
        since = transaction.now - self.period
        asked = {"key": self._key(whose), "since": since, "skipped": self.most - amount}
        in_the_way = transaction.connection.scalar(_NTH_LATEST, asked)
        return in_the_way - since if in_the_way else None

    def used(self, transaction: Transaction, *whose: object) -> int:
        """Returns how many times it has happened in the period that ends now."""
        counted = RateEvent.key == self._key(whose), RateEvent.at > transaction.now - self.period
        return transaction.connection.scalar(select(func.count()).where(*counted)) or 0

    def count(self, transaction: Transaction, *whose: object, amount: int = 1) -> None:
        """Notes that it has happened."""
        self.count_on(transaction.connection, transaction.now, *whose, amount=amount)

    def count_on(
        self, connection: Connection, now: datetime, *whose: object, amount: int = 1
    ) -> None:
        """Notes that it has happened, for a caller that has only a connection."""
        if amount:
            connection.execute(_COUNT, [{"key": self._key(whose), "at": now}] * amount)

    def take(self, transaction: Transaction, *whose: object, amount: int = 1) -> bool:
        """Counts it and returns True if it is allowed."""
        if self.wait(transaction, *whose, amount=amount):
            return False
        self.count(transaction, *whose, amount=amount)
        return True

    def as_parameters(self, now: datetime) -> dict[str, Any]:
        """Returns the values that `is_used_up` needs to ask about this limit."""
        return {"prefix": self._key(("",)), "since": now - self.period, "skipped": self.most - 1}

    def _key(self, whose: tuple[object, ...]) -> str:
        return " ".join(map(str, (self.name, *whose)))


def is_used_up(whose: SQLColumnExpression[int]) -> ColumnElement[bool]:
    """Returns a condition by which another statement can ask about a limit, at no further query."""
    key = bindparam("prefix", type_=String) + cast(whose, String)
    counted = select(RateEvent.at).where(RateEvent.key == key, RateEvent.at > bindparam("since"))
    return counted.offset(bindparam("skipped")).limit(1).exists()


def forget_old_counts(transaction: Transaction) -> None:
    """Deletes what no limit looks back to any longer."""
    old = RateEvent.at <= transaction.now - LONGEST_PERIOD
    transaction.connection.execute(delete(RateEvent).where(old))
