"""Setting, moving and stopping a turn's deadline."""

from datetime import datetime, timedelta

from pbem.db.tables import Phase
from pbem.engine.durations import Duration
from pbem.i18n import _
from pbem.reports.rendering import moment
from pbem.services.channels.forums.dispatches import broadcast
from pbem.services.channels.mail.outbox import announce, mail_seat
from pbem.services.core.game import Game, load_as_arbiter
from pbem.services.core.site import Job, Site

# A reminder comes with a quarter of the time left, or this much if that is less.
_LONGEST_NOTICE = timedelta(hours=24)
# However little time was lost, people need this long to notice that they have it back.
_SHORTEST_REPRIEVE = timedelta(hours=1)


def set_deadline(game: Game, deadline: datetime) -> None:
    campaign, grace = game.campaign, game.schedule.grace
    campaign.deadline = deadline
    campaign.closes_at = grace.after(deadline, campaign.timezone) if grace else deadline
    campaign.stalled = campaign.closing_anyway = False
    if campaign.paused_at:
        campaign.paused_at = game.now
        campaign.due_at = campaign.remind_at = None
    else:
        campaign.due_at = campaign.closes_at
        campaign.remind_at = deadline - min(_LONGEST_NOTICE, (deadline - game.now) / 4)
    game.add_to_journal("deadline", deadline=deadline.isoformat())


def close_soon(game: Game) -> None:
    game.campaign.due_at = min(game.campaign.closes_at or game.now, game.now)
    game.transaction.jobs.add(Job("close_orders", game.campaign.id))


def extend(game: Game, length: Duration) -> None:
    campaign = game.campaign
    # In a pause the clock stands still, and setting a deadline starts it from now.
    left = (campaign.deadline or game.now) - (campaign.paused_at or game.now)
    start = game.now + max(left, timedelta())
    _move(game, length.after(start, campaign.timezone), "arbiter")


def extend_if_silent(game: Game, at: datetime) -> bool:
    """A turn in which nobody sent anything by the deadline gets one more chance."""
    campaign, turn = game.campaign, game.status.turn
    if campaign.phase != Phase.ORDERS or campaign.extended or campaign.paused_at:
        return False
    if campaign.closes_at is None or at < campaign.closes_at:
        return False
    if any(seat.present_turn == turn for seat in game.players):
        return False
    campaign.extended = True
    _move(game, game.one_turn_later(), "silence")
    return True


def give_back(game: Game, since: datetime, cause: str) -> None:
    """The time that was left at `since` runs again from now."""
    campaign, now = game.campaign, game.now
    least = min(_SHORTEST_REPRIEVE, game.schedule.turn_length.after(now, campaign.timezone) - now)
    left = max((campaign.deadline or now) - since, least)
    _move(game, game.schedule.aligned(now + left, campaign.timezone), cause)


def pause(site: Site, person_id: int, slug: str) -> None:
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        campaign = game.campaign
        if campaign.paused_at or campaign.phase in (Phase.LOBBY, Phase.ENDED):
            return
        campaign.paused_at, campaign.remind_at = transaction.now, None
        if campaign.phase != Phase.ROLLING:
            campaign.due_at, campaign.stalled = None, False
        game.add_to_journal("paused")
        announce(game, game.everyone, lambda: _("The campaign is paused"))


def resume(site: Site, person_id: int, slug: str) -> None:
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        campaign = game.campaign
        if (since := campaign.paused_at) is None:
            return
        campaign.paused_at = None
        game.add_to_journal("resumed")
        if campaign.phase == Phase.ORDERS:
            give_back(game, since, "resumed")
            if not game.awaited:
                close_soon(game)
        elif campaign.phase != Phase.ENDED:
            for seat in game.players:
                if seat.reopened_until:
                    seat.reopened_until += transaction.now - since
                    campaign.due_at = min(
                        seat.reopened_until, campaign.due_at or seat.reopened_until
                    )
            campaign.remind_at = game.one_turn_later()
            announce(game, game.everyone, lambda: _("The campaign goes on"))


def _move(game: Game, deadline: datetime, cause: str) -> None:
    set_deadline(game, deadline)
    for seat in game.everyone:
        mail_seat(game, seat, "extension", cause=cause)
    zone = game.campaign.timezone
    broadcast(
        game, "deadline", lambda: _("Orders close: %(deadline)s.", deadline=moment(deadline, zone))
    )
