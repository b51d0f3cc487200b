"""Signing in, and a person's own settings."""

import hashlib
from dataclasses import dataclass

from sqlalchemy import select

from pbem import i18n
from pbem.db.tables import ASSISTANT, Campaign, Delivery, Person, Seat
from pbem.engine.values import ARBITER, Fields
from pbem.i18n import _
from pbem.marks import new_token
from pbem.record.campaign_file import checked_address, checked_language, checked_zone
from pbem.services.accounts.registry import person_registered_at
from pbem.services.core.channel import notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.links import unsign, unsign_permanent
from pbem.services.core.preferences import usual_language
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site, Transaction
from pbem.services.notices.accounts import (
    AddressChangeRequested,
    AddressChanging,
    AllowedToCreate,
    SignInRequested,
)
from pbem.services.notices.delivery import choose_delivery
from pbem.services.seats.invitations import find_or_create_person

SIGN_IN_LINKS = RateLimit("sign-in links", 5)
NEWCOMERS = RateLimit("newcomers", 200)
_ADDRESS_CHANGES = RateLimit("address changes", 5)


@dataclass(frozen=True)
class Account:
    """Holds a person's identity and preferences, for use outside a transaction."""

    id: int
    nonce: str
    email: str
    name: str
    # What the person chose, if anything, and the language to speak to them here.
    language: str | None
    timezone: str | None
    speaks: str
    arbitrates: bool
    delivery: str
    digest_hour: int
    digest_weekday: int
    reminders: bool
    bouncing: bool
    may_create: bool

    @property
    def feed_nonce(self) -> str:
        """Returns a hash that dies with the nonce, without telling it to a calendar's provider."""
        return hashlib.sha256(self.nonce.encode()).hexdigest()[:16]


def account(
    site: Site, person_id: int, nonce: str | None, slug: str | None = None
) -> Account | None:
    """Returns a person's account, or None if it is gone or the given nonce is no longer theirs."""
    with site.reading() as transaction:
        person = transaction.session.get(Person, person_id)
        return (
            _account(transaction, person, slug)
            if person and nonce in (None, person.nonce)
            else None
        )


def account_for_key(site: Site, key: str) -> tuple[Account, bool]:
    """Returns whose sign-in link this is, and whether it has expired. It changes nothing."""
    (person_id, nonce), expired = unsign(site, "sign-in", key)
    found = account(site, person_id, nonce)
    if found is None:
        raise NotFoundError
    return found, expired


def send_sign_in_link(site: Site, email: str, path: str, welcome: bool = False) -> None:
    """Mails a sign-in link, and says nothing of whether the address is known.

    `welcome` lets a newcomer in.
    """
    try:
        address = checked_address(email)
    except ValueError:
        return
    with site.writing() as transaction:
        if person := person_registered_at(transaction, address):
            # The lock makes the count hold across processes.
            transaction.session.refresh(person, with_for_update={"key_share": True})
        elif (welcome or site.open_creation) and NEWCOMERS.take(transaction):
            person = find_or_create_person(transaction, address)
            person.language = i18n.language.get()
        if person and SIGN_IN_LINKS.take(transaction, person.id):
            notify(SignInRequested(transaction, person, path))


def allow_creation(site: Site, address: str, allowed: bool) -> None:
    """Grants or withdraws the right to create campaigns, on the operator's word."""
    with site.writing() as transaction:
        person = find_or_create_person(transaction, address)
        person.may_create = allowed
        if allowed:
            person.language = person.language or i18n.language.get()
            notify(AllowedToCreate(transaction, person))


def sign_out_everywhere(site: Site, person_id: int) -> None:
    """Ends every session, sign-in link and calendar link."""
    with site.writing() as transaction:
        transaction.session.get_one(Person, person_id).nonce = new_token()


def set_preferences(site: Site, person_id: int, fields: Fields) -> None:
    """Saves a person's language, time zone, reminders and delivery from the settings form."""
    with site.writing() as transaction:
        person = transaction.session.get_one(Person, person_id)
        try:
            language, zone = fields["language"], fields["timezone"]
            person.language = checked_language(language) if language else None
            person.timezone = checked_zone(zone) if zone else None
            person.reminders = fields["reminders"] == "yes"
            choose_delivery(
                transaction, person, fields["delivery"], fields["hour"], fields["weekday"]
            )
        except (KeyError, ValueError) as error:
            raise RefusedError(_("Choose from the lists.")) from error


def stop_optional_mail(site: Site, key: str) -> None:
    """Turns off reminders or news for the person whose key this is.

    The link in a mail's header never expires, and can do nothing but this.
    """
    person_id, switch = unsign_permanent(site, "stop", key)
    with site.writing() as transaction:
        person = transaction.session.get(Person, person_id)
        if person is None:
            raise NotFoundError
        if switch == "reminders":
            person.reminders = False
        else:
            choose_delivery(transaction, person, Delivery.NEEDED)


def dismiss_bounce(site: Site, person_id: int) -> None:
    """Clears the warning that mail to the person has bounced."""
    with site.writing() as transaction:
        transaction.session.get_one(Person, person_id).bounced_at = None


def request_address_change(site: Site, person_id: int, typed: str) -> None:
    """Asks a new address to confirm that it is the person's, within an hourly limit."""
    try:
        address = checked_address(typed)
    except ValueError as error:
        raise RefusedError(_("The new address %(fault)s.", fault=error)) from error
    with site.writing() as transaction:
        person = transaction.session.get_one(Person, person_id, with_for_update={"key_share": True})
        if not _ADDRESS_CHANGES.take(transaction, person.id):
            raise RefusedError(_("That is too many for one hour. Try again later."))
        notify(AddressChangeRequested(transaction, person, address))


def address_in_key(site: Site, owner: Account, key: str) -> str:
    """Returns the new address that a link confirms, if the link is the owner's and still good.

    It takes the link and the session: a mistyped address must not hand a stranger the seats.
    """
    (person_id, nonce, address), expired = unsign(site, "new-address", key)
    if expired or (person_id, nonce) != (owner.id, owner.nonce):
        raise NotFoundError
    return str(address)


def change_address(site: Site, owner: Account, key: str) -> str:
    """Changes to the address that a link confirms, and ends every link and session.

    Returns the nonce for a new one.
    """
    address = address_in_key(site, owner, key)
    with site.writing() as transaction:
        if transaction.session.scalar(select(Person.id).filter_by(email=address)):
            raise RefusedError(_("That address already has an account here."))
        person = transaction.session.get_one(Person, owner.id)
        notify(AddressChanging(transaction, person, address))
        person.email, person.nonce, person.bounced_at = address, new_token(), None
        return person.nonce


def _account(transaction: Transaction, person: Person, slug: str | None) -> Account:
    seats = select(Seat.name, Campaign.language).join(Campaign).where(Seat.person_id == person.id)
    here_or_latest = seats.order_by((Campaign.slug == (slug or "")).desc(), Seat.id.desc())
    name, language = transaction.session.execute(here_or_latest.limit(1)).first() or (
        person.email,
        None,
    )
    return Account(
        id=person.id,
        nonce=person.nonce,
        email=person.email,
        name=name,
        language=person.language,
        timezone=person.timezone,
        speaks=person.language or language or usual_language(transaction, person),
        arbitrates=bool(
            transaction.session.scalar(
                select(seats.where(Seat.key.in_([ARBITER, ASSISTANT])).exists())
            )
        ),
        delivery=person.delivery,
        digest_hour=person.digest_hour,
        digest_weekday=person.digest_weekday,
        reminders=person.reminders,
        bouncing=person.bounced_at is not None,
        may_create=person.may_create or transaction.site.open_creation,
    )
