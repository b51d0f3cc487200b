"""The running site, and a transaction on its database."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar, cast

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from pbem.db.database import Database

log = logging.getLogger(__name__)

_Part = TypeVar("_Part")


class Job(NamedTuple):
    """Asks a worker to run the task of that name, for one campaign or for the whole site."""

    task: str
    campaign_id: int | None = None


@dataclass
class Site:
    """Holds what one installation's services share."""

    database: Database
    base_url: str
    # The site's name in identifiers that must be unique in the world.
    domain: str
    secret_key: str = field(repr=False)
    open_creation: bool
    # The channels and their settings, which are known here only by their types.
    parts: Sequence[object] = field(repr=False)
    # Whether the host has said where other people reach the pages.
    has_public_address: bool = False
    # Only a shortcut: the sweep finds every job in the database anyway.
    wake: Callable[[Job], None] | None = None

    def parts_of(self, kind: type[_Part]) -> list[_Part]:
        """Returns the parts of that type, in the order in which they were wired."""
        return [part for part in self.parts if isinstance(part, kind)]

    @contextmanager
    def reading(self) -> Iterator["Transaction"]:
        """Opens a transaction that sees one moment and changes nothing."""
        with self.database.reading() as session:
            yield Transaction(self, session, datetime.now(UTC), writes=False)

    @contextmanager
    def writing(self, lightly: bool = False) -> Iterator["Transaction"]:
        """Opens a transaction that commits unless it raises, and then starts its jobs."""
        with self.database.writing(lightly) as session:
            # The lock is taken by now, so instants are in the order of their commits.
            transaction = Transaction(self, session, datetime.now(UTC), writes=True)
            yield transaction
        for job in transaction.jobs:
            self.start(job)

    def start(self, job: Job) -> None:
        """Wakes a worker for the job, if one can be reached."""
        try:
            if self.wake:
                self.wake(job)
        except Exception as error:
            log.warning("could not wake a worker (%s); the sweep will", type(error).__name__)


@dataclass
class Transaction:
    """Holds one database session, its instant, and the jobs to start once it commits."""

    site: Site
    session: Session
    now: datetime
    writes: bool
    jobs: set[Job] = field(default_factory=set)

    @property
    def connection(self) -> Connection:
        """Returns the bare connection, which is quicker but blind to what is not yet flushed."""
        return cast(Connection, self.session.bind)
