"""Which mail a reader takes next: the oldest of each lane in turn, if nothing is in its way."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    bindparam,
    case,
    exists,
    func,
    select,
    tuple_,
    update,
)
from sqlalchemy.orm import aliased

from pbem.db.lasting_locks import LastingLocks
from pbem.db.mail_tables import LARGE_MAIL_BYTES, TOKENLESS, IncomingMail
from pbem.db.tables import Campaign, Seat
from pbem.services.channels.mail.in_hand import COLUMNS, TakenMail
from pbem.services.channels.mail.lanes import is_of_a_campaign

# A mail that has seen this many readers die is taken to be what killed them.
MAX_ATTEMPTS = 5
# Its rest after the first death. It grows, so that readers come back and read the other lanes.
_FIRST_REST = timedelta(seconds=2)
# How long a busy reader reads other mail before it risks one that has seen a reader die.
_SAFE_SECONDS = 10
_BEFORE_ALL_LANES = -(2**31) + 1

_Head = Row[int, int, int | None, int, datetime | None, bool]
_other = aliased(IncomingMail)


def _unread_before_it(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    place = tuple_(IncomingMail.received_at, IncomingMail.id)
    is_earlier = tuple_(_other.received_at, _other.id) < place
    return exists().where(_other.status == "new", is_earlier, *conditions).correlate(IncomingMail)


def _first_after(lane: Any) -> Any:
    first = aliased(IncomingMail)
    unread = select(first.id).where(first.status == "new", first.lane > lane)
    return unread.order_by(first.lane, first.received_at, first.id).limit(1).scalar_subquery()


_MAY_BE_OF_ITS_CAMPAIGN = _unread_before_it(
    _other.lane < TOKENLESS, _other.lane == -Seat.person_id, Seat.campaign_id == IncomingMail.lane
)
_NEXT_HEAD = select(
    *(IncomingMail.id, IncomingMail.lane, IncomingMail.addressee_id),
    *(IncomingMail.attempts, IncomingMail.rests_until),
    _MAY_BE_OF_ITS_CAMPAIGN.label("would_overtake"),
).where(
    IncomingMail.id
    == func.coalesce(_first_after(bindparam("lane")), _first_after(_BEFORE_ALL_LANES))
)
# Two answers to "which campaign?" can move to two lanes, and the first must still win.
_FOLLOWS_AN_ANSWER = select(
    _unread_before_it(_other.addressee_id == IncomingMail.addressee_id)
).where(IncomingMail.id == bindparam("mail"))

_IS_UNREAD_AND_FREE = IncomingMail.id == (
    select(_other.id)
    .where(_other.id == bindparam("mail"), _other.status == "new")
    .with_for_update(skip_locked=True, key_share=True)
    .scalar_subquery()
)
_CAMPAIGN_IS_FREE = (
    select(Campaign.id)
    .where(Campaign.id == bindparam("its_lane"))
    .with_for_update(skip_locked=True, key_share=True)
    .exists()
)
_ATTEMPT = (
    update(IncomingMail)
    .where(
        _IS_UNREAD_AND_FREE,
        IncomingMail.lane == bindparam("its_lane"),
        IncomingMail.attempts == bindparam("seen"),
        (IncomingMail.lane <= TOKENLESS) | _CAMPAIGN_IS_FREE,
    )
    .values(attempts=IncomingMail.attempts + 1, rests_until=bindparam("until"))
    .returning(
        *COLUMNS,
        case((func.length(IncomingMail.raw) < LARGE_MAIL_BYTES, IncomingMail.raw)).label("raw"),
    )
)
_PUT_BACK = (
    update(IncomingMail)
    .where(_IS_UNREAD_AND_FREE)
    .values(attempts=bindparam("counted"), rests_until=bindparam("until"))
)


class Rota:
    """Takes one reader round the lanes, a mail from each, so that a flood delays only its own.

    The order is kept by what is unread in the database. A lane's lock tells a reader that is at
    work from one that has died.
    """

    def __init__(self, locks: LastingLocks) -> None:
        self._locks = locks
        self._lane = _BEFORE_ALL_LANES
        self._safe_until = time.monotonic() + _SAFE_SECONDS

    def take(self, connection: Connection) -> TakenMail | None:
        """Locks the next lane that can be read, counts an attempt at its mail, and returns that.

        Commit the count before the reading, which may be the last thing that this process does.
        """
        suspects = []
        for head in self._ready(connection):
            if head.attempts and time.monotonic() < self._safe_until:
                suspects.append(head)
            elif mail := self._attempt(connection, head):
                return mail
        return next(filter(None, (self._attempt(connection, head) for head in suspects)), None)

    def has_work_for_another(self, connection: Connection) -> bool:
        """Says whether a lane besides the one last taken has mail that nobody has begun."""
        return any(not h.attempts and h.lane != self._lane for h in self._ready(connection))

    def _ready(self, connection: Connection) -> Iterator[_Head]:
        """Yields the oldest mail of each lane that need not wait, for one round."""
        lane, now, seen = self._lane, datetime.now(UTC), set()
        while (head := connection.execute(_NEXT_HEAD, {"lane": lane}).first()) and (
            head.lane not in seen
        ):
            seen.add(lane := head.lane)
            if head.would_overtake or (head.rests_until and head.rests_until > now):
                continue
            has_moved = head.addressee_id and is_of_a_campaign(lane)
            if not (has_moved and connection.scalar(_FOLLOWS_AN_ANSWER, {"mail": head.id})):
                yield head

    def _attempt(self, connection: Connection, head: _Head) -> TakenMail | None:
        was_ours = self._locks.holds(head.lane)
        if not self._locks.try_take(head.lane):
            return None
        rest = _FIRST_REST * min(head.attempts + 1, MAX_ATTEMPTS) ** 2
        asked = {"mail": head.id, "its_lane": head.lane, "seen": head.attempts}
        row = connection.execute(_ATTEMPT, asked | {"until": datetime.now(UTC) + rest}).first()
        if row is None:
            if not was_ours:
                self._locks.release(head.lane)
            return None
        self._lane = head.lane
        if row.raw is None:
            return TakenMail.load(connection, head.id)
        return TakenMail(**row._asdict())


def put_back(connection: Connection, mail_id: int, attempts: int, rest: timedelta) -> None:
    """Leaves a mail unread, with that many attempts counted, to be tried again after a rest."""
    asked = {"mail": mail_id, "counted": attempts, "until": datetime.now(UTC) + rest}
    connection.execute(_PUT_BACK, asked)
