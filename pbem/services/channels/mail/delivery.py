"""Emptying the outbox. A mail is marked as sent only after it was."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from datetime import UTC, datetime, timedelta

from sqlalchemy import (
    ColumnElement,
    Executable,
    bindparam,
    exists,
    null,
    select,
    update,
)
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import aliased

from pbem.db.database import Lock
from pbem.db.mail_tables import IS_UNSENT_RECEIPT, OutgoingMail, goes_alone, is_owed
from pbem.mail.compose import OutgoingMessage, compose
from pbem.mail.refusals import SmtpRefusedError, UnconfirmedError
from pbem.mail.transport import Transport, UnreachableError
from pbem.orders.scrubbing import scrub
from pbem.services.channels.mail.bounces import note_undeliverable
from pbem.services.channels.mail.enclosures import with_enclosures
from pbem.services.channels.mail.inline_pictures import with_pictures
from pbem.services.channels.mail.quota import (
    CAUSED_BY_ANYONE,
    count_as_sent,
    quota_is_spent,
    small_share_is_spent,
)
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.access import active_seats
from pbem.services.core.backoff import Backoff
from pbem.services.core.site import Site, Transaction
from pbem.services.turn.tasks import note_late_call

log = logging.getLogger(__name__)

# Short, so that a dead sender's mail soon goes; a living one renews it.
LEASE = timedelta(seconds=30)
_NOTING_SECONDS = 25
_BACKOFF = Backoff(first=timedelta(seconds=5), longest=timedelta(minutes=15))
# A server that says "not now" may only be greylisting us.
_PATIENCE_WITH_DELAYS = timedelta(hours=1)
_LATE = timedelta(seconds=30)
_GIVE_UP_AFTER = timedelta(days=5)
# So that a mail which waited out a long outage is not dropped at its first refusal.
_FEWEST_ATTEMPTS = 10
_MAX_COPIES = 3
# So that a short fault does not use up all the copies.
_BEFORE_LAST_COPY = timedelta(minutes=15)
# The mails that the clock waits for.
_CALLS = ("call", "digest", "sent_back")
_MAX_ERROR_LENGTH = 500
_CAUSES = {
    "recipient": "its recipient",
    "message": "this mail",
    "host": "the provider's quota or our settings; try pbem doctor",
}

_IS_DRAWN = OutgoingMail.mailing_id.is_(None)
_EARLIER = aliased(OutgoingMail)
# A person's mails keep their order, but one that cannot be drawn holds up no other.
_ANY_EARLIER = exists().where(
    _EARLIER.person_id == OutgoingMail.person_id,
    _EARLIER.id < OutgoingMail.id,
    goes_alone(_EARLIER),
    _EARLIER.error.is_(None),
)
_AWAITS_EARLIER = _ANY_EARLIER.where(is_owed(_EARLIER))
_DUE = (OutgoingMail.due_at <= bindparam("now")) & _IS_DRAWN & ~_AWAITS_EARLIER
_IS_GAME_MAIL = OutgoingMail.kind.not_in(CAUSED_BY_ANYONE)
_ANY_IS_DUE = select(exists().select_from(OutgoingMail).where(_DUE))
_GAME_MAIL_IS_DUE = select(exists().select_from(OutgoingMail).where(_DUE, _IS_GAME_MAIL))


def _claim_of(*conditions: ColumnElement[bool]) -> Executable:
    oldest = (
        select(OutgoingMail.id)
        .where(_DUE, *conditions)
        .order_by(OutgoingMail.due_at, OutgoingMail.id)
        .limit(1)
        .with_for_update(skip_locked=True)
    )
    letter = (getattr(OutgoingMail, field.name) for field in fields(OutgoingMessage))
    return (
        update(OutgoingMail)
        .where(OutgoingMail.id == oldest.scalar_subquery())
        .values(due_at=bindparam("until"), attempts=OutgoingMail.attempts + 1)
        .returning(OutgoingMail.id, *letter)
    )


_CLAIM_ANY, _CLAIM_GAME_MAIL = _claim_of(), _claim_of(_IS_GAME_MAIL)
_CLAIM_RECEIPT = _claim_of(
    IS_UNSENT_RECEIPT, ~_ANY_EARLIER.where(_EARLIER.due_at <= bindparam("now"))
)
# The text stays, to recognise it when it comes back quoted.
_SENT = (
    update(OutgoingMail)
    .where(OutgoingMail.id == bindparam("mail"))
    .values(due_at=None, sent_at=bindparam("now"), error=None, html="")
    .values(told=null(), html_bundle_id=null(), html_lines=null(), whole_lines=null())
    .returning(OutgoingMail.kind, OutgoingMail.person_id, OutgoingMail.written_at)
)


def sending_is_due(transaction: Transaction) -> bool:
    """Says whether a mail is waiting that the quota lets leave."""
    due = _GAME_MAIL_IS_DUE if small_share_is_spent(transaction) else _ANY_IS_DUE
    is_waiting = transaction.connection.scalar(due, {"now": transaction.now})
    return bool(is_waiting) and not quota_is_spent(transaction)


def send_due_mail(site: Site, linger: float = 0) -> None:
    """Sends the outbox's due mail over one connection, until none is left or none can leave.

    `linger` is how long to wait for more before hanging up, in seconds.
    """
    claimed = _next_letter(site, None)
    if claimed is None:
        return
    with closing(mail_setup(site).transport()) as transport, _renewing(site) as in_hand:
        while claimed:
            mail_id, letter = claimed
            in_hand[:] = [mail_id]
            sent: int | None = mail_id
            try:
                send_letter(site, transport, letter, f"{mail_id:09}")
            except UnreachableError as error:
                in_hand.clear()
                _postpone_all(site, mail_id, error)
                return
            except SmtpRefusedError as error:
                in_hand.clear()
                _refused(site, mail_id, error)
                sent = None
            # Receipts take turns with other mail, so that none waits for a thousand reports.
            claimed = _next_letter(site, sent, receipt_first=letter.kind != "receipt")
            if claimed is None and linger:
                time.sleep(linger)
                claimed = _next_letter(site, None)


def send_letter(site: Site, transport: Transport, letter: OutgoingMessage, name: str) -> None:
    """Composes one mail, signs it if DKIM is set up, and hands it to the transport."""
    try:
        letter, files = with_enclosures(site, letter)
        letter, pictures = with_pictures(site, letter)
        message = compose(letter, mail_setup(site).address, pictures, files)
        if signer := mail_setup(site).dkim:
            message = signer.signed(message)
    except Exception as error:
        # Its own message could quote the mail.
        raise SmtpRefusedError(
            f"could not be composed ({type(error).__name__})", "message"
        ) from error
    transport.send(mail_setup(site).address.address, letter.recipient, message, name)


@contextmanager
def _renewing(site: Site) -> Iterator[list[int]]:
    """Keeps the lease on whatever mail is put in the list, however slow its server."""
    in_hand: list[int] = []
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 6):
            unsent = update(OutgoingMail).where(
                OutgoingMail.id.in_(in_hand[:]), OutgoingMail.due_at.is_not(None)
            )
            with suppress(OperationalError), site.database.writing_rows() as connection:
                connection.execute(unsent.values(due_at=datetime.now(UTC) + LEASE))

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield in_hand
    finally:
        done.set()


def _next_letter(
    site: Site, sent: int | None, receipt_first: bool = False
) -> tuple[int, OutgoingMessage] | None:
    """Notes that one mail has left and claims the next, in one commit."""
    give_up = time.monotonic() + _NOTING_SECONDS
    while True:
        try:
            with site.writing() as transaction:
                called_late = _note_as_sent(transaction, sent) if sent else []
                claimed = _claim(transaction, receipt_first)
            break
        except OperationalError:
            # Giving up now would send that mail again.
            if sent is None or time.monotonic() > give_up:
                raise
            time.sleep(0.2)
    for campaign_id in called_late:
        # Should this fail, the time is given back when the deadline comes.
        with suppress(OperationalError):
            note_late_call(site, campaign_id)
    return claimed


def _note_as_sent(transaction: Transaction, mail_id: int) -> list[int]:
    """Returns the ids of the campaigns whose call this mail may have brought late."""
    now = transaction.now
    mail = transaction.connection.execute(_SENT, {"mail": mail_id, "now": now}).first()
    count_as_sent(transaction, mail.kind if mail else "")
    if mail is None or mail.kind not in _CALLS or now - mail.written_at < _LATE:
        return []
    return [seat.campaign_id for seat in active_seats(transaction, mail.person_id)]


def _claim(transaction: Transaction, receipt_first: bool) -> tuple[int, OutgoingMessage] | None:
    site, connection = transaction.site, transaction.connection
    claims = [_CLAIM_ANY]
    if mail_setup(site).send_rates:
        site.database.lock(connection, Lock.SENDING_QUOTA)
        if quota_is_spent(transaction):
            return None
        claims = [_CLAIM_GAME_MAIL, *(() if small_share_is_spent(transaction) else claims)]
    lease = {"now": transaction.now, "until": transaction.now + LEASE}
    for claim in [_CLAIM_RECEIPT, *claims] if receipt_first else claims:
        if row := connection.execute(claim, lease).first():
            return row[0], OutgoingMessage(*row[1:])
    return None


def _postpone_all(site: Site, mail_id: int, error: UnreachableError) -> None:
    """Puts off all due mail, since the server cannot be used.

    One try stands for all: a wrong password tried once for each mail gets an account locked.
    """
    reason = _storable(error)
    log.warning("no mail can leave: %s", reason)
    with site.writing() as transaction:
        retry = _next_try(transaction.session.get_one(OutgoingMail, mail_id), transaction.now)
        waiting = (OutgoingMail.id == mail_id) | (OutgoingMail.due_at <= transaction.now)
        transaction.session.execute(
            update(OutgoingMail).where(waiting, _IS_DRAWN).values(due_at=retry, error=reason)
        )


def _refused(site: Site, mail_id: int, error: SmtpRefusedError) -> None:
    log.warning("mail %s did not leave: %s, for %s", mail_id, error.status, _CAUSES[error.fault])
    with site.writing() as transaction:
        mail = transaction.session.get_one(OutgoingMail, mail_id)
        mail.error = _storable(error)
        worn_out = (
            transaction.now - mail.written_at > _GIVE_UP_AFTER and mail.attempts >= _FEWEST_ATTEMPTS
        )
        if isinstance(error, UnconfirmedError):
            mail.unconfirmed += 1
            count_as_sent(transaction, mail.kind)
            worn_out = mail.unconfirmed >= _MAX_COPIES
        # What is the host's to mend waits for ever.
        if error.permanent or (worn_out and error.fault != "host"):
            mail.due_at = None
            if error.fault == "recipient" or mail.kind in _CALLS:
                note_undeliverable(transaction, mail)
            return
        mail.due_at = _next_try(mail, transaction.now)
        if mail.unconfirmed == _MAX_COPIES - 1:
            mail.due_at = transaction.now + _BEFORE_LAST_COPY
        if _is_singled_out(transaction, mail, error):
            note_undeliverable(transaction, mail)
        mail.refused_at = mail.refused_at or transaction.now


def _is_singled_out(transaction: Transaction, mail: OutgoingMail, error: SmtpRefusedError) -> bool:
    """Says whether other people's mail has left since this one was first refused."""
    if mail.refused_at is None:
        return False
    if (
        not error.status.startswith("5")
        and transaction.now - mail.refused_at < _PATIENCE_WITH_DELAYS
    ):
        return False
    others = exists().where(
        OutgoingMail.sent_at > mail.refused_at, OutgoingMail.recipient != mail.recipient
    )
    return bool(transaction.session.scalar(select(others)))


def _next_try(mail: OutgoingMail, now: datetime) -> datetime:
    return now + _BACKOFF.after_attempts(mail.attempts)


def _storable(error: Exception) -> str:
    return scrub(str(error))[:_MAX_ERROR_LENGTH]
