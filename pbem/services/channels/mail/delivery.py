"""Emptying the outbox. A mail is marked as sent only after it was."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from datetime import UTC, datetime, timedelta

from sqlalchemy import bindparam, exists, select, update
from sqlalchemy.exc import OperationalError

from pbem.db.database import Lock
from pbem.db.mail_tables import OutgoingMail
from pbem.mail.compose import Letter, compose
from pbem.mail.refusals import RefusedError
from pbem.mail.transport import Transport, UnreachableError
from pbem.orders.scrubbing import scrub
from pbem.services.channels.mail.bounces import note_undeliverable
from pbem.services.core.site import Site, Transaction

log = logging.getLogger(__name__)

# Short, so that a dead sender's mail soon goes; a living one renews it.
LEASE = timedelta(seconds=30)
_NOTING_SECONDS = 25
_FIRST_RETRY = timedelta(seconds=5)
_LONGEST_RETRY = timedelta(minutes=15)
_GIVE_UP_AFTER = timedelta(days=5)
# So that a mail which waited out a long outage is not dropped at its first refusal.
_FEWEST_ATTEMPTS = 10
_MAX_ERROR_LENGTH = 500
_CAUSES = {
    "recipient": "its recipient",
    "message": "this mail",
    "host": "the provider's quota or our settings; try pbem doctor",
}

_OLDEST_DUE = (
    select(OutgoingMail.id)
    .where(OutgoingMail.due_at <= bindparam("now"))
    .order_by(OutgoingMail.due_at, OutgoingMail.id)
    .limit(1)
    .with_for_update(skip_locked=True)
)
_CLAIM = (
    update(OutgoingMail)
    .where(OutgoingMail.id == _OLDEST_DUE.scalar_subquery())
    .values(due_at=bindparam("until"), attempts=OutgoingMail.attempts + 1)
    .returning(OutgoingMail.id, *(getattr(OutgoingMail, field.name) for field in fields(Letter)))
)
# The text stays, to recognise it when it comes back quoted.
_SENT = (
    update(OutgoingMail)
    .where(OutgoingMail.id == bindparam("mail"))
    .values(due_at=None, sent_at=bindparam("now"), error=None, html="")
)


def sending_is_due(transaction: Transaction) -> bool:
    due = exists().where(OutgoingMail.due_at <= transaction.now)
    return bool(transaction.session.scalar(select(due))) and not _quota_is_spent(transaction)


def send_due_mail(site: Site, linger: float = 0) -> None:
    """`linger` is how long to wait for more before hanging up, in seconds."""
    claimed = _next_letter(site, None)
    if claimed is None:
        return
    with closing(site.transport()) as transport, _renewing(site) as in_hand:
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
            except RefusedError as error:
                in_hand.clear()
                _refused(site, mail_id, error)
                sent = None
            claimed = _next_letter(site, sent)
            if claimed is None and linger:
                time.sleep(linger)
                claimed = _next_letter(site, None)


def send_letter(site: Site, transport: Transport, letter: Letter, name: str) -> None:
    try:
        message = compose(letter, site.address)
        if site.dkim:
            message = site.dkim.signed(message)
    except Exception as error:
        # Its own message could quote the mail.
        raise RefusedError(f"could not be composed ({type(error).__name__})", "message") from error
    transport.send(site.address.address, letter.recipient, message, name)


def _quota_is_spent(transaction: Transaction) -> bool:
    """Counted from the outbox, so that a restart does not begin the count again."""
    for rate in transaction.site.send_rates:
        recent = select(OutgoingMail.id).where(
            OutgoingMail.sent_at > transaction.now - rate.period, OutgoingMail.attempts > 0
        )
        if transaction.session.scalar(recent.offset(rate.mails - 1).limit(1)):
            return True
    return False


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


def _next_letter(site: Site, sent: int | None) -> tuple[int, Letter] | None:
    """Notes that one mail has left and claims the next, in one commit."""
    give_up = time.monotonic() + _NOTING_SECONDS
    while True:
        try:
            with site.writing() as transaction:
                return _note_and_claim(transaction, sent)
        except OperationalError:
            # Giving up now would send that mail again.
            if sent is None or time.monotonic() > give_up:
                raise
            time.sleep(0.2)


def _note_and_claim(transaction: Transaction, sent: int | None) -> tuple[int, Letter] | None:
    connection = transaction.connection
    if sent:
        connection.execute(_SENT, {"mail": sent, "now": transaction.now})
    if transaction.site.send_rates:
        transaction.site.database.hold(connection, Lock.SENDING_QUOTA)
        if _quota_is_spent(transaction):
            return None
    row = connection.execute(
        _CLAIM, {"now": transaction.now, "until": transaction.now + LEASE}
    ).first()
    return (row[0], Letter(*row[1:])) if row else None


def _postpone_all(site: Site, mail_id: int, error: UnreachableError) -> None:
    """One try stands for all: a wrong password tried once for each mail gets an account locked."""
    reason = _storable(error)
    log.warning("no mail can leave: %s", reason)
    with site.writing() as transaction:
        retry = _next_try(transaction.session.get_one(OutgoingMail, mail_id), transaction.now)
        waiting = (OutgoingMail.id == mail_id) | (OutgoingMail.due_at <= transaction.now)
        transaction.session.execute(
            update(OutgoingMail).where(waiting).values(due_at=retry, error=reason)
        )


def _refused(site: Site, mail_id: int, error: RefusedError) -> None:
    log.warning("mail %s did not leave: %s, for %s", mail_id, error.status, _CAUSES[error.fault])
    with site.writing() as transaction:
        mail = transaction.session.get_one(OutgoingMail, mail_id)
        mail.error = _storable(error)
        worn_out = (
            transaction.now - mail.written_at > _GIVE_UP_AFTER and mail.attempts >= _FEWEST_ATTEMPTS
        )
        # What is the host's to mend waits for ever.
        if error.permanent or (worn_out and error.fault != "host"):
            mail.due_at = None
            if error.fault == "recipient":
                note_undeliverable(transaction, mail)
        else:
            mail.due_at = _next_try(mail, transaction.now)


def _next_try(mail: OutgoingMail, now: datetime) -> datetime:
    return now + min(_FIRST_RETRY * (1 << min(mail.attempts - 1, 10)), _LONGEST_RETRY)


def _storable(error: Exception) -> str:
    return scrub(str(error))[:_MAX_ERROR_LENGTH]
