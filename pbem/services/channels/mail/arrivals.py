"""Putting a mail into its lane of the inbox, by whichever way it came."""

import logging
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, insert

from pbem.db.mail_tables import LARGE_MAIL_BYTES, IncomingMail, OutgoingMail
from pbem.mail.addresses import reply_tokens
from pbem.mail.envelope import read_envelope
from pbem.services.channels.mail.lanes import LANE_OF_ANSWERS
from pbem.services.core.site import Job, Transaction

log = logging.getLogger(__name__)

_GIVEN = ("received_at", "envelope_sender", "envelope_recipients", "raw")
_STORE = insert(IncomingMail)
_STORE_ANSWER = _STORE.from_select(
    [*LANE_OF_ANSWERS.selected_columns.keys(), *_GIVEN],
    LANE_OF_ANSWERS.add_columns(
        *(bindparam(name, type_=IncomingMail.__table__.c[name].type) for name in _GIVEN)
    ).where(OutgoingMail.token == bindparam("token")),
).returning(IncomingMail.id)
_LANES = LANE_OF_ANSWERS.add_columns(OutgoingMail.token).where(
    OutgoingMail.token.in_(bindparam("tokens"))
)


class Arriving:
    """Holds a mail that is about to be stored.

    `received_at` is for mail that waited in a mailbox, whose clock may run ahead of ours.
    """

    def __init__(
        self,
        sender: str | None,
        recipients: Sequence[str],
        raw: bytes,
        received_at: datetime | None = None,
    ) -> None:
        self._sender, self._recipients, self._raw = sender, list(recipients), raw
        self._received_at = received_at
        # Most replies have their token in the envelope, and their headers can wait for a reader.
        self._tokens = reply_tokens(recipients, (), "") or self._all_tokens()

    def store(self, connection: Connection, now: datetime, only_an_answer: bool = False) -> bool:
        """Adds the mail to the inbox, in the lane of its most telling token that is ours.

        With `only_an_answer`, it leaves out a mail that has no such token, and returns False.
        """
        row: dict[str, Any] = {
            "received_at": min(self._received_at or now, now),
            "envelope_sender": self._sender,
            "envelope_recipients": self._recipients,
            "raw": self._raw,
        }
        if self._tokens:
            is_small = len(self._raw) < LARGE_MAIL_BYTES
            if is_small and connection.scalar(_STORE_ANSWER, row | {"token": self._tokens[0]}):
                return True
            tokens = self._all_tokens()
            if known := connection.execute(_LANES, {"tokens": tokens}).all():
                sent = min(known, key=lambda sent: tokens.index(sent.token))
                row |= {"lane": sent.lane, "addressee_id": sent.addressee_id}
        if only_an_answer and "lane" not in row:
            return False
        connection.execute(_STORE, row)
        return True

    def _all_tokens(self) -> list[str]:
        try:
            envelope = read_envelope(self._raw, self._sender)
        except Exception:
            # It is stored all the same, and its reader will set it aside.
            log.exception("the headers of an arriving mail could not be read")
            return []
        recipients = [*self._recipients, *envelope.recipients]
        return reply_tokens(recipients, envelope.references, envelope.subject)


def add_mail(
    transaction: Transaction,
    sender: str | None,
    recipients: Sequence[str],
    raw: bytes,
    received_at: datetime | None = None,
) -> None:
    """Adds a mail to the inbox within a transaction, and has it read after the commit."""
    Arriving(sender, recipients, raw, received_at).store(transaction.connection, transaction.now)
    transaction.jobs.add(Job("read_mail"))
