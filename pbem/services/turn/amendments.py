"""Changes that the arbiter makes to the position outside a report."""

from collections.abc import Sequence

from pbem.engine.orders import Order
from pbem.engine.protocol import Amend
from pbem.engine.texts import TextId
from pbem.engine.values import SeatId
from pbem.record.entries import Amended
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.notices.announcements import AmendmentLapsed
from pbem.services.texts.drafts import keep_displaced


def make(game: Game, order: Order, reason: TextId | None) -> tuple[Amended, Sequence[SeatId]]:
    """Makes and records an amendment. Returns its entry, and who has something new to do."""
    campaign, before = game.campaign, game.standing
    decision = game.carry_out(Amend(order))
    keep_displaced(game, before)
    if order.kind == "lead":
        team = game.status.teams[game.seats[order.name or ""].team or ""]
        campaign.carried = [
            c for c in campaign.carried if c["change"] != "lead" or c["name"] not in team
        ]
    entry = Amended(
        turn=game.status.turn,
        change=order.kind,
        target=order.target,
        name=order.name,
        by=int(order.details.get("by", 0)),
        reason=reason,
        dropped_secret=campaign.secret if game.status.over else None,
    )
    game.add_to_record(entry)
    return entry, decision.calls


def restore(game: Game) -> None:
    """Makes again, where they can be, the amendments of a turn that a correction called off."""
    carried, game.campaign.carried = game.campaign.carried, []
    for amended in map(Amended.model_validate, carried):
        try:
            make(game, amended.order, amended.reason)
        except RefusedError:
            notify(AmendmentLapsed(game))
