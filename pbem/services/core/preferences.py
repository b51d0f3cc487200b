"""A person's language, zone and hour, where they have chosen and where they have not."""

from sqlalchemy import select

from pbem.db.tables import Campaign, Person, Seat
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


def _latest_campaigns(transaction: Transaction, person: Person) -> tuple[str, str]:
    query = select(Campaign.language, Campaign.timezone).join(Seat).filter_by(person_id=person.id)
    language, zone = transaction.session.execute(query.order_by(Seat.id.desc())).first() or (
        "en",
        "UTC",
    )
    return language, zone
