"""Putting a mail into the inbox, by whichever way it came."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pbem.db.mail_tables import IncomingMail
from pbem.services.core.site import Job, Transaction


def add_mail(
    transaction: Transaction,
    sender: str | None,
    recipients: Sequence[str],
    raw: bytes,
    received_at: datetime | None = None,
) -> None:
    """Adds a mail to the inbox within a transaction, and has it read after the commit."""
    transaction.session.add(
        IncomingMail(**incoming_row(transaction.now, sender, recipients, raw, received_at))
    )
    transaction.jobs.add(Job("read_mail"))


def incoming_row(
    now: datetime,
    sender: str | None,
    recipients: Sequence[str],
    raw: bytes,
    received_at: datetime | None,
) -> dict[str, Any]:
    """Returns the values of a new mail's row in the inbox.

    `received_at` is for mail that waited in a mailbox, whose clock may run ahead of ours.
    """
    return {
        "received_at": min(received_at or now, now),
        "envelope_sender": sender,
        "envelope_recipients": list(recipients),
        "raw": raw,
    }
