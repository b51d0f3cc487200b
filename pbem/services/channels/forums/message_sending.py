"""Emptying the outbox of private messages, in order, and never sending one twice.

Each has gone by mail too, so one that the forum refuses is dropped and holds up no other.
"""

import logging
from datetime import timedelta

from sqlalchemy import Select, func, select

from pbem.db.forum_login_tables import OutgoingMessage
from pbem.forums import smf_messages
from pbem.forums.posts import ForumError
from pbem.services.channels.forums.announcements import MessagesNotArriving
from pbem.services.channels.forums.logins import (
    LEASE,
    each_campaign,
    end_turn,
    locked_login,
    signed_in,
    take_turn,
)
from pbem.services.channels.forums.owed_calls import draw_call
from pbem.services.channels.forums.sending import BACKOFF, PASSING
from pbem.services.core.channel import notify
from pbem.services.core.site import Site, Transaction

log = logging.getLogger(__name__)

# After that, a receipt or a call would only confuse.
_WORTH_SENDING = timedelta(hours=12)


def due_messages(transaction: Transaction) -> Select[OutgoingMessage]:
    """Returns the query for each account's oldest unsent message, if it is due."""
    unsent = select(func.min(OutgoingMessage.id)).where(OutgoingMessage.send_at.is_not(None))
    first = OutgoingMessage.id.in_(unsent.group_by(OutgoingMessage.login_id))
    return select(OutgoingMessage).where(first, OutgoingMessage.send_at <= transaction.now)


def send_messages(site: Site) -> None:
    """Sends the next private message of each account that is free to."""
    with site.reading() as transaction:
        due = transaction.session.scalars(due_messages(transaction)).all()
    for waiting in due:
        if not waiting.text:
            draw_call(site, waiting)
        if (message := _claim(site, waiting)) is None:
            continue
        error = _send(site, message)
        if _note(site, message, error) and error:
            for game, thread in each_campaign(site, message.login_id):
                notify(MessagesNotArriving(game, thread, cause=error.cause, said=error.said))


def _claim(site: Site, waiting: OutgoingMessage) -> OutgoingMessage | None:
    with site.writing() as transaction:
        login, now = locked_login(transaction, waiting.login_id), transaction.now
        row = transaction.session.get(OutgoingMessage, waiting.id)
        if login is None or row is None or row.send_at is None or row.send_at > now or not row.text:
            return None
        if now - row.written_at > _WORTH_SENDING:
            transaction.session.delete(row)
            return None
        later = take_turn(login, now)
        row.send_at = later or now + LEASE
        row.attempts += not later
        return None if later else row


def _send(site: Site, message: OutgoingMessage) -> ForumError | None:
    try:
        with signed_in(site, message.login_id) as browser:
            # An earlier try may have arrived, even if nobody lived to note it.
            known = smf_messages.read_messages(browser, 0)[0] if message.attempts > 1 else []
            if not any(message.stamp in each.subject for each in known):
                smf_messages.send_message(browser, message.recipient, message.subject, message.text)
    except ForumError as error:
        log.warning("account %s could not send a message: %s", message.login_id, error.cause)
        return error
    return None


def _note(site: Site, message: OutgoingMessage, error: ForumError | None) -> bool:
    """Notes how a try went, and returns whether the arbiters have yet to hear of its refusal."""
    with site.writing() as transaction:
        pause = end_turn(transaction, message.login_id, error.cause if error else None)
        login = locked_login(transaction, message.login_id)
        row = transaction.session.get(OutgoingMessage, message.id)
        if login is None or row is None or row.stamp != message.stamp:
            return False
        if error is None:
            row.send_at, row.subject, row.text, login.message_error = None, "", "", None
        elif error.cause in PASSING:
            wait = pause if error.cause == "too_soon" else error.retry_after
            row.send_at = transaction.now + (wait or BACKOFF.after_attempts(row.attempts))
        else:
            transaction.session.delete(row)
            is_news = login.message_error != error.cause and not login.refusal
            login.message_error, login.message_reason = error.cause, error.said
            return is_news
        return False
