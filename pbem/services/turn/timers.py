"""The setting of a campaign's timers, which the clock, the quiet time and lost time share."""

from datetime import datetime, timedelta

from pbem.db.tables import Phase
from pbem.services.core.channel import notify
from pbem.services.core.game import Game
from pbem.services.core.site import Job
from pbem.services.notices.campaign import Cause, DeadlineMoved
from pbem.services.texts.time_requests import requests_in, settle_request
from pbem.services.views.timing import quiet_closing

# A reminder comes with a quarter of the time left, or this much if that is less.
LONGEST_NOTICE = timedelta(hours=24)
# However little time was lost, people need this long to notice that they have it back.
SHORTEST_REPRIEVE = timedelta(hours=1)
# A loss is worth a new deadline, and a mail to everyone, from an hour or this share of a turn.
NOTICEABLE_SHARE = 0.1
LOOK_AGAIN = timedelta(seconds=30)


def await_review_step(game: Game) -> None:
    """Has a worker come at once for a roll, or else when the first reopened seat's time is up."""
    campaign = game.campaign
    if campaign.phase == Phase.ROLLING:
        campaign.due_at = game.now
        game.transaction.jobs.add(Job("roll", campaign.id))
    else:
        ends = [seat.reopened_until for seat in game.players if seat.reopened_until]
        campaign.due_at = None if campaign.paused_at else min(ends, default=None)


def set_quiet_time(game: Game, until: datetime | None) -> None:
    """Has the quiet time end at that instant, or stops it."""
    campaign = game.campaign
    campaign.quiet_until = until
    if not campaign.closed_early:
        campaign.due_at = quiet_closing(campaign) or campaign.closes_at
        campaign.stalled = campaign.stalled and is_overdue(game, game.now)


def is_overdue(game: Game, at: datetime) -> bool:
    """Says whether the deadline and its grace had passed by that instant."""
    return game.campaign.closes_at is not None and at > game.campaign.closes_at


def turn_length(game: Game) -> timedelta:
    """Returns the length of a turn that starts now, leaving rest days aside."""
    return game.schedule.turn_length.after(game.now, game.campaign.timezone) - game.now


def with_grace(game: Game, deadline: datetime) -> datetime:
    """Returns when orders would close with that deadline."""
    grace = game.schedule.grace
    return grace.after(deadline, game.campaign.timezone) if grace else deadline


def move_deadline(game: Game, deadline: datetime, cause: Cause) -> None:
    """Sets a new deadline, settles the requests for time that it answers, and tells the table."""
    set_deadline(game, deadline)
    askers = list(requests_in(game)) if cause in ("arbiter", "silence", "request") else []
    for seat in askers:
        settle_request(seat, "granted" if cause == "arbiter" else "unanswered")
    notify(DeadlineMoved(game, cause, askers))


def set_deadline(game: Game, deadline: datetime) -> None:
    """Sets the deadline and the timers that follow from it, and tells nobody."""
    campaign = game.campaign
    campaign.deadline, campaign.closes_at = deadline, with_grace(game, deadline)
    campaign.stalled = campaign.closing_anyway = False
    if campaign.paused_at:
        campaign.paused_at = game.now
        campaign.due_at = campaign.remind_at = None
    else:
        campaign.due_at = quiet_closing(campaign) or campaign.closes_at
        campaign.remind_at = deadline - min(LONGEST_NOTICE, (deadline - game.now) / 4)
    game.add_to_journal("deadline", deadline=deadline.isoformat())
