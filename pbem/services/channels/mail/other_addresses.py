"""The other addresses from which a person may send orders."""

from sqlalchemy import delete, select

from pbem.db.mail_tables import OtherAddress
from pbem.db.tables import Person
from pbem.i18n import _
from pbem.mailbox_names import mailbox_of
from pbem.record.campaign_file import checked_address
from pbem.services.channels.mail.outbox import write_to_person
from pbem.services.core.errors import RefusedError
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site, Transaction

MAX_OTHER_ADDRESSES = 5
_REQUESTS = RateLimit("other addresses", 5)


def other_addresses(transaction: Transaction, person_id: int) -> list[str]:
    """Returns the further addresses from which a person may send orders, sorted."""
    query = select(OtherAddress.address).filter_by(person_id=person_id)
    return list(transaction.session.scalars(query.order_by(OtherAddress.address)))


def sends_from(transaction: Transaction, person_id: int, address: str) -> bool:
    """Says whether the person has agreed that orders may come from this other address."""
    return mailbox_of(address) in map(mailbox_of, other_addresses(transaction, person_id))


def may_be_added(transaction: Transaction, person: Person, address: str) -> bool:
    """Says whether it makes sense to ask the person if this address is theirs."""
    try:
        checked_address(address)
    except ValueError:
        return False
    known = other_addresses(transaction, person.id)
    is_known = mailbox_of(address) in map(mailbox_of, [person.email, *known])
    return not is_known and len(known) < MAX_OTHER_ADDRESSES


def add_other_address(transaction: Transaction, person: Person, address: str) -> None:
    """Adds an address to which the registered one has agreed, unless it is there already."""
    if may_be_added(transaction, person, address):
        transaction.session.add(OtherAddress(person_id=person.id, address=address))
        transaction.session.flush()
    elif not sends_from(transaction, person.id, address):
        raise RefusedError(_("You can have %(limit)s other addresses.", limit=MAX_OTHER_ADDRESSES))


def request_other_address(site: Site, person_id: int, typed: str) -> None:
    """Asks the registered address to agree, since a session may come from a forwarded link."""
    try:
        address = checked_address(typed)
    except ValueError as error:
        raise RefusedError(_("The new address %(fault)s.", fault=error)) from error
    with site.writing() as transaction:
        person = transaction.session.get_one(Person, person_id, with_for_update={"key_share": True})
        if len(other_addresses(transaction, person_id)) >= MAX_OTHER_ADDRESSES:
            raise RefusedError(
                _("You can have %(limit)s other addresses.", limit=MAX_OTHER_ADDRESSES)
            )
        if not may_be_added(transaction, person, address):
            raise RefusedError(_("You can already send orders from that address."))
        if not _REQUESTS.take(transaction, person.id):
            raise RefusedError(_("That is too many for one hour. Try again later."))
        mail = write_to_person(transaction, person, "other_address", address=address, agreed=None)
        mail.question = f"address {address}"


def remove_other_address(site: Site, person_id: int, address: str) -> None:
    """Stops taking a person's orders from one of their other addresses."""
    with site.writing() as transaction:
        transaction.session.execute(
            delete(OtherAddress).filter_by(person_id=person_id, address=address)
        )


def list_other_addresses(site: Site, person_id: int) -> list[str]:
    """Returns a person's other addresses, in a transaction of its own."""
    with site.reading() as transaction:
        return other_addresses(transaction, person_id)
