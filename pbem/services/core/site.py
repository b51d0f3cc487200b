"""What every service works with."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from pbem.db.database import Database
from pbem.forums.http import Web
from pbem.mail.addresses import GameAddress
from pbem.mail.mailbox import Mailbox
from pbem.mail.rates import Rate
from pbem.mail.servers import MailServer
from pbem.mail.signing import DkimSigner
from pbem.mail.transport import Transport

log = logging.getLogger(__name__)


class NotFoundError(Exception):
    """It does not exist, or is not this person's to know of."""


class RefusedError(Exception):
    """Nothing was changed. The arguments are sentences for the person who asked."""


class Job(NamedTuple):
    task: Literal[
        "read_mail",
        "close_orders",
        "roll",
        "remind",
        "send_digests",
        "send_mail",
        "poll_mail",
        "read_threads",
        "send_dispatches",
    ]
    campaign_id: int | None = None


@dataclass
class Site:
    database: Database
    base_url: str
    secret_key: str = field(repr=False)
    address: GameAddress
    transport: Callable[[], Transport]
    # Set while outgoing mail is captured instead of sent.
    mailbox: Mailbox | None
    send_rates: tuple[Rate, ...]
    dkim: DkimSigner | None
    imap: MailServer | None
    imap_interval: timedelta
    open_creation: bool
    web: Web
    # Only a shortcut: the sweep finds every job in the database anyway.
    wake: Callable[[Job], None] | None = None
    # When this process last stored a mail, by its monotonic clock.
    last_arrival: float = 0

    @contextmanager
    def reading(self) -> Iterator["Transaction"]:
        with self.database.reading() as session:
            yield Transaction(self, session, datetime.now(UTC), writes=False)

    @contextmanager
    def writing(self) -> Iterator["Transaction"]:
        with self.database.writing() as session:
            # Take the lock first, so that instants are in the order of their commits.
            session.connection()
            transaction = Transaction(self, session, datetime.now(UTC), writes=True)
            yield transaction
        for job in transaction.jobs:
            self.start(job)

    def start(self, job: Job) -> None:
        try:
            if self.wake:
                self.wake(job)
        except Exception as error:
            log.warning("could not wake a worker (%s); the sweep will", type(error).__name__)


@dataclass
class Transaction:
    """One transaction."""

    site: Site
    session: Session
    now: datetime
    writes: bool
    jobs: set[Job] = field(default_factory=set)

    @property
    def connection(self) -> Connection:
        """Quicker than the session for plain columns, but blind to what is not yet flushed."""
        return self.session.connection()
