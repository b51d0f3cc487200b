"""A person's language, zone and hour, where they have chosen and where they have not."""

from sqlalchemy import select

from pbem.db.tables import Campaign, Person, Seat
from pbem.services.core.site import Transaction


def language_of(seat: Seat) -> str:
    """Returns the language that the seat's holder has chosen, or else the campaign's."""
    return seat.person.language or seat.campaign.language


def zone_of(seat: Seat) -> str:
    """Returns the time zone that the seat's holder has chosen, or else the campaign's."""
    return seat.person.timezone or seat.campaign.timezone


def zone_for(transaction: Transaction, person_id: int | None, campaign: Campaign) -> str:
    """Returns the person's own time zone, or the campaign's for a visitor or one with none."""
    person = transaction.session.get(Person, person_id) if person_id else None
    return (person.timezone if person else None) or campaign.timezone


def usual_language(transaction: Transaction, person: Person) -> str:
    """Returns the language that the person has chosen, or else their latest campaign's."""
    return person.language or _latest_campaigns(transaction, person)[0]


def usual_zone(transaction: Transaction, person: Person) -> str:
    """Returns the time zone that the person has chosen, or else their latest campaign's."""
    return person.timezone or _latest_campaigns(transaction, person)[1]


def _latest_campaigns(transaction: Transaction, person: Person) -> tuple[str, str]:
    query = select(Campaign.language, Campaign.timezone).join(Seat).filter_by(person_id=person.id)
    language, zone = transaction.session.execute(query.order_by(Seat.id.desc())).first() or (
        "en",
        "UTC",
    )
    return language, zone
