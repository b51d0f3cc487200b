"""A deadline that passed while the server was down is not the players' fault."""

from datetime import timedelta

from sqlalchemy import select

from pbem.db.tables import Campaign, Heartbeat, Phase
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.turn.clock import give_back

_BEAT = timedelta(seconds=10)
# A longer silence from a running server is an outage too, such as a laptop asleep.
_OUTAGE = timedelta(minutes=2)


def note_alive(site: Site, starting: bool = False) -> None:
    """Call before closing anything."""
    with site.reading() as transaction:
        beat = transaction.session.get(Heartbeat, 1)
        if beat and not starting and transaction.now - beat.at < _BEAT:
            return
    with site.writing() as transaction:
        beat = transaction.session.get(Heartbeat, 1, with_for_update=True) or Heartbeat(
            id=1, at=transaction.now
        )
        if starting or transaction.now - beat.at > _OUTAGE:
            missed = select(Campaign.id).where(
                Campaign.phase == Phase.ORDERS,
                Campaign.due_at == Campaign.closes_at,
                Campaign.due_at.between(beat.at, transaction.now),
            )
            for campaign_id in transaction.session.scalars(missed).all():
                game = Game.load(transaction, campaign_id)
                if not game.campaign.closed_early:
                    give_back(game, beat.at, "outage")
        beat.at = transaction.now
        transaction.session.add(beat)
