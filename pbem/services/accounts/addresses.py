"""Changing a person's registered address, undoing that, and the host's repair of one."""

from datetime import timedelta

from sqlalchemy import delete, select

from pbem.db.tables import FormerAddress, Person
from pbem.i18n import _
from pbem.marks import new_token
from pbem.record.campaign_file import checked_address
from pbem.services.accounts.people import feed_nonce_of, revoke_everything
from pbem.services.accounts.registry import person_registered_at
from pbem.services.core.channel import notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.links import Key, read_key
from pbem.services.core.preferences import usual_language
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site, Transaction
from pbem.services.notices.accounts import (
    AccountRecovering,
    AddressChangeRequested,
    AddressChanging,
    SignInRequested,
)

_ADDRESS_CHANGES = RateLimit("address changes", 5)
_DOUBLE_TAP = timedelta(minutes=1)


def request_address_change(site: Site, person_id: int, typed: str) -> None:
    """Asks a new address to confirm that it is the person's, within an hourly limit."""
    try:
        address = checked_address(typed)
    except ValueError as error:
        raise RefusedError(_("The new address %(fault)s.", fault=error)) from error
    with site.writing() as transaction:
        person = _locked(transaction, person_id)
        if not _ADDRESS_CHANGES.take(transaction, person.id):
            raise RefusedError(_("That is too many for one hour. Try again later."))
        notify(AddressChangeRequested(transaction, person, address))


def new_address_key(site: Site, key: str) -> Key:
    """Returns what a link that confirms a new address says, unless it has expired."""
    read = read_key(site, "new-address", key)
    if read.expired:
        raise NotFoundError
    return read


def change_address(site: Site, key: Key) -> str:
    """Changes to the address that a link confirms, and ends every sign-in link and session.

    Returns the nonce for a new session, and the same again to a double tap.
    """
    with site.writing() as transaction:
        person = _locked(transaction, key.person_id)
        if person.nonce != key.nonce:
            left = _former(transaction, key)
            if (
                left
                and person.email == key.address
                and transaction.now - left.left_at < _DOUBLE_TAP
            ):
                return person.nonce
            raise NotFoundError
        if _is_taken(transaction, key.address):
            raise RefusedError(_("That address already has an account here."))
        transaction.session.add(
            FormerAddress(
                person_id=person.id, address=person.email, nonce=key.nonce, left_at=transaction.now
            )
        )
        notify(AddressChanging(transaction, person, key.address))
        person.feed_nonce = feed_nonce_of(person)
        person.email, person.nonce, person.bounced_at = key.address, new_token(), None
        return person.nonce


def address_to_go_back_to(site: Site, key: str) -> tuple[str, str]:
    """Returns the address that a link would bring back, and its reader's language."""
    read = read_key(site, "former-address", key)
    with site.reading() as transaction:
        person = transaction.session.get(Person, read.person_id)
        if person is None:
            raise NotFoundError
        return read.address, usual_language(transaction, person)


def undo_address_change(site: Site, key: str) -> bool:
    """Gives the account back to the former address that a link went to.

    Returns whether it is back there. An earlier address outranks every later one, so a thief
    gains nothing by changing twice.
    """
    read = read_key(site, "former-address", key)
    with site.writing() as transaction:
        person, left = _locked(transaction, read.person_id), _former(transaction, read)
        if read.expired or left is None:
            return person.email == read.address
        if person.email != left.address and _is_taken(transaction, left.address):
            raise RefusedError(
                _(
                    "That address now has another account here. Sign in with it, delete that "
                    "account or change its address, and open this link again."
                )
            )
        _recover(transaction, person, left.address, since=left.id)
        return True


def repair_address(site: Site, old: str, new: str) -> None:
    """Moves an account to another address on the host's word, which no link can undo."""
    with site.writing() as transaction:
        found = person_registered_at(transaction, old)
        if found is None:
            raise NotFoundError
        if _is_taken(transaction, new):
            raise RefusedError(_("That address already has an account here."))
        _recover(transaction, _locked(transaction, found.id), new, since=0)


def _recover(transaction: Transaction, person: Person, address: str, since: int) -> None:
    """Moves an account to its owner's address, and leaves nothing to whoever had it."""
    later = FormerAddress.person_id == person.id, FormerAddress.id >= since
    transaction.session.execute(delete(FormerAddress).where(*later))
    notify(AccountRecovering(transaction, person, address))
    person.email, person.bounced_at = address, None
    revoke_everything(transaction, person)
    notify(SignInRequested(transaction, person, "/"))


def _locked(transaction: Transaction, person_id: int) -> Person:
    person = transaction.session.get(
        Person, person_id, with_for_update={"key_share": True}, populate_existing=True
    )
    if person is None:
        raise NotFoundError
    return person


def _former(transaction: Transaction, key: Key) -> FormerAddress | None:
    query = select(FormerAddress).filter_by(person_id=key.person_id, nonce=key.nonce)
    return transaction.session.scalar(query)


def _is_taken(transaction: Transaction, address: str) -> bool:
    return transaction.session.scalar(select(Person.id).filter_by(email=address)) is not None
