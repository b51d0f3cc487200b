"""Undoing the last published turn. History keeps both versions."""

from sqlalchemy import select

from pbem.db.chain_tables import RecordEntry
from pbem.engine.protocol import Rewind
from pbem.engine.texts import TextId
from pbem.engine.values import Json
from pbem.record.entries import Reported, Rewound
from pbem.services.core.game import Game
from pbem.services.texts.drafts import keep_displaced, return_as_drafts


def undo_last_report(game: Game, reopen: bool, reason: TextId) -> tuple[Rewound, str]:
    """Restores the position before the last roll. Returns the record's entry, and that secret.

    The orders of the turn that is called off go back to their authors as drafts.
    """
    campaign = game.campaign
    reported, since = _last_report(game)
    dropped_turn, dropped_orders = game.status.turn, game.standing
    rolled = game.ruleset.load_position(campaign.last_rolled or {})
    game.carry_out(Rewind(rolled, same_dice=not reopen))
    keep_displaced(game, dropped_orders)
    return_as_drafts(game, list(dropped_orders), dropped_turn)
    entry = Rewound(
        turn=reported.turn,
        reopened=reopen,
        reason=reason,
        dropped_secret=campaign.secret,
        fixed_rolls=True,
    )
    game.add_to_record(entry)
    campaign.last_rolled, campaign.rewound_at = None, game.now
    campaign.carried = [*campaign.carried, *since]
    _forget_later_turns(game, reported.turn, reopen)
    return entry, reported.secret


def _last_report(game: Game) -> tuple[Reported, list[Json]]:
    own = select(RecordEntry).filter_by(campaign_id=game.campaign.id)
    latest = own.filter_by(kind="reported").order_by(RecordEntry.number.desc()).limit(1)
    row = game.session.scalars(latest).one()
    later = own.where(RecordEntry.kind.in_(("amended", "resized")), RecordEntry.number > row.number)
    amendments = game.session.scalars(later.order_by(RecordEntry.number))
    return Reported.model_validate(row.entry), [amendment.entry for amendment in amendments]


def _forget_later_turns(game: Game, turn: int, reopen: bool) -> None:
    authors = {passage.author for passage in game.standing}
    for seat in game.players:
        seat.ready_turn = 0
        seat.present_turn = turn if seat.key in authors else min(seat.present_turn, turn - 1)
        seat.missed_turns = [t for t in seat.missed_turns if t < turn or (t == turn and not reopen)]
