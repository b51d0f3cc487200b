"""Signing in, and a person's own settings."""

import hashlib
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import select

from pbem import i18n
from pbem.db.database import Lock
from pbem.db.tables import ASSISTANT, Campaign, Delivery, Person, Seat
from pbem.engine.values import ARBITER, Fields
from pbem.i18n import _
from pbem.marks import new_token
from pbem.record.campaign_file import checked_address, checked_language, checked_zone
from pbem.services.accounts.registry import person_registered_at
from pbem.services.core.channel import notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.links import Key, read_key, unsign_permanent
from pbem.services.core.preferences import usual_language
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site, Transaction
from pbem.services.notices.accounts import (
    AllowedToCreate,
    SignedOutEverywhere,
    SignInRequested,
)
from pbem.services.notices.delivery import choose_delivery
from pbem.services.seats.invitations import find_or_create_person

SIGN_IN_LINKS = RateLimit("sign-in links", 5)
NEWCOMERS = RateLimit("newcomers", 200)
# Whoever goes back to the same form later has not found the first mail, and wants another.
_LINKS_OF_A_FORM = RateLimit("links of a form", 1, timedelta(minutes=2))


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
    feed_nonce: str
    # The game of the campaign that was asked about, if the person has a seat in it.
    ruleset: str | None


def feed_nonce_of(person: Person) -> str:
    """Returns what the calendar's link holds, which must not tell its provider the nonce."""
    return person.feed_nonce or hashlib.sha256(person.nonce.encode()).hexdigest()[:16]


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


def account_for_key(site: Site, key: str) -> tuple[Account, Key]:
    """Returns whose sign-in link this is, and what it is still good for. It changes nothing.

    One from before a change of address or a sign-out everywhere counts as expired.
    """
    read = read_key(site, "sign-in", key)
    found = account(site, read.person_id, None)
    if found is None:
        raise NotFoundError
    return found, read if read.nonce == found.nonce else replace(read, expired=True, is_proof=False)


def send_sign_in_link(
    site: Site, email: str, path: str, welcome: bool = False, form_token: str = ""
) -> bool:
    """Mails a sign-in link, and returns whether it did, which a stranger must not be told.

    `welcome` lets a newcomer in. A form that is sent twice, with the same token, mails one link.
    """
    try:
        address = checked_address(email)
    except ValueError:
        return False
    with site.writing() as transaction:
        # It makes the counts hold across processes, and a newcomer's account be made once.
        site.database.lock(transaction.session, Lock.SIGNING_IN)
        person = person_registered_at(transaction, address)
        if person is None and (welcome or site.open_creation) and NEWCOMERS.take(transaction):
            person = find_or_create_person(transaction, address)
            person.language = i18n.language.get()
        if person is None or SIGN_IN_LINKS.wait(transaction, person.id):
            return False
        if form_token and not _LINKS_OF_A_FORM.take(transaction, person.id, form_token):
            return False
        SIGN_IN_LINKS.count(transaction, person.id)
        notify(SignInRequested(transaction, person, path))
        return True


def allow_creation(site: Site, address: str, allowed: bool) -> None:
    """Grants or withdraws the right to create campaigns, on the operator's word."""
    with site.writing() as transaction:
        person = find_or_create_person(transaction, address)
        person.may_create = allowed
        if allowed:
            # A player goes on in their campaigns' language, whatever the operator's is.
            if not transaction.session.scalar(select(Seat.id).filter_by(person_id=person.id)):
                person.language = person.language or i18n.language.get()
            notify(AllowedToCreate(transaction, person))


def host_account(site: Site, address: str) -> Account:
    """Returns the account at the host's own address, made if need be, with the right to create."""
    with site.writing() as transaction:
        person = person_registered_at(transaction, address)
        person = person or find_or_create_person(transaction, address)
        person.may_create, person.language = True, person.language or i18n.language.get()
        return _account(transaction, person, None)


def creators(site: Site) -> list[str]:
    """Returns the addresses of those whom the host has let create campaigns."""
    query = select(Person.email).where(Person.may_create).order_by(Person.email)
    with site.reading() as transaction:
        return list(transaction.session.scalars(query))


def sign_out_everywhere(site: Site, person_id: int) -> None:
    """Ends every session, link, reply address and API token of the person's."""
    with site.writing() as transaction:
        revoke_everything(transaction, transaction.session.get_one(Person, person_id))


def revoke_everything(transaction: Transaction, person: Person) -> None:
    """Ends all that acts for the person, and has their present calls sent again."""
    person.nonce, person.feed_nonce = new_token(), None
    notify(SignedOutEverywhere(transaction, person))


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


def _account(transaction: Transaction, person: Person, slug: str | None) -> Account:
    columns = Seat.name, Campaign.language, Campaign.slug, Campaign.ruleset
    seats = select(*columns).join(Campaign).where(Seat.person_id == person.id)
    here_or_latest = seats.order_by((Campaign.slug == (slug or "")).desc(), Seat.id.desc())
    found = transaction.session.execute(here_or_latest.limit(1)).first()
    name, language, seated_in, ruleset = found or (person.email, None, None, None)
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
        feed_nonce=feed_nonce_of(person),
        ruleset=ruleset if seated_in == slug else None,
    )
