"""Parses a raw mail within limits that keep the time linear.

The library's parser makes an object of every line, and several copies of the whole. So the parts
are found here, by searching, and the library only reads their headers.
"""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32, default
from functools import cached_property
from itertools import count
from typing import Any

from pbem.i18n import _

MAX_MESSAGE_BYTES = 10 * 1024 * 1024
# Room for a message of the greatest size that is all attachment.
MAX_LINES = 200_000
MAX_PARTS = 200
MAX_NESTING = 10
# Of the mail or of one part. Any further ones are passed over.
MAX_HEADERS = 1_000
MAX_HEADER_LENGTH = 4_000
# The library takes quadratic time over the parameters of a Content-… header.
MAX_CONTENT_HEADER_LENGTH = 700
_BYTES_FOR_ROUTING = 256 * 1024

_LINE_END = rb"(?:\r\n?|\n|\Z)"
_HEADER_LINES = re.compile(rb"(?:(?:From |[!-9;-~]*+:|[ \t])[^\r\n]*+%b)*+" % _LINE_END)
_HEADER = re.compile(
    rb"(?<![^\r\n])([!-9;-~]++):[ \t]*+([^\r\n]*+(?:(?:\r\n?|\n)[ \t][^\r\n]*+)*+)"
)
_BLANK_LINE = re.compile(rb"\r?\n?")
_BARE_RETURN = re.compile(rb"[^\r\n]*+\r(?!\n)")
_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t]*+%b" % _LINE_END)
_AS_IT_IS = ("", "7bit", "8bit", "binary")


class Unreadable(Exception):
    """Reports that a mail's text cannot be had. `str()` says why, in the reader's language."""


class _PlainHeaders(Compat32):
    """Hands headers over as plain text; the standard policy is quadratic in a header's length."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


_POLICY = _PlainHeaders()


class Part(Message):
    """Holds the headers of a mail or of one part, and a view of its body in the raw mail."""

    def __init__(self, raw: bytes, start: int, end: int) -> None:
        super().__init__(_POLICY)
        self.children: list[Part] = []
        self._first: dict[str, str] = {}
        head_end = _end_of(_HEADER_LINES, raw, start, end)
        for _n, found in zip(
            range(MAX_HEADERS), _HEADER.finditer(raw, start, head_end), strict=False
        ):
            name = found[1][:100].decode()
            value = _bounded(name.lower(), found[2])
            self.set_raw(name, value)
            self._first.setdefault(name.lower(), value)
        self.span = _end_of(_BLANK_LINE, raw, head_end, end), end
        self._body = memoryview(raw)[self.span[0] : end]

    def get(self, name: str, failobj: Any = None) -> Any:
        """Returns the first header of that name, without going through them all."""
        return self._first.get(name.lower(), failobj)

    def get_content_type(self) -> str:
        """Returns the part's type, such as "text/plain", and works it out only once."""
        return self._content_type

    @cached_property
    def _content_type(self) -> str:
        return super().get_content_type()

    @cached_property
    def content(self) -> bytes | None:
        """Returns the body without its transfer encoding, or None if that is broken or unknown."""
        encoding = self.get("Content-Transfer-Encoding", "").strip().lower()
        if encoding == "quoted-printable":
            return binascii.a2b_qp(self._body)
        if encoding == "base64":
            with suppress(binascii.Error):
                # Some programs leave the padding out, and too much does no harm.
                return binascii.a2b_base64(b"".join([self._body, b"=="]))
        return bytes(self._body) if encoding in _AS_IT_IS else None

    def with_all_inside(self) -> Iterator["Part"]:
        """Yields this part and every part within it, those of enclosed mails too."""
        yield self
        for child in self.children:
            yield from child.with_all_inside()


def parse_headers(raw: bytes) -> Part:
    """Returns a mail's headers, from its first 256 kB, without parsing its body."""
    return Part(raw, 0, min(len(raw), _BYTES_FOR_ROUTING))


def parse_whole(raw: bytes) -> Part:
    """Returns the parsed mail, or raises Unreadable if it is too large or has too many parts."""
    check_size(raw)
    line_end = b"\r" if _BARE_RETURN.match(raw) and raw.count(b"\n") < 2 else b"\n"
    whole, parts = Part(raw, 0, len(raw)), count(1)
    unopened = [(whole, 1)]
    while unopened:
        part, depth = unopened.pop()
        for span in _spans_inside(part, raw, line_end):
            if next(parts) > MAX_PARTS or depth > MAX_NESTING:
                raise Unreadable(
                    _("The message has too many parts. Send it without its attachments.")
                )
            part.children.append(child := Part(raw, *span))
            if part.get_content_type() == "multipart/digest":
                child.set_default_type("message/rfc822")
            unopened.append((child, depth + 1))
    return whole


def check_size(raw: bytes) -> None:
    """Raises Unreadable if a raw mail has too many bytes or lines."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise Unreadable(
            _("The message is larger than %(limit)s MB.", limit=MAX_MESSAGE_BYTES // 1024**2)
        )
    if len(raw) > MAX_LINES:
        check_line_count(raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"))


def check_line_count(lines: int, most: int = MAX_LINES) -> None:
    """Raises Unreadable if that is more lines than a mail may have."""
    if lines > most:
        raise Unreadable(_("The message has more than %(limit)s lines. Send less.", limit=most))


def header_text(value: str) -> str:
    """Returns a subject or file name, decoded, as one printable line."""
    text = _without_encoded_words(value[:1000])
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(text.split())


def _without_encoded_words(value: str) -> str:
    if value.isascii():
        with suppress(HeaderParseError, LookupError, ValueError):
            return "".join(
                piece if isinstance(piece, str) else piece.decode(charset or "ascii")
                for piece, charset in decode_header(value)
            )
    # Ten times slower, but it makes the best of raw bytes and of broken words.
    try:
        return str(default.header_factory("subject", value))
    except ValueError:
        return value


def _bounded(name: str, value: bytes) -> str:
    if name == "references":
        kept = value[-MAX_HEADER_LENGTH:]  # the newest come last
    elif name.startswith("content-"):
        kept = value[:MAX_CONTENT_HEADER_LENGTH]
    else:
        kept = value[:MAX_HEADER_LENGTH]
    return kept.translate(None, b"\r\n").decode("ascii", "surrogateescape")


def _end_of(pattern: re.Pattern[bytes], raw: bytes, start: int, end: int) -> int:
    found = pattern.match(raw, start, end)
    return found.end() if found else start


def _spans_inside(part: Part, raw: bytes, line_end: bytes) -> Iterator[tuple[int, int]]:
    kind = part.get_content_type()
    if kind in ("message/rfc822", "message/global"):
        yield part.span
    elif kind.startswith("multipart/") and (boundary := part.get_boundary()) is not None:
        delimiter = line_end + b"--" + boundary.encode(errors="surrogateescape")
        yield from _between(delimiter, raw, *part.span)


def _between(delimiter: bytes, raw: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yields where each part of a multipart body starts and ends. The last may lack its end."""
    opened = None
    # A delimiter starts with the end of the line before it.
    position = start - 1
    while (at := raw.find(delimiter, position, end)) >= 0:
        position = at + len(delimiter)
        if after := _AFTER_BOUNDARY.match(raw, position, end):
            if opened is not None and at >= opened:
                yield opened, max(opened, at - (raw[at - 1 : at + 1] == b"\r\n"))
            if after[1]:
                return
            opened, position = after.end(), after.end() - 1
    if opened is not None:
        ending = next(each for each in (b"\r\n", b"\n", b"") if raw.endswith(each, opened, end))
        yield opened, end - len(ending)
