"""Notices for one person that belong to no campaign."""

from dataclasses import dataclass

from pbem.db.tables import Person
from pbem.services.core.channel import Notice
from pbem.services.core.site import Transaction


@dataclass(frozen=True)
class PersonNotice(Notice):
    """Concerns one person's account."""

    transaction: Transaction
    person: Person


@dataclass(frozen=True)
class SignInRequested(PersonNotice):
    """Brings a link that signs the person in and leads to `path`."""

    path: str


class AllowedToCreate(PersonNotice):
    """Tells someone that the host lets them create campaigns."""


@dataclass(frozen=True)
class AddressChangeRequested(PersonNotice):
    """Asks the new address to confirm that it is theirs."""

    address: str


@dataclass(frozen=True)
class AddressChanging(PersonNotice):
    """Tells the old address, while it is still the registered one, how to undo the change."""

    address: str


@dataclass(frozen=True)
class AccountRecovering(PersonNotice):
    """Tells the registered address, which may be a thief's, that `address` takes its place."""

    address: str


class SignedOutEverywhere(PersonNotice):
    """Tells the channels that nothing which the person was sent so far may act for them."""


class DeliveryChanged(PersonNotice):
    """Tells the channels that the person has chosen another way or hour to get their news."""
