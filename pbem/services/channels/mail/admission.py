"""How much of a mail is stored, by whose it is, and how long what is nobody's stays."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from pbem.db.mail_tables import IncomingMail
from pbem.mail.bounce import MAX_BOUNCE_BYTES
from pbem.mail.conversation import TooMuchMailError
from pbem.mail.mime import parse_headers
from pbem.services.channels.mail.in_hand import RawMail
from pbem.services.channels.mail.inbox import store_mail
from pbem.services.channels.mail.screening import route
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site, Transaction

_DAY = timedelta(days=1)
_MEGABYTE = 1024**2
# Anyone can forge a sender, so without a token a mail counts once for each such piece of it.
_PIECE = _MEGABYTE // 10
_STRANGERS_BYTES = 16_000

LARGE_ANSWERS = RateLimit("megabytes of large mail", 200, _DAY)
WITHOUT_TOKEN = RateLimit("mail without a token", 300, _DAY)
BOUNCES = RateLimit("bounces", 1000, _DAY)
STRANGERS = RateLimit("strangers' mail", 200, _DAY)
# By then a bounce that a mailbox shows again has no effect, and a host has seen that mail comes in.
NOBODYS_MAIL_STAYS = timedelta(days=7)
_FORGOTTEN_AT_ONCE = 20

_OUTSTAYED = (
    select(IncomingMail.id)
    .where(
        IncomingMail.status.in_(("stranger", "bounce", "auto-reply")),
        IncomingMail.received_at < bindparam("before"),
        # Asked for NULL, SQLite would go through all unread mail, which is nobody's yet either.
        func.coalesce(IncomingMail.person_id, 0) == 0,
        # SQLite would give the newest id out again, and the mail test looks for higher ones.
        IncomingMail.id < select(func.max(IncomingMail.id)).scalar_subquery(),
    )
    .limit(_FORGOTTEN_AT_ONCE)
)


class Share(NamedTuple):
    """Tells what to store of a mail, and against which allowance that counts."""

    raw: bytes
    limit: RateLimit
    whose: object
    amount: int


def receive_mail(site: Site, sender: str | None, recipients: Sequence[str], raw: bytes) -> None:
    """Stores what is worth storing of a mail that is being delivered.

    Raises TooMuchMailError if its sender should keep it for now.
    """
    if len(raw) < _MEGABYTE and store_mail(site, sender, recipients, raw, only_an_answer=True):
        return
    with site.reading() as transaction:
        raw, limit, whose, amount = share_of(transaction, sender, recipients, raw)
    with site.writing() as transaction:
        is_allowed = limit.take(transaction, whose, amount=amount)
    if is_allowed:
        store_mail(site, sender, recipients, raw)
    elif limit is not STRANGERS:
        raise TooMuchMailError


def share_of(
    transaction: Transaction, sender: str | None, recipients: Sequence[str], raw: bytes
) -> Share:
    """Returns what to store of a mail: all of a player's, and only the headers of a stranger's.

    It is a player's if it has their token or their address, even if it looks automatic.
    """
    routed = route(transaction, RawMail(raw, sender, recipients))
    if routed.addressee_id:
        return Share(raw, LARGE_ANSWERS, routed.addressee_id, len(raw) // _MEGABYTE)
    if routed.sender_id:
        return Share(raw, WITHOUT_TOKEN, routed.sender_id, 1 + len(raw) // _PIECE)
    if routed.envelope.kind == "bounce":
        report = raw[:MAX_BOUNCE_BYTES]
        return Share(report, BOUNCES, "", 1 + len(report) // _PIECE)
    # The host's test mails are known by their headers, and must not be crowded out.
    is_test = mail_setup(transaction.site).address.is_ours(routed.envelope.sender)
    headers = raw[: min(parse_headers(raw).span[0], _STRANGERS_BYTES)]
    return Share(headers, STRANGERS, is_test, 1)


def has_mail_to_forget(transaction: Transaction) -> bool:
    """Says whether any mail of nobody's has stayed long enough."""
    return bool(_outstayed(transaction))


def forget_nobodys_mail(site: Site) -> None:
    """Deletes old bounces and strangers' mail, a few to each transaction."""
    while True:
        with site.writing() as transaction:
            if not (ids := _outstayed(transaction)):
                return
            transaction.connection.execute(delete(IncomingMail).where(IncomingMail.id.in_(ids)))


def _outstayed(transaction: Transaction) -> Sequence[int]:
    asked = {"before": transaction.now - NOBODYS_MAIL_STAYS}
    return transaction.connection.scalars(_OUTSTAYED, asked).all()
