"""Putting an outgoing mail into its envelope of headers."""

import re
from base64 import encodebytes
from binascii import b2a_qp
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from email.headerregistry import Address
from email.policy import SMTP
from email.utils import format_datetime
from functools import lru_cache
from urllib.parse import quote

from pbem.mail.addresses import GameAddress

_POLICY = SMTP.clone(linesep="\n")
# No quoted-printable text holds "=_".
_BOUNDARY = "=_pbem"
# Neither boundary starts with the other, which some programs would not tell apart.
_RELATED_BOUNDARY = "=_pictures"
_MIXED_BOUNDARY = "=_files"
_ALTERNATIVES = f'multipart/alternative; boundary="{_BOUNDARY}"'
# The file names of our pictures, by which they are known when a reply brings them back.
PICTURE_NAME = re.compile(r"pbem-[0-9a-f]{8}\.jpg")


@dataclass(frozen=True)
class OutgoingMessage:
    """Holds all that is needed to compose one outgoing mail."""

    token: str
    recipient: str
    sender_name: str
    subject: str
    text: str
    html: str
    language: str
    written_at: datetime
    # The mails that it answers, oldest first; or the token of ours that started its thread.
    answers: Sequence[str] = ()
    thread: str | None = None
    list_name: str | None = None
    unsubscribe_url: str | None = None
    kind: str = ""


@dataclass(frozen=True)
class Enclosure:
    """Holds a file to attach."""

    name: str
    media_type: str
    content: bytes


def compose(
    letter: OutgoingMessage,
    game: GameAddress,
    pictures: Mapping[str, bytes] | None = None,
    enclosures: Sequence[Enclosure] = (),
) -> bytes:
    """Returns the mail as bytes for SMTP, with its headers and its plain and HTML parts.

    `pictures` are the JPEGs that the HTML shows, by their digests.
    """
    # Raw, since folding would turn a long one into encoded words.
    plain = {
        "To": letter.recipient,
        "Reply-To": game.reply_to(letter.token),
        "Date": format_datetime(letter.written_at),
        "Message-ID": game.message_id(letter.token),
        "Auto-Submitted": "auto-replied" if letter.answers else "auto-generated",
        "X-Auto-Response-Suppress": "All",
        "List-Id": f"<{letter.list_name or 'site'}.pbem.{game.domain}>",
        "Content-Language": letter.language,
        "MIME-Version": "1.0",
        "Content-Type": f'multipart/mixed; boundary="{_MIXED_BOUNDARY}"'
        if enclosures
        else _ALTERNATIVES,
    }
    if references := letter.answers or ([game.message_id(letter.thread)] if letter.thread else []):
        plain["In-Reply-To"] = references[-1]
    if not game.plus_addressing:
        # Amazon SES replaces the Message-ID, the only other place that has the token then.
        references = [*references, game.reference(letter.token)]
    if references:
        plain["References"] = "\n ".join(references)
    if letter.unsubscribe_url:
        plain["List-Unsubscribe"] = f"<{letter.unsubscribe_url}>"
        # RFC 8058 allows one click over HTTPS only.
        if letter.unsubscribe_url.lower().startswith("https://"):
            plain["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    head = _from_line(letter.sender_name, game.address) + _folded("Subject", _inert(letter.subject))
    for name, value in plain.items():
        if not (value.isascii() and value.replace("\n ", "").isprintable()):
            raise ValueError(f"{name} cannot be sent as it is")
        head += f"{name}: {value}\n"
    html = _related(letter.html, pictures) if pictures else _part("html", letter.html)
    parts = f"{_part('plain', letter.text)}{html}--{_BOUNDARY}--\n"
    body = _mixed(parts, enclosures) if enclosures else parts
    return f"{head}\n{body}".replace("\n", "\r\n").encode("ascii")


# The library parses the address again each time, and all of a campaign's mails have the same.
@lru_cache(maxsize=256)
def _from_line(name: str, address: str) -> str:
    return _folded("From", Address(_inert(name), addr_spec=address))


def _folded(name: str, value: str | Address) -> str:
    """Returns a header's lines, with what is not ASCII in encoded words."""
    return str(_POLICY.fold(*_POLICY.header_store_parse(name, value)))


def _mixed(alternatives: str, enclosures: Sequence[Enclosure]) -> str:
    """The mail's words, with its files after them."""
    files = "".join(
        f"--{_MIXED_BOUNDARY}\nContent-Type: {file.media_type}\n"
        f'Content-Disposition: attachment; filename="{quote(file.name)}"\n'
        f"Content-Transfer-Encoding: base64\n\n{encodebytes(file.content).decode()}"
        for file in enclosures
    )
    return (
        f"--{_MIXED_BOUNDARY}\nContent-Type: {_ALTERNATIVES}\n\n"
        f"{alternatives}{files}--{_MIXED_BOUNDARY}--\n"
    )


def _related(html: str, pictures: Mapping[str, bytes]) -> str:
    """The HTML with its pictures, as one alternative (RFC 2387)."""
    inline = "".join(
        f"--{_RELATED_BOUNDARY}\nContent-Type: image/jpeg\nContent-ID: <{digest}@pbem>\n"
        f'Content-Disposition: inline; filename="pbem-{digest[:8]}.jpg"\n'
        f"Content-Transfer-Encoding: base64\n\n{encodebytes(content).decode()}"
        for digest, content in pictures.items()
    )
    return (
        f'--{_BOUNDARY}\nContent-Type: multipart/related; type="text/html";\n'
        f' boundary="{_RELATED_BOUNDARY}"\n\n'
        f"{_part('html', html, _RELATED_BOUNDARY)}{inline}--{_RELATED_BOUNDARY}--\n"
    )


def _part(subtype: str, body: str, boundary: str = _BOUNDARY) -> str:
    """Written out, because the library's generator costs more than all the rest of sending."""
    encoded = b2a_qp(body.replace("\r", "").encode()).decode()
    return (
        f"--{boundary}\nContent-Type: text/{subtype}; charset=utf-8\n"
        "Content-Transfer-Encoding: quoted-printable\n\n"
        f"{encoded}\n"
    )


def _inert(text: str) -> str:
    """One line, with nothing that a header parser would decode into something else."""
    return " ".join(text.split()).replace("=?", "= ?")
