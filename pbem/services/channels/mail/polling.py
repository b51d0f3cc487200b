"""Mailboxes that we must ask for their mail."""

import logging
import secrets
import time
from datetime import datetime, timedelta

from pydantic import BaseModel
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from pbem.db.mail_tables import IncomingMail, MailSource, OutgoingMail
from pbem.mail.imap import ANSWER_SECONDS, Arrival, Bookmark, ImapReader, MailboxError, open_mailbox
from pbem.mail.servers import MailServer
from pbem.services.channels.mail.admission import LARGE_ANSWERS, share_of
from pbem.services.channels.mail.arrivals import add_mail
from pbem.services.channels.mail.relevance import is_for_the_game, worth_fetching
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.backoff import Backoff
from pbem.services.core.channel import Backlog
from pbem.services.core.site import Job, Site, Transaction

log = logging.getLogger(__name__)

# Renewed whenever the poll notes how far it has come.
_LEASE = timedelta(seconds=5 * ANSWER_SECONDS)
_NOTE_EVERY_SECONDS = 5
_BACKOFF = Backoff(first=timedelta(seconds=5), longest=timedelta(minutes=5))


class _Cursor(BaseModel):
    # Of the mail from before this, only answers to our own are taken.
    first_contact: datetime
    bookmarks: dict[str, Bookmark] = {}
    # Set while a poll is under way.
    lease: str | None = None
    poll_again: bool = False


class _LeaseLostError(Exception):
    """Says that another worker has taken over."""


def mailbox_backlog(transaction: Transaction, instant: datetime) -> Backlog:
    """Says whether the mailbox may still hold mail from before `instant`, and has it read.

    Ask again with the same instant: no mailbox is ever read up to a `now` that keeps moving.
    """
    source = _our_source(transaction)
    if source is None or (source.read_until and source.read_until >= instant):
        return "none"
    if source.failing_since:
        return "failing"
    if _cursor(source).lease:
        _note(source, poll_again=True)
    else:
        source.due_at = min(source.due_at, transaction.now)
        transaction.jobs.add(Job("poll_mail"))
    return "unasked"


def poll_is_due(transaction: Transaction) -> bool:
    """Says whether it is time to ask the mailbox again."""
    source = _our_source(transaction)
    return source is not None and source.due_at <= transaction.now


def polled_mailbox(transaction: Transaction) -> MailSource | None:
    """Returns how the reading of the game's mailbox stands, or None if none is polled."""
    return _our_source(transaction)


def resume_polling(site: Site) -> None:
    """Has a starting server poll at once, whatever lease or back-off an earlier one left."""
    with site.writing() as transaction:
        if source := _our_source(transaction):
            source.due_at = transaction.now


def poll_mail(site: Site) -> None:
    """Copies the game's new mail from the mailbox into the inbox."""
    if (server := mail_setup(site).imap) is None:
        return
    with site.writing() as transaction:
        source = _source(transaction, server)
        if source.due_at > transaction.now:
            return
        source.due_at = transaction.now + _LEASE
        _note(source, lease=secrets.token_hex(8), poll_again=False)
        poll = _Poll(transaction, source)
    try:
        try:
            with open_mailbox(server) as mailbox:
                poll.read(mailbox)
        except MailboxError as error:
            poll.fail(str(error))
        except (_LeaseLostError, OperationalError):
            raise
        except Exception as error:
            # Its own message could quote somebody's mail.
            poll.fail(f"the mailbox gave an answer that we cannot use ({type(error).__name__})")
    except _LeaseLostError:
        log.warning("%s was so slow that another poll has taken over", source.name)


class _Poll:
    def __init__(self, transaction: Transaction, source: MailSource) -> None:
        self._site = transaction.site
        self._name = source.name
        self._started = transaction.now
        self._cursor = _cursor(source)
        self._passed: dict[str, Bookmark] = {}
        self._noted_at = time.monotonic()
        # Where to start in a folder that is new to us, or was renumbered.
        self._since = (
            source.read_until
            or transaction.session.scalar(select(func.min(OutgoingMail.written_at)))
            or self._cursor.first_contact
        )

    def read(self, mailbox: ImapReader) -> None:
        arrivals, ends = mailbox.new_arrivals(self._cursor.bookmarks, self._since)
        for arrival in arrivals:
            raw = self._wanted(mailbox, arrival)
            # Thousands of mails that are not the game's must not each take the lock.
            if raw or time.monotonic() - self._noted_at > _NOTE_EVERY_SECONDS:
                self._take(arrival, raw)
            self._passed[arrival.folder] = arrival.bookmark
        with self._site.writing() as transaction:
            source = self._leased(transaction)
            pause = (
                timedelta() if _cursor(source).poll_again else mail_setup(self._site).imap_interval
            )
            source.due_at = transaction.now + pause
            source.read_until = self._started
            source.failing_since = source.error = None
            _note(source, bookmarks=ends, lease=None)

    def fail(self, reason: str) -> None:
        log.warning("%s could not be read: %s", self._name, reason)
        with self._site.writing() as transaction:
            source = self._leased(transaction)
            source.failing_since = source.failing_since or transaction.now
            source.error = reason
            failing_for = transaction.now - source.failing_since
            source.due_at = transaction.now + _BACKOFF.after_failing_for(failing_for)
            _note(source, bookmarks=_cursor(source).bookmarks | self._passed, lease=None)

    def _wanted(self, mailbox: ImapReader, arrival: Arrival) -> bytes | None:
        history = arrival.arrived_at < self._cursor.first_contact
        with self._site.reading() as transaction:
            if not worth_fetching(transaction, arrival.headers, answers_only=history):
                return None
        raw = mailbox.message(arrival)
        try:
            with self._site.reading() as transaction:
                return raw if raw and is_for_the_game(transaction, raw) else None
        except OperationalError:
            raise
        except Exception as error:
            # Only a mail with no token has its text read here, and it could not have counted.
            log.error("a mail in %s is passed over: %s", self._name, type(error).__name__)
            return None

    def _take(self, arrival: Arrival, raw: bytes | None) -> None:
        with self._site.writing() as transaction:
            source = self._leased(transaction)
            if raw:
                self._store(transaction, arrival, raw)
            source.due_at = transaction.now + _LEASE
            passed = self._passed | {arrival.folder: arrival.bookmark}
            _note(source, bookmarks=_cursor(source).bookmarks | passed)
        self._noted_at = time.monotonic()

    def _store(self, transaction: Transaction, arrival: Arrival, raw: bytes) -> None:
        raw, limit, whose, amount = share_of(transaction, None, [], raw)
        if _already_stored(transaction, arrival, raw):
            return
        # A mailbox cannot be told to try again, so an answer to our mail is always taken.
        if limit is LARGE_ANSWERS or limit.take(transaction, whose, amount=amount):
            add_mail(transaction, None, [], raw, arrival.arrived_at)
        else:
            log.warning("a mail stays unread in %s: too much like it came today", self._name)

    def _leased(self, transaction: Transaction) -> MailSource:
        source = transaction.session.get_one(MailSource, self._name, with_for_update=True)
        if _cursor(source).lease != self._cursor.lease:
            raise _LeaseLostError
        return source


def _our_source(transaction: Transaction) -> MailSource | None:
    server = mail_setup(transaction.site).imap
    return _source(transaction, server) if server else None


def _source(transaction: Transaction, server: MailServer) -> MailSource:
    name = f"{server.user} at {server.host}/{server.folder or 'INBOX'}"
    source = transaction.session.get(MailSource, name, with_for_update=transaction.writes or None)
    if source is None:
        # A mailbox tells the time in whole seconds.
        cursor = _Cursor(first_contact=transaction.now.replace(microsecond=0))
        source = MailSource(
            name=name, cursor=cursor.model_dump(mode="json"), due_at=transaction.now
        )
        if transaction.writes:
            transaction.session.add(source)
    return source


def _cursor(source: MailSource) -> _Cursor:
    return _Cursor.model_validate(source.cursor)


def _note(source: MailSource, **changes: object) -> None:
    source.cursor = _cursor(source).model_copy(update=changes).model_dump(mode="json")


def _already_stored(transaction: Transaction, arrival: Arrival, raw: bytes) -> bool:
    """Says whether the inbox already has this mail with this date.

    A mail that is moved or renumbered comes again, with a new UID and its old date.
    """
    # Compared here, since the stored one may be packed.
    same_date = select(IncomingMail.raw).filter_by(received_at=arrival.arrived_at)
    return raw in transaction.session.scalars(same_date).all()
