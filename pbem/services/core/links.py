"""The links in our mail, and the signed keys that let a link sign someone in."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any
from urllib.parse import quote

from itsdangerous import BadData, SignatureExpired, URLSafeSerializer, URLSafeTimedSerializer

from pbem.db.tables import Person
from pbem.marks import SIGN_IN_PATH
from pbem.reports.reach import out_of_reach
from pbem.services.core.channel import channels_of
from pbem.services.core.errors import NotFoundError
from pbem.services.core.site import Site

LINK_LIFETIME = timedelta(days=14)
# How long a link that was mailed on request shows that its holder reads the registered address.
PROOF_LIFETIME = timedelta(hours=1)


def is_mail_only(site: Site) -> bool:
    """Says whether people are written to who cannot open the site's pages."""
    return not site.has_public_address and any(c.writes_outside(site) for c in channels_of(site))


def for_mail_readers(site: Site) -> AbstractContextManager[None]:
    """Has what is written meanwhile do without links and pages, if its readers have none."""
    return out_of_reach(site.base_url if is_mail_only(site) else None)


@dataclass(frozen=True)
class Links:
    """Makes the links in one person's mail."""

    site: Site
    person: Person
    # Whether the mail was asked for. Game mail gets quoted to others, so its links prove nothing.
    on_request: bool = False

    def plain(self, path: str) -> str:
        """Returns the full address of a path, with no key in it."""
        return self.site.base_url + path

    def signing_in(self, path: str) -> str:
        """Returns a link that signs the person in and leads to the path."""
        return f"{self.site.base_url}{SIGN_IN_PATH}{self._sign_in_key}?next={quote(path)}"

    # These share the sign-in path, so that they too are taken out of quoted mail.
    def stopping(self, switch: str) -> str:
        """Returns a link that turns off one kind of optional mail, and never expires."""
        return self.plain(
            f"{SIGN_IN_PATH}stop/{sign_permanent(self.site, 'stop', [self.person.id, switch])}"
        )

    def confirming(self, address: str) -> str:
        """Returns a link that confirms the person's change to a new address."""
        key = self._key("new-address", address)
        return self.plain(f"{SIGN_IN_PATH}address/{key}")

    def going_back(self) -> str:
        """Returns a link that undoes the change of address which the person is about to make."""
        return self.plain(f"{SIGN_IN_PATH}back/{self._key('former-address', self.person.email)}")

    def agreeing_to(self, address: str) -> str:
        """Returns a link by which the person agrees to orders from another address."""
        key = self._key("other-address", address)
        return self.plain(f"{SIGN_IN_PATH}also/{key}")

    @cached_property
    def _sign_in_key(self) -> str:
        return self._key("sign-in")

    def _key(self, purpose: str, *more: str) -> str:
        content = [self.person.id, self.person.nonce, *more]
        return sign(self.site, _requested(purpose) if self.on_request else purpose, content)


@dataclass(frozen=True)
class Key:
    """Holds what the key in one of a person's links says."""

    person_id: int
    nonce: str
    # The address that it is about, if any.
    address: str
    expired: bool
    # It was mailed on request, a short while ago.
    is_proof: bool


def read_key(site: Site, purpose: str, key: str) -> Key:
    """Returns what a key that `Links` made says. One that we did not sign is not found."""
    try:
        content, expired = unsign(site, purpose, key)
        is_proof = False
    except NotFoundError:
        content, expired = unsign(site, _requested(purpose), key)
        is_proof = not unsign(site, _requested(purpose), key, PROOF_LIFETIME)[1]
    person_id, nonce, *address = content
    return Key(person_id, nonce, "".join(address), expired, is_proof)


def _requested(purpose: str) -> str:
    return f"requested {purpose}"


def sign(site: Site, purpose: str, content: Any) -> str:
    """Returns a dated key that holds the content, and is good for this purpose alone."""
    return URLSafeTimedSerializer(site.secret_key, salt=purpose).dumps(content)


def sign_permanent(site: Site, purpose: str, content: Any) -> str:
    """Returns a key that holds the content for this purpose alone, and never expires."""
    return URLSafeSerializer(site.secret_key, salt=purpose).dumps(content)


def unsign_permanent(site: Site, purpose: str, key: str) -> Any:
    """Returns what a permanent key holds. A key that we did not sign is not found."""
    try:
        return URLSafeSerializer(site.secret_key, salt=purpose).loads(key)
    except BadData as error:
        raise NotFoundError from error


def unsign(
    site: Site, purpose: str, key: str, lifetime: timedelta = LINK_LIFETIME
) -> tuple[Any, bool]:
    """Returns what a key holds, and whether it has expired.

    A key that we did not sign is not found.
    """
    serializer = URLSafeTimedSerializer(site.secret_key, salt=purpose)
    try:
        return serializer.loads(key, max_age=int(lifetime.total_seconds())), False
    except SignatureExpired:
        return serializer.loads(key), True
    except BadData as error:
        raise NotFoundError from error
