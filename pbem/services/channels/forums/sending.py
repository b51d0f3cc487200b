"""Emptying the threads' outbox, in order, and never posting twice."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select

from pbem.db.forum_tables import Dispatch, Thread
from pbem.forums import connectors
from pbem.forums.posts import ForumError
from pbem.services.channels.forums.announcements import PostHeld, PostsNotArriving
from pbem.services.channels.forums.dispatches import draw_bulletins
from pbem.services.channels.forums.logins import (
    LEASE,
    client_for,
    end_turn,
    locked_login,
    take_turn,
)
from pbem.services.channels.forums.places import target_of, thread_of, threads_of
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.backoff import Backoff
from pbem.services.core.channel import notify
from pbem.services.core.game import Game
from pbem.services.core.site import Job, Site

log = logging.getLogger(__name__)

# Time for a forum that did not answer to finish saving, before we look for the post.
BACKOFF = Backoff(first=timedelta(minutes=1), longest=timedelta(hours=1))
PASSING = ("unreachable", "no_answer", "busy", "unreadable", "too_large", "too_soon", "signed_out")
_ATTEMPTS_BEFORE_ALERT = 5
_MAX_ATTEMPTS = 100


@dataclass
class _Try:
    """Holds how one try at sending a post went."""

    in_doubt: bool
    cause: str | None = None
    said: str = ""
    wait: timedelta | None = None
    is_held: bool = False


def send_dispatches(site: Site, campaign_id: int) -> None:
    """Sends the next dispatch of each thread that is due.

    The sweep brings us back after the forum's pause.
    """
    draw_bulletins(site, campaign_id)
    while claimed := _claim(site, campaign_id):
        thread, dispatch, in_doubt = claimed
        tried = _send(site, thread, dispatch, in_doubt)
        with site.writing() as transaction:
            game = Game.load(transaction, campaign_id)
            pause = end_turn(transaction, thread.login_id, tried.cause)
            still = transaction.session.get(Dispatch, dispatch.id)
            if still and (still.text, still.attempts) == (dispatch.text, dispatch.attempts):
                still.may_have_arrived = tried.in_doubt
                pause = pause or connectors.PAUSE[target_of(thread).kind]
                _note(game, thread_of(game, thread.id), still, tried, pause)


def resume_sending(site: Site, person_id: int, slug: str, dispatch_id: int, skip: bool) -> None:
    """Retries or skips the post at which a thread has stopped, on the arbiter's word."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        for thread in threads_of(game):
            dispatch = next_dispatch(game, thread)
            if dispatch and dispatch.id == dispatch_id and thread.send_at is None:
                if skip:
                    transaction.session.delete(dispatch)
                elif thread.send_error == "unsure":
                    dispatch.may_have_arrived = False
                thread.send_at, thread.send_error = transaction.now, None
                transaction.jobs.add(Job("send_dispatches", game.campaign.id))


def next_dispatch(game: Game, thread: Thread) -> Dispatch | None:
    """Returns the oldest post that is still to be sent to the thread, if any."""
    query = select(Dispatch).filter_by(thread_id=thread.id).order_by(Dispatch.id).limit(1)
    return game.session.scalar(query)


def _claim(site: Site, campaign_id: int) -> tuple[Thread, Dispatch, bool] | None:
    with site.writing() as transaction:
        game, now = Game.load(transaction, campaign_id), transaction.now
        for thread in threads_of(game):
            if thread.send_at is None or thread.send_at > now:
                continue
            if (dispatch := next_dispatch(game, thread)) is None:
                thread.send_at = None
                continue
            if dispatch.moment:
                continue
            login = locked_login(transaction, thread.login_id)
            if login and login.refusal:
                # Any campaign's arbiter may mend the account, and all then go on.
                thread.send_at = now + LEASE
                continue
            if login and (later := take_turn(login, now)):
                thread.send_at = later
                continue
            in_doubt, dispatch.may_have_arrived = dispatch.may_have_arrived, True
            if not in_doubt:
                dispatch.first_tried_at = now
            dispatch.attempts += 1
            thread.send_at = now + LEASE
            return thread, dispatch, in_doubt
    return None


def _send(site: Site, thread: Thread, dispatch: Dispatch, in_doubt: bool) -> _Try:
    place, text, is_sent = target_of(thread), dispatch.text, False
    try:
        with client_for(site, thread) as web:
            since = dispatch.first_tried_at
            arrived = in_doubt and connectors.was_published(web, place, text, since)
            if arrived is not False:
                return _Try(True, None if arrived else "unsure")
            in_doubt, is_sent = False, True
            return _Try(True, is_held=connectors.publish(web, place, text, site.base_url) == "held")
    except ForumError as error:
        cause = error.cause
        # Discourse rejects a text that the topic has just been given, so we look for it.
        if (cause, place.kind, dispatch.attempts) == ("rejected", "discourse", 1):
            cause = "no_answer"
        in_doubt |= is_sent and cause in ("no_answer", "unreadable", "too_large")
        return _Try(in_doubt, cause, error.said, error.retry_after)


def _note(game: Game, thread: Thread, dispatch: Dispatch, tried: _Try, pause: timedelta) -> None:
    cause = thread.send_error = tried.cause
    thread.send_reason = tried.said
    if cause is None:
        game.session.delete(dispatch)
        thread.send_at = game.now + pause
        if tried.is_held and not thread.post_held:
            notify(PostHeld(game, thread, cause="held"))
        thread.post_held = tried.is_held
        return
    log.warning("thread %s did not take a post: %s", thread.id, cause)
    if thread.login and thread.login.refusal:
        # The arbiters have been told of that.
        thread.send_at, thread.send_error = game.now + LEASE, None
        return
    # phpBB's flood control cannot be told from a complaint that no waiting will mend.
    most = _ATTEMPTS_BEFORE_ALERT if cause == "too_soon" else _MAX_ATTEMPTS
    if cause in PASSING and dispatch.attempts < most:
        backoff = pause if cause == "too_soon" else BACKOFF.after_attempts(dispatch.attempts)
        thread.send_at = game.now + max(tried.wait or backoff, pause)
    else:
        thread.send_at = None
    if thread.send_at is None or dispatch.attempts == _ATTEMPTS_BEFORE_ALERT:
        notify(PostsNotArriving(game, thread, cause=cause, said=tried.said))
