"""What mail programs say of an HTML element: that it is a signature, or quotes something."""

import re
from typing import Literal

# A citation is marked as a piece of an earlier mail; a quotation is any other.
Role = Literal["citation", "quotation", "signature"]

_NAMING_ATTRIBUTES = ("id", "class", "name", "data-smartmail", "data-marker")
# Nearly every program has the word in a class or id. Then come Roundcube, Thunderbird's plain
# signatures, Zoho, Zimbra, and the footer of Avast and AVG.
_SIGNATURE = re.compile(
    r"signature|_rc_sig|moz-txt-sig|zm-_id_-sgn|__sig_p|dab4fad8-2dd7-40bb-a1b8-4e2aa1f9fdf2"
)
_SIGNATURE_TAGS = ("div", "span", "p", "pre", "table", "section")
_CITATION = re.compile(r"quote|iosymail|reply")


def role_of(tag: str, attributes: dict[str, str]) -> Role | None:
    """Returns whether an element is a citation, a quotation or a signature, or else None."""
    if tag != "blockquote" and not (attributes and tag in _SIGNATURE_TAGS):
        return None
    names = " ".join(filter(None, map(attributes.get, _NAMING_ATTRIBUTES))).lower()
    if tag != "blockquote":
        return "signature" if _SIGNATURE.search(names) else None
    if "type" in attributes or _CITATION.search(names):
        return "citation"
    # Gmail's indent button makes a blockquote too, but one with no bar at its side.
    return None if "border:none" in attributes.get("style", "").replace(" ", "") else "quotation"
