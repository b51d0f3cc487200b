"""What a bounce says has failed for good."""

import html
import re
from dataclasses import dataclass
from email import message_from_bytes

from flufl.bounce import all_failures

from pbem.mail.addresses import reply_tokens
from pbem.mail.envelope import read_envelope
from pbem.mail.mime import Unreadable, parse_headers, parse_whole
from pbem.marks import MESSAGE_ID_PREFIX, TOKEN_PATTERN, TOP_MARK

# What has failed is told at the top, above the mail that is returned.
MAX_BOUNCE_BYTES = 256 * 1024
# The library has no limits of its own.
_BYTES_FOR_ADDRESSES = 64_000
_ID = rf"<{re.escape(MESSAGE_ID_PREFIX)}"
# Where a provider has replaced our Message-ID, one of the other two still has the mail's token.
_RETURNED_HEADER = re.compile(
    rf"^[> \t]{{0,8}}(?:(?:Original-)?Message-ID:\s{{0,20}}{_ID}|Reply-To:[^\n+]{{1,200}}\+"
    rf"|(?:References: *)?{_ID}(?=\w+@reply\.))({TOKEN_PATTERN})@",
    re.I | re.M,
)
_BLANK_LINE = re.compile(r"\n[> \t\r]{0,8}\n")
# The actions of RFC 3464, and two that servers have made up.
_FAILED = re.compile(r"^Action: *(?:fail|error|expired)", re.I | re.M)
_NOT_FAILED = re.compile(r"^Action: *(?:delayed|deliver|relayed|expanded)", re.I | re.M)
_NO_FAILURE_IN_SUBJECT = re.compile(
    r"delay|warning|\bsuccess|complaint|retras|demora|^(?:delivered|relayed|entregado)\b", re.I
)
_STILL_TRYING = re.compile(
    r"warning (?:message )?only|only a (?:temporary|warning)|will (?:be retried|keep trying|retry)"
    r"|not need to resend|has been delayed",
    re.I,
)


@dataclass(frozen=True)
class Bounce:
    """Names the addresses that failed for good, and our mails that did."""

    addresses: frozenset[str] = frozenset()
    # They tell whose mail failed even if it was being forwarded, or the report names nobody.
    tokens: frozenset[str] = frozenset()


def read_bounce(raw: bytes) -> Bounce:
    """Returns what a bounce says has failed. A delay, a success or a complaint names nothing."""
    raw = raw[:MAX_BOUNCE_BYTES]
    envelope, report = read_envelope(raw), _report(raw)
    if "feedback-report" in parse_headers(raw).get("Content-Type", "").lower():
        return Bounce()
    has_failed = bool(_FAILED.search(report))
    if not has_failed and (
        _NOT_FAILED.search(report)
        or _STILL_TRYING.search(report)
        # From the bracket on, it is our own subject again.
        or _NO_FAILURE_IN_SUBJECT.search(envelope.subject.partition("[")[0])
    ):
        return Bounce()
    addresses = _failed_addresses(raw)
    tokens = [token.lower() for token in _RETURNED_HEADER.findall(report)]
    # An absence notice answers our mail too, so that alone is no failure.
    if has_failed or addresses:
        tokens += reply_tokens([], envelope.references[:1], "")
    return Bounce(addresses, frozenset(tokens[:100]))


def _report(raw: bytes) -> str:
    """Returns all headers and decoded text, less our mail's body, where players say anything."""
    pieces = []
    try:
        for part in parse_whole(raw).with_all_inside():
            pieces += [f"{name}: {value}" for name, value in part.items()]
            if not part.children and part.get_content_maintype() != "image":
                pieces.append((part.content or b"").decode(errors="replace"))
    except (Unreadable, TypeError, ValueError):
        pieces = [raw.decode(errors="replace")]
    return "\n".join(map(_above_our_body, pieces))


def _above_our_body(piece: str) -> str:
    above, mark, _body = piece.partition(TOP_MARK)
    if not mark:
        return "" if html.escape(TOP_MARK) in piece else piece
    # Right above the mark stands the preview of the story, or else the end of our headers.
    *earlier, last = _BLANK_LINE.split(above.rstrip("> \t\r\n"))
    return above if _RETURNED_HEADER.search(last) else "\n\n".join(earlier)


def _failed_addresses(raw: bytes) -> frozenset[str]:
    try:
        _delayed, failed = all_failures(message_from_bytes(raw[:_BYTES_FOR_ADDRESSES]))
    except Exception:  # whatever a detector trips over, our id may still be there
        return frozenset()
    return frozenset(address.decode(errors="replace").lower() for address in failed)
