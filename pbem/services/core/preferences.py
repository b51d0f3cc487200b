"""A person's language, zone and hour, where they have chosen and where they have not."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import select, update

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Campaign, Delivery, Person, Seat
from pbem.services.core.site import Transaction


def language_of(seat: Seat) -> str:
    return seat.person.language or seat.campaign.language


def zone_of(seat: Seat) -> str:
    return seat.person.timezone or seat.campaign.timezone


def zone_for(transaction: Transaction, person_id: int | None, campaign: Campaign) -> str:
    person = transaction.session.get(Person, person_id) if person_id else None
    return (person.timezone if person else None) or campaign.timezone


def usual_language(transaction: Transaction, person: Person) -> str:
    return person.language or _latest_campaigns(transaction, person)[0]


def usual_zone(transaction: Transaction, person: Person) -> str:
    return person.timezone or _latest_campaigns(transaction, person)[1]


def next_digest(transaction: Transaction, person: Person) -> datetime | None:
    """An hour that the clocks skip comes an hour later, and one that they repeat comes once."""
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
    """What waits for a digest was held on the strength of its hour, so a new hour releases it."""
    held = update(OutgoingMail).filter_by(person_id=person.id)
    transaction.session.execute(
        held.where(OutgoingMail.digest_at > transaction.now).values(digest_at=transaction.now)
    )


def _latest_campaigns(transaction: Transaction, person: Person) -> tuple[str, str]:
    query = select(Campaign.language, Campaign.timezone).join(Seat).filter_by(person_id=person.id)
    language, zone = transaction.session.execute(query.order_by(Seat.id.desc())).first() or (
        "en",
        "UTC",
    )
    return language, zone
