"""When threads are read. A turn does not close before they have been read past its end."""

from datetime import datetime, timedelta

from pbem.db.forum_tables import Thread
from pbem.db.tables import Phase
from pbem.services.channels.forums.places import FOLLOWED, threads_of
from pbem.services.core.game import Game
from pbem.services.core.site import Job

_WHILE_OPEN = timedelta(minutes=2)
_OTHERWISE = timedelta(minutes=15)


def next_reading(game: Game) -> datetime | None:
    """Returns when to read a thread again, or None once the campaign can no longer change."""
    if game.campaign.phase == Phase.ENDED and not game.may_correct:
        return None
    is_open = game.campaign.phase in (Phase.LOBBY, Phase.ORDERS) or game.awaited
    return game.now + (_WHILE_OPEN if is_open else _OTHERWISE)


def quicken_reading(game: Game) -> None:
    """Has the threads read at the pace of open orders, now that someone is to act."""
    for thread in threads_of(game):
        if thread.kind in FOLLOWED:
            request_reading(game, thread, game.now + _WHILE_OPEN)


def threads_behind(game: Game, instant: datetime) -> list[Thread]:
    """Returns the threads that may hold unread posts from before `instant`, and has them read."""
    behind = [
        thread
        for thread in threads_of(game)
        if thread.kind in FOLLOWED and (thread.read_until is None or thread.read_until < instant)
    ]
    for thread in behind:
        request_reading(game, thread, instant)
    return behind


def request_reading(game: Game, thread: Thread, at: datetime) -> None:
    """Brings a thread's next reading forward to `at`.

    Neither a reading that is under way nor a failing forum's rest is cut short.
    """
    if not thread.reading_since and not thread.failing_since:
        thread.read_at = min(thread.read_at or at, at)
        if thread.read_at <= game.now:
            game.transaction.jobs.add(Job("read_threads", game.campaign.id))
