"""Telling the arbiters that a thread needs them."""

from collections.abc import Callable

from pbem.services.channels.mail.outbox import announce, sent_this_hour
from pbem.services.core.game import Game

# Anyone can post in a thread, and must not be able to fill the arbiter's mailbox that way.
_ALERTS_PER_HOUR = 10


def alert(game: Game, news: Callable[[], str]) -> None:
    for arbiter in game.arbiters:
        if (
            sent_this_hour(game.transaction, arbiter.person, "announcement", arbiter)
            < _ALERTS_PER_HOUR
        ):
            announce(game, [arbiter], news, path="/threads")
