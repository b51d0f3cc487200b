"""When a person's digest is written, and what may wait for it."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import update

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Delivery, Person, Phase
from pbem.services.core.game import Game
from pbem.services.core.preferences import usual_zone
from pbem.services.core.site import Transaction


def next_digest(transaction: Transaction, person: Person) -> datetime | None:
    """Returns when the next digest is due, if the person takes one.

    An hour that the clocks skip comes an hour later, and one that they repeat comes once.
    """
    if person.delivery not in (Delivery.DAILY, Delivery.WEEKLY):
        return None
    zone = ZoneInfo(usual_zone(transaction, person))
    days = (transaction.now.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(9))
    instants = (
        datetime.combine(day, time(person.digest_hour), zone).astimezone(UTC)
        for day in days
        if person.delivery == Delivery.DAILY or day.weekday() == person.digest_weekday
    )
    return next(instant for instant in instants if instant > transaction.now)


def send_held_mail_now(transaction: Transaction, person: Person) -> None:
    """Releases what waits for a digest, since it was held on the strength of the old hour."""
    held = update(OutgoingMail).filter_by(person_id=person.id)
    transaction.session.execute(
        held.where(OutgoingMail.digest_at > transaction.now).values(digest_at=transaction.now)
    )


def halfway_to_act(game: Game) -> datetime:
    """Returns until when a call may wait for a digest. An arbiter has as long as a turn to act."""
    deadline = game.campaign.deadline if game.campaign.phase == Phase.ORDERS else None
    return game.now + ((deadline or game.one_turn_later()) - game.now) / 2
