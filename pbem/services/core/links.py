"""The links in our mail, and the signed keys that let a link sign someone in."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import quote

from itsdangerous import BadData, SignatureExpired, URLSafeSerializer, URLSafeTimedSerializer

from pbem.db.tables import Person
from pbem.marks import SIGN_IN_PATH
from pbem.services.core.errors import NotFoundError
from pbem.services.core.site import Site

LINK_LIFETIME = timedelta(days=14)


@dataclass(frozen=True)
class Links:
    """Makes the links in one person's mail."""

    site: Site
    person: Person

    def plain(self, path: str) -> str:
        """Returns the full address of a path, with no key in it."""
        return self.site.base_url + path

    def signing_in(self, path: str) -> str:
        """Returns a link that signs the person in and leads to the path."""
        key = sign(self.site, "sign-in", [self.person.id, self.person.nonce])
        return f"{self.site.base_url}{SIGN_IN_PATH}{key}?next={quote(path)}"

    # These share the sign-in path, so that they too are taken out of quoted mail.
    def stopping(self, switch: str) -> str:
        """Returns a link that turns off one kind of optional mail, and never expires."""
        return self.plain(
            f"{SIGN_IN_PATH}stop/{sign_permanent(self.site, 'stop', [self.person.id, switch])}"
        )

    def confirming(self, address: str) -> str:
        """Returns a link that confirms the person's change to a new address."""
        key = sign(self.site, "new-address", [self.person.id, self.person.nonce, address])
        return self.plain(f"{SIGN_IN_PATH}address/{key}")

    def agreeing_to(self, address: str) -> str:
        """Returns a link by which the person agrees to orders from another address."""
        key = sign(self.site, "other-address", [self.person.id, self.person.nonce, address])
        return self.plain(f"{SIGN_IN_PATH}also/{key}")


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


def unsign(site: Site, purpose: str, key: str) -> tuple[Any, bool]:
    """Returns what a key holds, and whether it has expired.

    A key that we did not sign is not found.
    """
    serializer = URLSafeTimedSerializer(site.secret_key, salt=purpose)
    try:
        return serializer.loads(key, max_age=int(LINK_LIFETIME.total_seconds())), False
    except SignatureExpired:
        return serializer.loads(key), True
    except BadData as error:
        raise NotFoundError from error
