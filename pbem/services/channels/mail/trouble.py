"""Mail that will not leave or cannot be read, as the host sees it: with no player's text."""

import re
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, update

from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.orders.scrubbing import scrub
from pbem.services.channels.mail.delivery import LEASE
from pbem.services.core.site import Job, Site, Transaction
from pbem.services.operations.vitals import age_in_seconds

LISTED = 100
_LONGEST_ADDRESS = 254
_SMTP_STATUS = re.compile(r"[0-9]{3}( [245]\.[0-9]{1,3}\.[0-9]{1,3})?")

_STUCK = OutgoingMail.sent_at.is_(None) & OutgoingMail.error.is_not(None)
_QUARANTINED = IncomingMail.status == "quarantined"


@dataclass(frozen=True)
class StuckMail:
    """Describes an outgoing mail that has failed and not yet left, for the operator."""

    id: int
    kind: str
    recipient: str
    written_at: datetime
    attempts: int
    # None once it is given up.
    due_at: datetime | None
    reason: str


@dataclass(frozen=True)
class QuarantinedMail:
    """Describes an incoming mail that broke the reader, for the operator."""

    id: int
    sender: str
    received_at: datetime


def mail_vitals(transaction: Transaction) -> dict[str, float]:
    """Returns the ages of the oldest unsent and unread mail, and how many are in trouble."""
    ask = transaction.session.scalar
    unsent = select(func.min(OutgoingMail.written_at)).where(OutgoingMail.due_at.is_not(None))
    unread = select(func.min(IncomingMail.received_at)).where(IncomingMail.status == "new")
    return {
        "oldest_unsent_mail_age_seconds": age_in_seconds(transaction, ask(unsent)),
        "oldest_unread_mail_age_seconds": age_in_seconds(transaction, ask(unread)),
        "stuck_mails": ask(select(func.count()).where(_STUCK)) or 0,
        "quarantined_mails": ask(select(func.count()).where(_QUARANTINED)) or 0,
    }


def stuck_mail(site: Site) -> list[StuckMail]:
    """Returns the unsent mails that have failed.

    The newest come first, so that what was given up long ago hides nothing.
    """
    query = select(OutgoingMail).where(_STUCK).order_by(OutgoingMail.id.desc()).limit(LISTED)
    with site.reading() as transaction:
        return [
            StuckMail(m.id, m.kind, m.recipient, m.written_at, m.attempts, m.due_at, _reason(m))
            for m in transaction.session.scalars(query)
        ]


def quarantined_mail(site: Site) -> list[QuarantinedMail]:
    """Returns the incoming mails that were set aside, newest first."""
    query = select(IncomingMail).where(_QUARANTINED).order_by(IncomingMail.id.desc()).limit(LISTED)
    with site.reading() as transaction:
        return [
            QuarantinedMail(m.id, scrub(m.envelope_sender or "")[:_LONGEST_ADDRESS], m.received_at)
            for m in transaction.session.scalars(query)
        ]


def retry_sending(site: Site, mail_id: int | None) -> int:
    """Makes stuck mail due now: one, or all that are not yet given up.

    Returns how many were brought forward.
    """
    with site.writing() as transaction:
        # A mail due sooner may be in a sender's hands, and would go out twice.
        chosen: ColumnElement[bool] = OutgoingMail.due_at > transaction.now + 2 * LEASE
        if mail_id is not None:
            chosen = (OutgoingMail.id == mail_id) & (chosen | OutgoingMail.due_at.is_(None))
        transaction.jobs.add(Job("send_mail"))
        retry = (
            update(OutgoingMail)
            .where(_STUCK, chosen)
            .filter_by(digest_at=None)
            .values(due_at=transaction.now)
        )
        return transaction.session.connection().execute(retry).rowcount


def retry_reading(site: Site, mail_id: int) -> int:
    """Has a quarantined mail read again. Returns 1, or 0 if there is no such mail."""
    with site.writing() as transaction:
        transaction.jobs.add(Job("read_mail"))
        retry = update(IncomingMail).where(_QUARANTINED, IncomingMail.id == mail_id)
        # With its old fingerprint, it would be taken for a copy of itself.
        retry = retry.values(status="new", attempts=0, rests_until=None, fingerprint=None)
        return transaction.session.connection().execute(retry).rowcount


def _reason(mail: OutgoingMail) -> str:
    """Returns why a mail is stuck, and of a refusal only the codes.

    The server's words may quote the mail.
    """
    status = _SMTP_STATUS.match(mail.error or "")
    return status[0] if status else mail.error or ""
