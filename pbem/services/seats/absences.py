"""A player says when they will be away, and who may write for them."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbem.i18n import _
from pbem.services.core.access import load_as_member
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.preferences import zone_of
from pbem.services.core.site import Site
from pbem.services.notices.announcements import AbsenceDeclared
from pbem.services.turn import lifecycle

MAX_DAYS_AWAY = 180


def declare_absence(
    site: Site, person_id: int, slug: str, first: str, last: str, stand_in: str
) -> None:
    """Sets the days on which a player is away and who stands in, and tells those concerned.

    With no dates, the player is back.
    """
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        game.player(seat.key)
        teammates = [s for s in game.everyone if s.team == seat.team and s is not seat]
        deputy = next((teammate for teammate in teammates if teammate.key == stand_in), None)
        if not (first or last):
            seat.away_from = seat.away_until = seat.stand_in = None
            lifecycle.follow_up(game)
            return
        start, end = _span(first, last, ZoneInfo(zone_of(seat)), transaction.now)
        absence = start, end, deputy.key if deputy else None
        if absence == (seat.away_from, seat.away_until, seat.stand_in):
            return
        seat.away_from, seat.away_until, seat.stand_in = absence
        game.add_to_journal("absence", seat=seat.key)
        lifecycle.follow_up(game)
        notify(AbsenceDeclared(game, seat, first, last))


def _span(first: str, last: str, zone: ZoneInfo, now: datetime) -> tuple[datetime, datetime]:
    try:
        start = datetime.combine(date.fromisoformat(first), time(), zone)
        end = datetime.combine(date.fromisoformat(last), time(), zone) + timedelta(days=1)
        horizon = timedelta(days=MAX_DAYS_AWAY)
        if now - horizon < start < end and now < end < now + 2 * horizon and end - start <= horizon:
            return start, end
    except (ValueError, OverflowError):
        pass
    raise RefusedError(
        _(
            "Give a first and a last day, not past and at most %(days)s days apart.",
            days=MAX_DAYS_AWAY,
        )
    )
