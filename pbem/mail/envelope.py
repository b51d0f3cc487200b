"""What a mail's headers say: who sent it, to whom, in answer to what, and whether a person did."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from typing import Literal

from pbem.mail.mime import header_text, parse_headers
from pbem.marks import MESSAGE_ID_PREFIX, TOKEN_PATTERN

MAX_RECIPIENTS = 100
MAX_REFERENCES = 20

Kind = Literal["message", "auto-reply", "bounce"]
Mark = Literal["bulk", "forwarded"]

_ADDRESS = re.compile(r"[^\s@<>]{1,128}@[^\s@<>]{1,255}")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_REPLY_PREFIXES = re.compile(r"^(?: *re *:)+", re.I)
_MAIL_SYSTEM = re.compile(r"mailer[- _]?daemon|postmaster@", re.I)
_OUR_MESSAGE_ID = re.compile(rf"<{re.escape(MESSAGE_ID_PREFIX)}{TOKEN_PATTERN}@")
_OUR_LIST_ID = re.compile(r"<[^<>.]+\.pbem\.")
_AUTOMATIC_SUBJECT = re.compile(
    r"(?:auto(?:matic)?[- ]?(?:reply|response)|out of (?:the )?office(?: autoreply)?"
    r"|respuesta autom[aá]tica|fuera de la oficina) ?:",
    re.I,
)
# Too loose to silence a mail alone, but enough to tell an absence notice from a forwarded order.
_ABSENCE_SUBJECT = re.compile(
    r"(?!\s*(?:re|rv|fwd?) ?:)[^:\[]{0,30}"
    r"(?:autom[aáà]t|autosvar|ausen[ct]|absen[ct]|abwesen|afwezig|assen[tz]|vacacion|vacation"
    r"|out of (?:the )?office|f(?:ue|o)ra de (?:la |l')?oficina)",
    re.I,
)


@dataclass(frozen=True)
class Envelope:
    """Holds what a mail's headers say, which is enough to route it."""

    kind: Kind
    # The From address in lower case; empty unless there is exactly one.
    sender: str
    recipients: tuple[str, ...]
    # With its angle brackets, and safe to put into a header.
    message_id: str | None
    # In-Reply-To first, then References from the newest.
    references: tuple[str, ...]
    subject: str
    # By the sender's clock, which may be wrong.
    date: datetime | None
    # From's display name.
    sender_name: str
    # Set if this is the only sign of an "auto-reply": people's own mail can come marked so.
    marked: Mark | None

    @property
    def reply_subject(self) -> str | None:
        """Returns the subject for an answer, with a single "Re:", or None if there is none."""
        topic = _REPLY_PREFIXES.sub("", self.subject[:200]).strip()
        return f"Re: {topic}" if topic else None


def read_envelope(raw: bytes, envelope_sender: str | None = None) -> Envelope:
    """Returns what a raw mail's headers say.

    It never raises, so that a mail whose body is unreadable can still be routed.
    """
    headers = parse_headers(raw)
    mailboxes = _mailboxes(headers, "From")
    name, sender = mailboxes[0] if len(mailboxes) == 1 else ("", "")
    recipients = _addresses(headers, "To", "Cc", "Delivered-To", "X-Original-To")
    references = _ids(headers, "In-Reply-To") + _ids(headers, "References")[::-1]
    subject = header_text(headers.get("Subject", ""))
    kind = _kind(headers, subject, envelope_sender, [address for _name, address in mailboxes])
    may_be_personal = kind == "auto-reply" and not (
        _is_response(headers, subject)
        or _ABSENCE_SUBJECT.match(subject)
        or _has_null_sender(headers, envelope_sender)
        or _is_our_own(headers)
    )
    return Envelope(
        kind=kind,
        sender=sender.lower(),
        recipients=tuple(dict.fromkeys(recipients))[:MAX_RECIPIENTS],
        message_id=next(iter(_ids(headers, "Message-ID")), None),
        references=tuple(dict.fromkeys(references))[:MAX_REFERENCES],
        subject=subject,
        date=_date(headers),
        sender_name=header_text(name),
        marked=_mark(headers) if may_be_personal else None,
    )


def _date(headers: Message) -> datetime | None:
    try:
        date = parsedate_to_datetime(headers.get("Date", ""))
        return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _addresses(headers: Message, *names: str) -> list[str]:
    return [address.lower() for name in names for _shown, address in _mailboxes(headers, name)]


def _mailboxes(headers: Message, name: str) -> list[tuple[str, str]]:
    """Display names with their addresses."""
    found: list[tuple[str, str]] = []
    for value in headers.get_all(name, [])[:10]:
        try:
            found += getaddresses([value])
        except RecursionError:  # thousands of nested comments
            continue
    return [pair for pair in found if _ADDRESS.fullmatch(pair[1]) and pair[1].isprintable()]


def _ids(headers: Message, name: str) -> list[str]:
    # A mail library would decode "=?…?=" on the way out, and that can hide a line break.
    return [found for found in _MESSAGE_ID.findall(headers.get(name, "")) if "=?" not in found]


def _kind(headers: Message, subject: str, envelope_sender: str | None, senders: list[str]) -> Kind:
    if headers.get_content_type() == "multipart/report":
        read_receipt = "disposition-notification" in _value(headers, "Content-Type")
        return "auto-reply" if read_receipt else "bounce"
    if "X-Failed-Recipients" in headers or _from_mail_system(headers, senders):
        return "bounce"
    if _is_response(headers, subject) or _mark(headers):
        return "auto-reply"
    # Absence notices have a null sender too, which is why it is looked at last.
    return "bounce" if _has_null_sender(headers, envelope_sender) else "message"


def _is_response(headers: Message, subject: str) -> bool:
    """Whether a program says that it wrote this in answer to a mail."""
    return (
        headers.get_content_type() == "multipart/report"
        or _auto_submitted(headers) not in ("", "no", "auto-generated", "auto-forwarded")
        or _value(headers, "Precedence") == "auto_reply"
        or _value(headers, "X-Apple-Action") == "vacation"
        or any(name in headers for name in ("X-Autoreply", "X-Autorespond"))
        or bool(_AUTOMATIC_SUBJECT.match(subject))
    )


def _mark(headers: Message) -> Mark | None:
    if _auto_submitted(headers) not in ("", "no") or "X-MS-Exchange-Inbox-Rules-Loop" in headers:
        return "forwarded"
    return "bulk" if _value(headers, "Precedence") in ("bulk", "junk") else None


def _is_our_own(headers: Message) -> bool:
    return bool(
        _OUR_MESSAGE_ID.search(_value(headers, "Message-ID"))
        or _OUR_LIST_ID.search(_value(headers, "List-Id"))
    )


def _has_null_sender(headers: Message, envelope_sender: str | None) -> bool:
    return envelope_sender in ("", "<>") or _value(headers, "Return-Path") == "<>"


def _auto_submitted(headers: Message) -> str:
    return _value(headers, "Auto-Submitted").partition(";")[0].strip()


def _value(headers: Message, name: str) -> str:
    return str(headers.get(name, "")).strip().lower()


def _from_mail_system(headers: Message, senders: list[str]) -> bool:
    # With no whole address, it is "MAILER-DAEMON <>" or "Mail System <MAILER-DAEMON>".
    senders = senders or _value(headers, "From").split("<")
    return any(_MAIL_SYSTEM.match(sender) for sender in senders)
