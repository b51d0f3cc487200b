"""Parses a raw mail within limits that keep the time linear."""

from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32, default
from itertools import count

from pbem.i18n import _

MAX_MESSAGE_BYTES = 10 * 1024 * 1024
# Room for a message of the greatest size that is all attachment.
MAX_LINES = 200_000
MAX_PARTS = 200
MAX_NESTING = 10
MAX_HEADER_LENGTH = 4_000
# The library takes quadratic time over the parameters of a Content-… header.
MAX_CONTENT_HEADER_LENGTH = 700


class Unreadable(Exception):
    """Reports that a mail's text cannot be had. `str()` says why, in the reader's language."""


class _BoundedHeaders(Compat32):
    """Hands headers over as plain text; the standard policy is quadratic in a header's length."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if name.lower() == "references":
            kept = value[-MAX_HEADER_LENGTH:]  # the newest come last
        elif name.lower().startswith("content-"):
            kept = value[:MAX_CONTENT_HEADER_LENGTH]
        else:
            kept = value[:MAX_HEADER_LENGTH]
        return kept.replace("\r", "").replace("\n", "")


_POLICY = _BoundedHeaders()


def parse_headers(raw: bytes) -> Message:
    """Returns a mail's headers, from its first 256 kB, without parsing its body."""
    return BytesParser(policy=_POLICY).parsebytes(raw[: 256 * 1024], headersonly=True)


def parse_whole(raw: bytes) -> Message:
    """Returns the parsed mail, or raises Unreadable if it is too large or has too many parts."""
    check_size(raw)
    parts = count(1)

    class Part(Message):
        depth = 0

        def attach(self, payload: Message | str) -> None:
            if next(parts) > MAX_PARTS or self.depth >= MAX_NESTING:
                raise Unreadable(
                    _("The message has too many parts. Send it without its attachments.")
                )
            if isinstance(payload, Part):
                payload.depth = self.depth + 1
            super().attach(payload)

    return BytesParser(Part, policy=_POLICY).parsebytes(raw)


def check_size(raw: bytes) -> None:
    """Raises Unreadable if a raw mail has too many bytes or lines."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise Unreadable(
            _("The message is larger than %(limit)s MB.", limit=MAX_MESSAGE_BYTES // 1024**2)
        )
    check_line_count(raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"))


def check_line_count(lines: int) -> None:
    """Raises Unreadable if that is more lines than a mail may have."""
    if lines > MAX_LINES:
        raise Unreadable(
            _("The message has more than %(limit)s lines. Send less.", limit=MAX_LINES)
        )


def header_text(value: str) -> str:
    """Returns a subject or file name, decoded, as one printable line."""
    try:
        text = str(default.header_factory("subject", value[:1000]))
    except ValueError:
        text = value[:1000]
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
