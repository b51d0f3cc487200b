"""Putting a mail into its lane of the inbox, by whichever way it came."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select

from pbem.db.mail_tables import LARGE_MAIL_BYTES, IncomingMail, OutgoingMail
from pbem.mail.addresses import reply_tokens
from pbem.mail.conversation import TooMuchMailError
from pbem.mail.envelope import read_envelope
from pbem.services.channels.mail.lanes import LANE_OF_ANSWERS
from pbem.services.core.rate_limits import RateLimit, is_used_up
from pbem.services.core.site import Job, Transaction

log = logging.getLogger(__name__)

SMALL_ANSWERS = RateLimit("megabytes of small mail", 200, timedelta(days=1))
# However small, a mail is read and answered, and that is stored too.
LEAST_WEIGHT = 50 * 1024
# Its multiples fall evenly between whole numbers, whichever regular few of them are taken.
_GOLDEN_RATIO = (5**0.5 - 1) / 2

_HAS_SENT_TOO_MUCH = is_used_up(OutgoingMail.person_id)
_ADDRESSEE = select(OutgoingMail.person_id).where(OutgoingMail.token == bindparam("token"))
_GIVEN = ("received_at", "envelope_sender", "envelope_recipients", "raw")
_STORE = insert(IncomingMail)
_STORE_ANSWER = _STORE.from_select(
    [*LANE_OF_ANSWERS.selected_columns.keys(), *_GIVEN],
    LANE_OF_ANSWERS.add_columns(
        *(bindparam(name, type_=IncomingMail.__table__.c[name].type) for name in _GIVEN)
    ).where(OutgoingMail.token == bindparam("token"), ~_HAS_SENT_TOO_MUCH),
).returning(IncomingMail.id)
_LANES = LANE_OF_ANSWERS.add_columns(
    OutgoingMail.token, _HAS_SENT_TOO_MUCH.label("is_too_much")
).where(OutgoingMail.token.in_(bindparam("tokens")))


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

        With `only_an_answer`, it leaves out a mail that has no such token, and returns False. It
        then raises TooMuchMailError if the token's owner has used up `SMALL_ANSWERS`.
        """
        row: dict[str, Any] = {
            "received_at": min(self._received_at or now, now),
            "envelope_sender": self._sender,
            "envelope_recipients": self._recipients,
            "raw": self._raw,
        }
        sent = None
        if self._tokens:
            allowance = SMALL_ANSWERS.as_parameters(now)
            if len(self._raw) < LARGE_MAIL_BYTES:
                asked = row | allowance | {"token": self._tokens[0]}
                if mail_id := connection.scalar(_STORE_ANSWER, asked):
                    self._weigh(connection, now, mail_id, self._tokens[0])
                    return True
            tokens = self._all_tokens()
            if known := connection.execute(_LANES, allowance | {"tokens": tokens}).all():
                sent = min(known, key=lambda sent: tokens.index(sent.token))
                row |= {"lane": sent.lane, "addressee_id": sent.addressee_id}
        if not only_an_answer:
            connection.execute(_STORE, row)
            return True
        if sent is None:
            return False
        if sent.is_too_much:
            raise TooMuchMailError
        mail_id = connection.execute(_STORE.returning(IncomingMail.id), row).scalar_one()
        self._weigh(connection, now, mail_id, sent.token)
        return True

    def _weigh(self, connection: Connection, now: datetime, mail_id: int, token: str) -> None:
        """Counts a whole megabyte for one mail in so many, so that the others need no write."""
        if mail_id * _GOLDEN_RATIO % 1 < max(len(self._raw), LEAST_WEIGHT) / 1024**2:
            SMALL_ANSWERS.count_on(connection, now, connection.scalar(_ADDRESSEE, {"token": token}))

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
