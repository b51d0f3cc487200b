"""Mailboxes that we must ask for their mail."""

import logging
import secrets
from datetime import datetime, timedelta

from pydantic import BaseModel
from sqlalchemy import exists, func, select
from sqlalchemy.exc import OperationalError

from pbem.db.mail_tables import IncomingMail, MailSource, OutgoingMail
from pbem.mail.imap import ANSWER_SECONDS, Arrival, Bookmark, ImapReader, MailboxError, open_mailbox
from pbem.mail.servers import MailServer
from pbem.services.channels.mail.arrivals import add_mail
from pbem.services.channels.mail.relevance import is_for_the_game, worth_fetching
from pbem.services.core.site import Job, Site, Work

log = logging.getLogger(__name__)

# Renewed with each message.
_LEASE = timedelta(seconds=5 * ANSWER_SECONDS)
_FIRST_RETRY = timedelta(seconds=5)
_LONGEST_RETRY = timedelta(minutes=5)


class _Cursor(BaseModel):
    # Of the mail from before this, only answers to our own are taken.
    first_contact: datetime
    bookmarks: dict[str, Bookmark] = {}
    # Set while a poll is under way.
    lease: str | None = None
    poll_again: bool = False


class _LeaseLostError(Exception):
    """Another worker has taken over."""


def sources_behind(work: Work, instant: datetime) -> list[MailSource]:
    """The mailboxes that may still hold mail from before `instant`. Asks for them to be read.

    Ask again with the same instant: no mailbox is ever read up to a `now` that keeps moving.
    """
    if work.site.imap is None:
        return []
    source = _source(work, work.site.imap)
    if source.read_until and source.read_until >= instant:
        return []
    if work.writes and not source.failing_since:
        if _cursor(source).lease:
            _note(source, poll_again=True)
        else:
            source.due_at = min(source.due_at, work.now)
            work.jobs.add(Job("poll_mail"))
    return [source]


def poll_is_due(work: Work) -> bool:
    return work.site.imap is not None and _source(work, work.site.imap).due_at <= work.now


def resume_polling(site: Site) -> None:
    """A server that starts waits out neither a dead one's lease nor its old settings' back-off."""
    if site.imap:
        with site.writing() as work:
            _source(work, site.imap).due_at = work.now


def poll_mail(site: Site) -> None:
    if site.imap is None:
        return
    with site.writing() as work:
        source = _source(work, site.imap)
        if source.due_at > work.now:
            return
        source.due_at = work.now + _LEASE
        _note(source, lease=secrets.token_hex(8), poll_again=False)
        poll = _Poll(work, source)
    try:
        try:
            with open_mailbox(site.imap) as mailbox:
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
    def __init__(self, work: Work, source: MailSource) -> None:
        self._site = work.site
        self._name = source.name
        self._started = work.now
        self._cursor = _cursor(source)
        # Where to start in a folder that is new to us, or was renumbered.
        self._since = (
            source.read_until
            or work.session.scalar(select(func.min(OutgoingMail.written_at)))
            or self._cursor.first_contact
        )

    def read(self, mailbox: ImapReader) -> None:
        arrivals, ends = mailbox.news(self._cursor.bookmarks, self._since)
        for arrival in arrivals:
            self._take(arrival, self._wanted(mailbox, arrival))
        with self._site.writing() as work:
            source = self._leased(work)
            pause = timedelta() if _cursor(source).poll_again else self._site.imap_interval
            source.due_at = work.now + pause
            source.read_until = self._started
            source.failing_since = source.error = None
            _note(source, bookmarks=ends, lease=None)

    def fail(self, reason: str) -> None:
        log.warning("%s could not be read: %s", self._name, reason)
        with self._site.writing() as work:
            source = self._leased(work)
            source.failing_since = source.failing_since or work.now
            source.error = reason
            # To wait as long as it has failed doubles the wait each time.
            failing_for = work.now - source.failing_since
            source.due_at = work.now + min(max(failing_for, _FIRST_RETRY), _LONGEST_RETRY)
            _note(source, lease=None)

    def _wanted(self, mailbox: ImapReader, arrival: Arrival) -> bytes | None:
        history = arrival.arrived_at < self._cursor.first_contact
        with self._site.reading() as work:
            if not worth_fetching(work, arrival.headers, answers_only=history):
                return None
        raw = mailbox.message(arrival)
        try:
            with self._site.reading() as work:
                return raw if raw and is_for_the_game(work, raw) else None
        except OperationalError:
            raise
        except Exception as error:
            # Only a mail with no token has its text read here, and it could not have counted.
            log.error("a mail in %s is passed over: %s", self._name, type(error).__name__)
            return None

    def _take(self, arrival: Arrival, raw: bytes | None) -> None:
        with self._site.writing() as work:
            source = self._leased(work)
            if raw and not _already_stored(work, arrival, raw):
                add_mail(work, None, [], raw, arrival.arrived_at)
            source.due_at = work.now + _LEASE
            _note(source, bookmarks=_cursor(source).bookmarks | {arrival.folder: arrival.bookmark})

    def _leased(self, work: Work) -> MailSource:
        source = work.session.get_one(MailSource, self._name, with_for_update=True)
        if _cursor(source).lease != self._cursor.lease:
            raise _LeaseLostError
        return source


def _source(work: Work, server: MailServer) -> MailSource:
    name = f"{server.user} at {server.host}/{server.folder or 'INBOX'}"
    source = work.session.get(MailSource, name, with_for_update=work.writes or None)
    if source is None:
        # A mailbox tells the time in whole seconds.
        cursor = _Cursor(first_contact=work.now.replace(microsecond=0))
        source = MailSource(name=name, cursor=cursor.model_dump(mode="json"), due_at=work.now)
        if work.writes:
            work.session.add(source)
    return source


def _cursor(source: MailSource) -> _Cursor:
    return _Cursor.model_validate(source.cursor)


def _note(source: MailSource, **changes: object) -> None:
    source.cursor = _cursor(source).model_copy(update=changes).model_dump(mode="json")


def _already_stored(work: Work, arrival: Arrival, raw: bytes) -> bool:
    """A mail that is moved or renumbered comes again, with a new UID and its old date."""
    same = exists().where(IncomingMail.received_at == arrival.arrived_at, IncomingMail.raw == raw)
    return bool(work.session.scalar(select(same)))
