"""One reminder for each player who owes something, and one for an arbiter who is overdue."""

from pbem.db.tables import Phase
from pbem.services.channels.mail.outbox import is_new_occasion, write_to_seat
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.texts.proposals import awaiting_a_yes


def remind(site: Site, campaign_id: int) -> None:
    with site.writing() as transaction:
        game = Game.load(transaction, campaign_id)
        campaign, turn = game.campaign, game.status.turn
        if campaign.remind_at is None or campaign.remind_at > transaction.now:
            return
        campaign.remind_at = None
        if campaign.phase != Phase.ORDERS:
            kind, seats = "overdue", game.arbiters
        elif campaign.deadline and campaign.deadline > transaction.now:
            kind, seats = "reminder", [s for s in game.awaited if not s.is_away(transaction.now)]
        else:
            return
        for seat in seats:
            occasion = f"{kind} {seat.id} {campaign.deadline} {campaign.phase == Phase.VERDICT}"
            proposed = awaiting_a_yes(game, seat) if kind == "reminder" else None
            owes = kind == "overdue" or proposed or seat.present_turn != turn
            if owes and seat.person.reminders and is_new_occasion(transaction, occasion):
                write_to_seat(game, seat, kind, proposed=proposed).occasion = occasion
