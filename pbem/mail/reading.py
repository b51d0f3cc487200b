"""Reads a raw mail: its headers, its text and the names of its attachments."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from pbem.i18n import _
from pbem.mail.charsets import decode
from pbem.mail.envelope import Envelope, read_envelope
from pbem.mail.flowed import unflow
from pbem.mail.html_text import html_to_text
from pbem.mail.line_marks import without_marks
from pbem.mail.mime import (
    MAX_MESSAGE_BYTES,
    Part,
    Unreadable,
    check_line_count,
    header_text,
    parse_whole,
)
from pbem.mail.reactions import is_reaction
from pbem.mail.sent_mail import letters

__all__ = [
    "MAX_MESSAGE_BYTES",
    "Envelope",
    "Incoming",
    "Unreadable",
    "decoded_texts",
    "read_body",
    "read_envelope",
    "read_message",
]

# A character can take four bytes in memory, and reading makes several copies of the text.
MAX_TEXT_BYTES = 2 * 1024 * 1024
# Each line becomes several objects. A text of the greatest size, wrapped as usual, has fewer.
MAX_TEXT_LINES = 50_000

# Some programs put a picture inside the HTML, and it is no text.
_EMBEDDED_FILE = re.compile(rb";base64,[A-Za-z0-9+/=\r\n]++")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SIGNATURES = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)
_CLEARSIGNED = re.compile(r"\s*+-----BEGIN PGP SIGNED MESSAGE-----\n(?:.+\n){0,10}\n")


@dataclass(frozen=True)
class Incoming(Envelope):
    """Adds a mail's text and the names of its attachments to what its headers say."""

    # All of the text, quoted history included. Lines from HTML may start with `line_marks`.
    body: str
    attachments: tuple[str, ...]
    is_reaction: bool


def read_message(raw: bytes, envelope_sender: str | None = None) -> Incoming:
    """Returns a raw mail's headers and text, or raises Unreadable."""
    return read_body(raw, read_envelope(raw, envelope_sender))


def read_body(raw: bytes, envelope: Envelope) -> Incoming:
    """Returns the mail whose headers were already read, with its text.

    Raises Unreadable only if a person may have written it.
    """
    try:
        return _read(raw, envelope)
    except Unreadable:
        # Automatic mail is never answered, so its text can be done without.
        if envelope.kind == "message" or envelope.marked:
            raise
        return Incoming(**vars(envelope), body="", attachments=(), is_reaction=False)


def _read(raw: bytes, envelope: Envelope) -> Incoming:
    try:
        message = parse_whole(raw)
        plain, rich = (list(_shown_parts(message, subtype)) for subtype in ("plain", "html"))
        body = _without_pgp_armour(_best_text(plain, rich))
        # The pictures that only the HTML has are its decoration.
        attachments = tuple(
            _file_name(part) or header_text(part.get_content_type())
            for part in plain
            if not _is_text(part)
        )
        reaction = is_reaction(message, body)
    except (TypeError, ValueError) as error:  # how the library meets malformed MIME parameters
        raise _damaged() from error
    return Incoming(**vars(envelope), body=body, attachments=attachments, is_reaction=reaction)


def _best_text(plain: list[Part], rich: list[Part]) -> str:
    """The HTML's text, which has whole paragraphs; or the plain one, if that will not do."""
    if rich == plain:
        return _as_plain_text(plain)
    plain_text = ""
    with suppress(Unreadable):
        plain_text = _as_plain_text(plain)
    with suppress(Unreadable):
        text = _as_plain_text(rich, plain_text)
        if without_marks(text).strip() and not _opens_otherwise(text, plain_text):
            return text
    return plain_text or _as_plain_text(plain)


def _opens_otherwise(html_text: str, plain_text: str) -> bool:
    """Whether the HTML lacks the first words of a plain part that is more than a stand-in."""
    if plain_text and html_text.startswith(plain_text[:60]):
        return False
    html_lines, plain_lines = (
        list(islice(filter(None, (letters(line[:200]) for line in text[:5_000].split("\n"))), 4))
        for text in (html_text, plain_text)
    )
    describes_picture = plain_text.lstrip().startswith("[")
    if len(plain_lines) < 4 or describes_picture:
        return False
    return plain_lines[0][:8] not in "".join(html_lines[:3])


def _shown_parts(part: Part, preferred: str) -> Iterator[Part]:
    """The parts that a mail program would show or list, with one of each set of alternatives."""
    content_type = part.get_content_type()
    if content_type in _SEALED:
        raise Unreadable(_("The message is encrypted or sealed. Send it as ordinary mail."))
    if part.get_content_maintype() != "multipart":
        if content_type not in _SIGNATURES:
            yield part
        return
    if not part.children:
        raise _damaged()
    children = [list(_shown_parts(child, preferred)) for child in part.children]
    if content_type == "multipart/alternative":
        yield from min(children, key=lambda child: _preference(child, preferred))
    else:
        for child in children:
            yield from child


def _preference(alternative: list[Part], preferred: str) -> tuple[bool, bool]:
    """The preferred subtype comes first, unless the sender's program left it empty."""
    filled = [part for part in alternative if _is_text(part) and _is_filled(part)]
    has_html = any(part.get_content_subtype() == "html" for part in filled)
    return not filled, has_html != (preferred == "html")


def _is_filled(part: Part) -> bool:
    # A damaged part counts, though its alternative may be whole.
    return part.content is None or not (part.content.isspace() or part.content == b"")


def _is_text(part: Part) -> bool:
    if part.get_content_type() not in ("text/plain", "text/html"):
        return False
    disposition = part.get_content_disposition()
    return disposition == "inline" or (disposition != "attachment" and not _file_name(part))


def _file_name(part: Part) -> str:
    return header_text(part.get_filename(""))


def decoded_texts(parts: list[Part]) -> list[str]:
    """Returns the characters of some text parts, or raises Unreadable if they are too many."""
    contents = [part.content for part in parts if part.content is not None]
    if len(contents) < len(parts):
        raise _damaged()
    if sum(map(len, contents)) > MAX_TEXT_BYTES:
        contents = [_EMBEDDED_FILE.sub(b"", content) for content in contents]
    if sum(map(len, contents)) > MAX_TEXT_BYTES:
        raise Unreadable(
            _(
                "The message has more than %(limit)s MB of text, counting what it quotes. "
                "Send less.",
                limit=MAX_TEXT_BYTES // 1024**2,
            )
        )
    texts = map(decode, contents, (part.get_content_charset() for part in parts))
    return [without_marks(text).replace("\r\n", "\n").replace("\r", "\n") for text in texts]


def _as_plain_text(parts: list[Part], plain_twin: str = "") -> str:
    parts = [part for part in parts if _is_text(part)]
    texts = list(zip(parts, decoded_texts(parts), strict=True))
    check_line_count(sum(text.count("\n") for _part, text in texts), MAX_TEXT_LINES)
    pieces = []
    # All HTML parts are converted as one, so that the limits hold for the whole message.
    html = [text for part, text in texts if part.get_content_subtype() == "html"]
    for part, text in texts:
        if part.get_content_subtype() == "html":
            if html:
                pieces.append(html_to_text("\n".join(html), plain_twin))
            html = []
        elif str(part.get_param("format")).lower() == "flowed":
            pieces.append(unflow(text, str(part.get_param("delsp")).lower() == "yes"))
        else:
            pieces.append(text)
    body = "\n".join(pieces)
    check_line_count(body.count("\n"), MAX_TEXT_LINES)
    return body


def _without_pgp_armour(body: str) -> str:
    opening = _CLEARSIGNED.match(body)
    if not opening:
        return body
    signed, _edge, signature = body[opening.end() :].partition("\n-----BEGIN PGP SIGNATURE-----")
    below = signature.partition("-----END PGP SIGNATURE-----")[2]
    return re.sub(r"(?m)^- ", "", signed) + below


def _damaged() -> Unreadable:
    return Unreadable(_("The message was damaged on its way. Send it again."))
