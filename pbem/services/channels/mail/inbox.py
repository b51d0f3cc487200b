"""Incoming mail is stored first, whole, and read afterwards, one at a time and oldest first."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import undefer

from pbem.db.database import Lock
from pbem.db.mail_tables import AWAITS_ITS_RULESET, IncomingMail
from pbem.i18n import _, speaking
from pbem.services.channels.mail.arrivals import incoming_row
from pbem.services.channels.mail.screening import Screened, route, screen
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.channels.mail.sorting import act_on
from pbem.services.core.errors import CampaignStoppedError
from pbem.services.core.site import Job, Site, Transaction

log = logging.getLogger(__name__)

# A mail that has seen this many readers die is taken to be what killed them.
MAX_ATTEMPTS = 5
# A sender waits on the line for a store, and not for a reading, so in a burst storing goes first.
_LULL_SECONDS = 0.004
_LONGEST_DEFERRAL_SECONDS = 0.2

_STORE = insert(IncomingMail)
_OLDEST = (
    select(IncomingMail.id)
    .filter_by(status="new")
    .order_by(IncomingMail.received_at, IncomingMail.id)
)
_ATTEMPT = (
    update(IncomingMail)
    .where(IncomingMail.id == _OLDEST.limit(1).scalar_subquery())
    .values(attempts=IncomingMail.attempts + 1)
    .returning(IncomingMail.id, IncomingMail.attempts)
)
_WHOLE = select(IncomingMail).filter_by(id=bindparam("id")).options(undefer(IncomingMail.raw))
_LOCKED = select(IncomingMail).filter_by(id=bindparam("id")).with_for_update()
_SEEN = select(IncomingMail.id).filter_by(fingerprint=bindparam("fingerprint"))


def store_mail(
    site: Site,
    sender: str | None,
    recipients: Sequence[str],
    raw: bytes,
    received_at: datetime | None = None,
) -> None:
    """Commits a mail to the inbox as it came, and wakes a worker to read it."""
    mail_setup(site).last_arrival = time.monotonic()
    with site.database.writing_rows() as connection:
        # Stamped under the lock that closing waits for, so no turn closes between stamp and commit.
        site.database.lock(connection, Lock.ARRIVAL, shared=True)
        connection.execute(
            _STORE, incoming_row(datetime.now(UTC), sender, recipients, raw, received_at)
        )
    mail_setup(site).last_arrival = time.monotonic()
    site.start(Job("read_mail"))


def read_new_mail(site: Site) -> None:
    """Reads the unread mail, oldest first, unless another process is doing so.

    A mail that breaks the reader is quarantined.
    """
    with site.database.try_lock(Lock.READING_MAIL) as alone:
        attempt = _first_attempt(site) if alone else None
        while attempt:
            mail_id, attempts = attempt
            _let_arrivals_pass(site)
            try:
                if attempts > MAX_ATTEMPTS:
                    raise RuntimeError("its readers keep dying")
                with site.reading() as transaction:
                    screened = screen(
                        transaction, transaction.session.scalars(_WHOLE, {"id": mail_id}).one()
                    )
                with site.writing() as transaction:
                    _settle(transaction, mail_id, screened)
                    attempt = _next_attempt(transaction)
            except OperationalError:
                # The database's fault, not the mail's: the sweep will bring us back.
                with site.database.writing_rows() as connection:
                    connection.execute(
                        update(IncomingMail).filter_by(id=mail_id).values(attempts=0)
                    )
                raise
            except CampaignStoppedError:
                _set_status(site, mail_id, AWAITS_ITS_RULESET)
                attempt = _first_attempt(site)
            except Exception:
                log.exception("mail %s could not be read and is set aside", mail_id)
                _quarantine(site, mail_id, tell=attempts <= MAX_ATTEMPTS + 1)
                attempt = _first_attempt(site)


def _first_attempt(site: Site) -> tuple[int, int] | None:
    with site.writing() as transaction:
        return _next_attempt(transaction)


def _next_attempt(transaction: Transaction) -> tuple[int, int] | None:
    """Counts an attempt at the oldest unread mail, and returns its id and its attempts.

    The count comes before the reading, which may be the last thing that this process does.
    """
    transaction.session.flush()
    row = transaction.connection.execute(_ATTEMPT).first()
    return (row.id, row.attempts) if row else None


def _let_arrivals_pass(site: Site) -> None:
    give_up = time.monotonic() + _LONGEST_DEFERRAL_SECONDS
    while (now := time.monotonic()) < give_up and now - mail_setup(
        site
    ).last_arrival < _LULL_SECONDS:
        time.sleep(_LULL_SECONDS)


def _settle(transaction: Transaction, mail_id: int, screened: Screened) -> None:
    mail = transaction.session.scalar(_LOCKED, {"id": mail_id})
    if mail is None or mail.status != "new":
        return
    fingerprint = screened.fingerprint
    if fingerprint and transaction.connection.scalar(_SEEN, {"fingerprint": fingerprint}):
        mail.status, mail.person_id = "copy", screened.person_id
        return
    with speaking(screened.language):
        status = act_on(transaction, mail, screened)
    mail.status, mail.fingerprint, mail.person_id = status, fingerprint, screened.person_id


def _quarantine(site: Site, mail_id: int, tell: bool) -> None:
    """Sets a mail aside, and with `tell` tries to tell its sender.

    One mail that breaks the reader must not hold up the rest, nor go unanswered.
    """
    try:
        if tell:
            with site.reading() as transaction:
                routed = route(transaction, transaction.session.get_one(IncomingMail, mail_id))
            with speaking(routed.language):
                reason = _("The server failed while reading it. The host has a copy.")
            with site.writing() as transaction:
                _settle(transaction, mail_id, replace(routed, unreadable=reason))
    except OperationalError:
        raise
    except Exception:
        log.exception("the sender of mail %s could not be told", mail_id)
    _set_status(site, mail_id, "quarantined")


def _set_status(site: Site, mail_id: int, status: str) -> None:
    with site.database.writing_rows() as connection:
        connection.execute(update(IncomingMail).filter_by(id=mail_id).values(status=status))
