"""Counting a secret ballot. The rules get only the totals."""

from collections import Counter, defaultdict

from sqlalchemy import delete, select

from pbem.db.order_tables import Ballot
from pbem.db.tables import Phase
from pbem.engine.protocol import Count
from pbem.services.core.game import Game
from pbem.services.core.links import is_mail_only


def cannot_be_held(game: Game) -> bool:
    """Says whether the open turn is only a secret ballot, which its voters cannot reach."""
    status = game.status
    is_ballot = bool(status.ballot) and all(seat in status.ballot for seat in status.acting)
    return is_ballot and game.campaign.phase == Phase.ORDERS and is_mail_only(game.site)


def count_ballots(game: Game) -> None:
    """Gives the rules the totals of a secret ballot, if there is one, and erases the votes."""
    if not game.status.ballot:
        return
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    cast = select(Ballot.choices).filter_by(campaign_id=game.campaign.id)
    for choices in game.session.scalars(cast):
        for question, choice in choices.items():
            votes[question][choice] += 1
    game.carry_out(Count(votes))
    erase_ballots(game)


def erase_ballots(game: Game) -> None:
    """Deletes the campaign's secret votes."""
    game.session.execute(delete(Ballot).filter_by(campaign_id=game.campaign.id))
