"""Emptying the threads' outbox, in order, and never posting twice."""

import logging
from datetime import timedelta

from sqlalchemy import select

from pbem.db.forum_tables import Dispatch, Thread
from pbem.forums import connectors
from pbem.forums.posts import ForumError
from pbem.services.channels.forums.announcements import PostsNotArriving
from pbem.services.channels.forums.places import target_of, thread_of, threads_of
from pbem.services.channels.forums.setup import forum_setup
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.backoff import Backoff
from pbem.services.core.channel import notify
from pbem.services.core.game import Game
from pbem.services.core.site import Job, Site

log = logging.getLogger(__name__)

# Longer than looking for a post and sending it can take.
_LEASE = timedelta(minutes=3)
# Time for a forum that did not answer to finish saving, before we look for the post.
_BACKOFF = Backoff(first=timedelta(minutes=1), longest=timedelta(hours=1))
_PASSING = ("unreachable", "no_answer", "busy", "unreadable", "too_large")
_ATTEMPTS_BEFORE_ALERT = 5
_MAX_ATTEMPTS = 100


def send_dispatches(site: Site, campaign_id: int) -> None:
    """Sends the next dispatch of each thread that is due.

    The sweep brings us back after the forum's pause.
    """
    while claimed := _claim(site, campaign_id):
        thread, dispatch, in_doubt = claimed
        place, cause, wait = target_of(thread), None, None
        try:
            arrived = in_doubt and connectors.was_published(
                forum_setup(site).client, place, dispatch.text
            )
            if arrived is None:
                cause = "unsure"
            elif not arrived:
                in_doubt = False
                connectors.publish(forum_setup(site).client, place, dispatch.text)
        except ForumError as error:
            cause, wait = error.cause, error.retry_after
            # Discourse rejects a text that the topic has just been given, so we look for it.
            if (cause, place.kind, dispatch.attempts) == ("rejected", "discourse", 1):
                cause = "no_answer"
            in_doubt = in_doubt or cause in ("no_answer", "unreadable", "too_large")
        with site.writing() as transaction:
            game = Game.load(transaction, campaign_id)
            still = transaction.session.get(Dispatch, dispatch.id)
            if still and still.attempts == dispatch.attempts:
                still.may_have_arrived = in_doubt
                _note(game, thread_of(game, thread.id), still, cause, wait)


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
        game = Game.load(transaction, campaign_id)
        for thread in threads_of(game):
            if thread.send_at is None or thread.send_at > transaction.now:
                continue
            if (dispatch := next_dispatch(game, thread)) is None:
                thread.send_at = None
                continue
            in_doubt, dispatch.may_have_arrived = dispatch.may_have_arrived, True
            dispatch.attempts += 1
            thread.send_at = transaction.now + _LEASE
            return thread, dispatch, in_doubt
    return None


def _note(
    game: Game, thread: Thread, dispatch: Dispatch, cause: str | None, wait: timedelta | None
) -> None:
    thread.send_error = cause
    pause = connectors.PAUSE.get(target_of(thread).kind, timedelta())
    if cause is None:
        game.session.delete(dispatch)
        thread.send_at = game.now + pause
        return
    log.warning("thread %s did not take a post: %s", thread.id, cause)
    if cause in _PASSING and dispatch.attempts < _MAX_ATTEMPTS:
        backoff = _BACKOFF.after_attempts(dispatch.attempts)
        thread.send_at = game.now + max(wait or backoff, pause)
    else:
        thread.send_at = None
    if thread.send_at is None or dispatch.attempts == _ATTEMPTS_BEFORE_ALERT:
        notify(PostsNotArriving(game, thread))
