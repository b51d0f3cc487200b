"""Going back to the last published turn. History keeps both versions."""

from sqlalchemy import select

from pbem.db.tables import RecordEntry
from pbem.engine.protocol import Rewind
from pbem.i18n import _
from pbem.record.entries import Amended, Reported, Rewound
from pbem.services.channels.forums.dispatches import broadcast
from pbem.services.channels.mail.outbox import announce, mail_seat, write_to_seat
from pbem.services.core.game import Game, checked_prose
from pbem.services.core.site import RefusedError, Site
from pbem.services.texts.drafts import keep_displaced, return_as_drafts, shelve_drafts
from pbem.services.texts.proposals import forget_proposals
from pbem.services.turn import lifecycle
from pbem.services.turn.ballots import erase_ballots
from pbem.services.turn.interventions import apply_amendment, load_at_record


def rewind(site: Site, person_id: int, slug: str, seen: str, reopen: bool, typed: str) -> None:
    """To correct its rulings, with the same texts and dice; or to reopen it, with new dice."""
    with site.writing() as transaction:
        game = load_at_record(transaction, person_id, slug, seen)
        campaign = game.campaign
        if not game.may_correct or campaign.last_rolled is None:
            raise RefusedError(
                _("Only the last published turn can be corrected, before the next is rolled.")
            )
        reason = game.store(checked_prose(typed)) or ""
        reported, since = _last_report(game)
        dropped_turn, dropped_orders = game.status.turn, game.standing
        shelve_drafts(game)
        erase_ballots(game)
        forget_proposals(game)
        game.carry_out(Rewind(game.ruleset.load_position(campaign.last_rolled)))
        keep_displaced(game, dropped_orders)
        return_as_drafts(game, list(dropped_orders), dropped_turn)
        entry = Rewound(
            turn=reported.turn, reopened=reopen, reason=reason, dropped_secret=campaign.secret
        )
        game.add_to_record(entry)
        campaign.last_rolled, campaign.rewound_at = None, transaction.now
        campaign.carried = [*campaign.carried, *(amended.as_json() for amended in since)]
        _forget_later_turns(game, reported.turn, reopen)
        if reopen:
            lifecycle.begin_turn(game)
        else:
            campaign.secret, campaign.correcting = reported.secret, True
            lifecycle.begin_review(game)
        for seat in game.everyone:
            write_to_seat(game, seat, "on_record", entry=entry)
        broadcast(
            game,
            "rewound",
            lambda: _(
                "The arbiter has gone back to turn %(turn)s. A new report will replace its last.",
                turn=reported.turn,
            ),
        )
        lifecycle.call_players(game)
        for arbiter in () if reopen else game.arbiters:
            mail_seat(game, arbiter, "review")


def restore_amendments(game: Game) -> None:
    """What the arbiter had changed in the turn that was called off holds again, where it can."""
    if not game.status.acting:
        return
    carried, game.campaign.carried = game.campaign.carried, []
    for amended in map(Amended.model_validate, carried):
        try:
            apply_amendment(game, amended.order, amended.reason, call=False)
        except RefusedError:
            announce(
                game,
                game.arbiters,
                lambda: _("A change of yours in the turn that was called off no longer applies"),
            )


def _last_report(game: Game) -> tuple[Reported, list[Amended]]:
    own = select(RecordEntry).filter_by(campaign_id=game.campaign.id)
    latest = own.filter_by(kind="reported").order_by(RecordEntry.number.desc()).limit(1)
    row = game.session.scalars(latest).one()
    later = own.filter_by(kind="amended").where(RecordEntry.number > row.number)
    amendments = game.session.scalars(later.order_by(RecordEntry.number))
    return Reported.model_validate(row.entry), [Amended.model_validate(a.entry) for a in amendments]


def _forget_later_turns(game: Game, turn: int, reopen: bool) -> None:
    authors = {passage.author for passage in game.standing}
    for seat in game.players:
        seat.ready_turn = 0
        seat.present_turn = turn if seat.key in authors else 0
        seat.missed_turns = [t for t in seat.missed_turns if t < turn or (t == turn and not reopen)]
