"""What a bounce says has failed for good."""

import re
from dataclasses import dataclass
from email import message_from_bytes

from flufl.bounce import all_failures

from pbem.marks import MESSAGE_ID_PREFIX, TOKEN_PATTERN

# The report and the returned headers come first; the rest is our own mail again.
_READ_BYTES = 64_000
_OUR_ID = re.compile(
    rf"^Message-ID:\s*<{re.escape(MESSAGE_ID_PREFIX)}({TOKEN_PATTERN})@", re.I | re.M
)


@dataclass(frozen=True)
class Bounce:
    """Names the addresses that failed for good, and our mails to them."""

    addresses: frozenset[str]
    # Of the mails that came back. They still tell whose mail failed when it was being forwarded.
    tokens: frozenset[str]


def read_bounce(raw: bytes) -> Bounce:
    """Returns what a bounce says has failed. A notice of delay or success names nothing."""
    start = raw[:_READ_BYTES]
    _delayed, failed = all_failures(message_from_bytes(start))
    addresses = frozenset(address.decode(errors="replace").lower() for address in failed)
    tokens = _OUR_ID.findall(start.decode(errors="replace").lower()) if addresses else []
    return Bounce(addresses, frozenset(tokens))
