"""Finding whose an address is."""

from sqlalchemy import func, select

from pbem.db.tables import FormerAddress, Person
from pbem.mailbox_names import GMAIL_DOMAINS, mailbox_of
from pbem.services.core.site import Transaction


def person_registered_at(transaction: Transaction, address: str) -> Person | None:
    """Returns who has this address or, failing that, another of Gmail's spellings of it."""
    person = transaction.session.scalar(select(Person).filter_by(email=address))
    if person or address.rpartition("@")[2] not in GMAIL_DOMAINS:
        return person
    name = mailbox_of(address).partition("@")[0]
    spellings = [f"{name}@{domain.replace('.', '')}" for domain in GMAIL_DOMAINS]
    query = select(Person).where(func.replace(Person.email, ".", "").in_(spellings))
    found = transaction.session.scalars(query.limit(2)).all()
    return found[0] if len(found) == 1 else None


def former_addresses(transaction: Transaction, person_id: int) -> list[str]:
    """Returns the addresses that a person has changed from, oldest first."""
    query = select(FormerAddress.address).filter_by(person_id=person_id)
    return list(transaction.session.scalars(query.order_by(FormerAddress.id)))
