"""What a worker does when one of a campaign's timers is due. Each may safely run twice."""

from datetime import UTC, datetime

from pbem.db.database import Lock
from pbem.db.tables import Phase
from pbem.services.core.channel import notify, seats_not_yet_called
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.notices.campaign import ReminderDue
from pbem.services.texts.proposals import awaiting_a_yes
from pbem.services.turn import clock, lateness, lifecycle, lost_time, nudges, secrets


def close_orders(site: Site, campaign_id: int) -> None:
    """Closes whatever was due before this was called."""
    asked_at = datetime.now(UTC)
    # Whatever was being stored at that instant is then there to be seen.
    site.database.wait_for_holders(Lock.ARRIVAL)
    with site.writing() as transaction:
        game = Game.load(transaction, campaign_id)
        if game.campaign.due_at and game.campaign.due_at <= asked_at:
            lifecycle.close_when_due(game)


def roll(site: Site, campaign_id: int) -> None:
    """Rolls the dice that the arbiter has asked for."""
    with site.writing() as transaction:
        game = Game.load(transaction, campaign_id)
        if game.campaign.phase == Phase.ROLLING:
            lifecycle.roll(game)


def redraw(site: Site, campaign_id: int) -> None:
    """Replaces the dice's secret of a campaign that has come from a backup."""
    with site.writing() as transaction:
        secrets.redraw_if_restored(Game.load(transaction, campaign_id))


def remind(site: Site, campaign_id: int) -> None:
    """Reminds each player who owes something, or the arbiters if they are overdue."""
    with site.writing() as transaction:
        game = Game.load(transaction, campaign_id)
        campaign, turn = game.campaign, game.status.turn
        if not clock.take_reminder(game):
            return
        if campaign.phase != Phase.ORDERS:
            seats = game.arbiters
        elif campaign.deadline and campaign.deadline > game.now:
            present = [seat for seat in game.awaited if not seat.is_away(game.now)]
            uncalled = seats_not_yet_called(game)
            seats = [
                seat
                for seat in present
                if seat not in uncalled
                and (seat.present_turn != turn or awaiting_a_yes(game, seat))
            ]
            for seat in game.awaited:
                if seat.present_turn != turn:
                    nudges.remind_stand_in(game, seat)
        else:
            return
        for seat in seats:
            notify(ReminderDue(game, seat))


def note_late_call(site: Site, campaign_id: int) -> None:
    """Gives players back the time that their calls took to leave, if that was the last."""
    with site.writing() as transaction:
        lost_time.give_back_for_late_calls(Game.load(transaction, campaign_id))


TASKS = {
    "close_orders": close_orders,
    "roll": roll,
    "redraw": redraw,
    "remind": remind,
    "tell_of_late_arbiter": lateness.tell_table,
}
