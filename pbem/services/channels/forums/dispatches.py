"""Writing posts and webhook events into the outbox, in the transaction of what they tell of."""

import json
import logging
import uuid
from collections.abc import Callable, Iterable
from typing import Literal, cast

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from pbem.db.forum_tables import Dispatch, Thread
from pbem.forums import connectors
from pbem.i18n import speaking
from pbem.record.entries import Entry
from pbem.reports.forum_markup import Flavour
from pbem.services.channels.forums import bulletins
from pbem.services.channels.forums.announcements import PostNotDrawn
from pbem.services.channels.forums.places import can_post_to, thread_of, threads_of
from pbem.services.core.channel import notify
from pbem.services.core.game import Game
from pbem.services.core.moments import game_at, present_moment
from pbem.services.core.site import Job, Site, Transaction

log = logging.getLogger(__name__)

Event = Literal["call", "deadline", "closed", "report", "rewound", "redrawn", "ended"]

_BULLETINS: dict[Event, Callable[[Game, Flavour], list[str]]] = {
    "call": bulletins.call_posts,
    "report": bulletins.report_posts,
    "ended": bulletins.ending_posts,
}


def broadcast(game: Game, event: Event, news: Callable[[], str] | None = None) -> None:
    """Queues word of an event for each of the campaign's threads and webhooks.

    Forums get the event's bulletin, or else `news` in the campaign's language.
    """
    for thread in threads_of(game):
        if thread.kind == "webhook":
            _queue(game, thread, [_as_json(game, event)])
        elif event in _BULLETINS:
            post_bulletin(game, thread, event)
        elif news:
            post_notice(game, thread, news)


def post_everywhere(game: Game, news: Callable[[], str] | Entry) -> None:
    """Queues news, or an entry of the record, for the forums alone: webhooks have no such event."""
    for thread in filter(can_post_to, threads_of(game)):
        if callable(news):
            post_notice(game, thread, news)
        else:
            _queue(game, thread, bulletins.entry_posts(game, _flavour(thread), news))


def post_bulletin(game: Game, thread: Thread, event: Event) -> None:
    """Owes the thread the posts that tell of an event, if we can post to it."""
    if can_post_to(thread):
        moment = present_moment(game).as_json()
        owed = Dispatch(campaign_id=game.campaign.id, thread_id=thread.id, moment=moment)
        owed.text = event
        game.session.add(owed)
        _wake(game, thread)


def draw_bulletins(site: Site, campaign_id: int) -> None:
    """Draws the bulletins that a campaign owes, outside the write lock and as things stood then."""
    owed = select(Dispatch).filter_by(campaign_id=campaign_id).where(Dispatch.moment.is_not(None))
    with site.reading() as transaction:
        ids = transaction.session.scalars(owed.with_only_columns(Dispatch.id)).all()
    # From the last, since putting one in its place gives those behind it new ids.
    for dispatch_id in sorted(ids, reverse=True):
        same = owed.where(Dispatch.id == dispatch_id)
        with site.reading() as transaction:
            if (read := transaction.session.scalar(same)) is None:
                continue
            record_length = Game.load(transaction, campaign_id).campaign.record_length
            posts = _drawn(transaction, read)
        with site.writing() as transaction:
            game, still = Game.load(transaction, campaign_id), transaction.session.scalar(same)
            # If the record has grown, something in the posts may have been erased or blanked.
            if (
                still
                and (still.thread_id, still.text, still.moment)
                == (read.thread_id, read.text, read.moment)
                and game.campaign.record_length == record_length
            ):
                _put_in_place(game, still, posts)


def _drawn(reading: Transaction, owed: Dispatch) -> list[str] | None:
    try:
        game = game_at(reading, owed.campaign_id, owed.moment or {})
        flavour = _flavour(thread_of(game, owed.thread_id))
        return _BULLETINS[cast(Event, owed.text)](game, flavour)
    except OperationalError:
        # The database's fault, not the bulletin's: the sweep will bring us back.
        raise
    except Exception:
        log.exception("a bulletin for thread %s could not be drawn", owed.thread_id)
        return None


def _put_in_place(game: Game, owed: Dispatch, posts: list[str] | None) -> None:
    """Swaps an owed bulletin for its posts. If it has none, the arbiters are told."""
    thread = thread_of(game, owed.thread_id)
    query = select(Dispatch).filter_by(thread_id=thread.id).where(Dispatch.id > owed.id)
    behind = game.session.scalars(query.order_by(Dispatch.id)).all()
    for row in (owed, *behind):
        game.session.delete(row)
    game.session.flush()
    _queue(game, thread, posts or ())
    for row in behind:
        place = {"campaign_id": row.campaign_id, "thread_id": row.thread_id}
        game.session.add(Dispatch(**place, text=row.text, moment=row.moment))
    if posts is None:
        notify(PostNotDrawn(game, thread))


def post_notice(
    game: Game,
    thread: Thread,
    news: Callable[[], str],
    lines: Callable[[], list[str]] = list,
) -> None:
    """Queues an announcement in the campaign's language, if we can post to the thread."""
    if can_post_to(thread):
        with speaking(game.campaign.language):
            _queue(game, thread, bulletins.notice_posts(game, _flavour(thread), news(), lines()))


def _flavour(thread: Thread) -> Flavour:
    return "markdown" if thread.kind == "discourse" else cast(Flavour, thread.kind)


def _as_json(game: Game, event: Event) -> str:
    """Returns a webhook's body, which says no more than that something happened.

    A bot reads the rest with its own token.
    """
    campaign = game.campaign
    turn = campaign.turns_published if event == "report" else game.status.turn
    facts = {"event": event, "campaign": campaign.slug, "turn": turn, "phase": campaign.phase}
    return json.dumps({"id": str(uuid.uuid4()), **facts, "at": game.now.isoformat()})


def _queue(game: Game, thread: Thread, texts: Iterable[str]) -> None:
    for text in texts:
        post = connectors.stamped(text) if thread.login else text
        game.session.add(Dispatch(campaign_id=game.campaign.id, thread_id=thread.id, text=post))
    _wake(game, thread)


def _wake(game: Game, thread: Thread) -> None:
    if thread.send_at is None and thread.send_error is None:
        thread.send_at = game.now
        game.transaction.jobs.add(Job("send_dispatches", game.campaign.id))
