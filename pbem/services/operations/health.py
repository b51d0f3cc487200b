"""Whether the database can be read and written, found out with as few writes as can be."""

import threading
from datetime import datetime, timedelta

from sqlalchemy import delete, event, insert, select
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from pbem.db.server_tables import Heartbeat, RateEvent
from pbem.services.core.site import Site

# The sweep writes its heartbeat more often than this, so a later one proves that writing works.
FRESH = timedelta(seconds=30)
BETWEEN_TRIALS = timedelta(seconds=2)
_TRIAL = "trial of writing"


class DatabaseHealth:
    """Watches a site's database. It tries a write only when there is reason for doubt."""

    def __init__(self, site: Site) -> None:
        self._site, self._trying = site, threading.Lock()
        self._has_seen_error, self._writes = False, True
        self._tried_at: datetime | None = None
        event.listen(site.database.engine, "handle_error", self._note_error)

    def is_well(self) -> bool:
        """Says whether the database can be read, and took the latest write."""
        try:
            with self._site.reading() as transaction:
                now, beat = transaction.now, transaction.session.scalar(select(Heartbeat.at))
        except SQLAlchemyError:
            return False
        if self._has_seen_error or not self._writes:
            is_due = not _within(BETWEEN_TRIALS, self._tried_at, now)
        else:
            is_due = not (_within(FRESH, beat, now) or _within(FRESH, self._tried_at, now))
        if is_due and self._trying.acquire(blocking=False):
            try:
                self._tried_at, self._has_seen_error = now, False
                self._writes = self._takes_a_write(now)
            finally:
                self._trying.release()
        return self._writes

    def _takes_a_write(self, now: datetime) -> bool:
        try:
            with self._site.database.writing_rows() as connection:
                connection.execute(delete(RateEvent).filter_by(key=_TRIAL))
                connection.execute(insert(RateEvent).values(key=_TRIAL, at=now))
        except SQLAlchemyError:
            return False
        return True

    def _note_error(self, context: ExceptionContext) -> None:
        if not isinstance(context.sqlalchemy_exception, IntegrityError):
            self._has_seen_error = True


def _within(length: timedelta, instant: datetime | None, now: datetime) -> bool:
    return instant is not None and abs(now - instant) < length
