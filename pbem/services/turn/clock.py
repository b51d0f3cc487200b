"""The turn's clock: when orders close, and how that is extended, shortened or paused.

A player's time runs only while they can act: their call has left, and the server is up.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pbem.db.tables import REVIEWING, Phase, Seat
from pbem.engine.durations import Duration
from pbem.services.core.channel import channels_of, notify, seats_not_yet_called
from pbem.services.core.game import Game
from pbem.services.core.site import Job
from pbem.services.notices.announcements import Paused, Resumed
from pbem.services.notices.campaign import Cause, DeadlineMoved
from pbem.services.texts.time_requests import requests_in
from pbem.services.turn import quiet
from pbem.services.turn.lost_time import (
    carried_over,
    deadline_with_stuck_calls,
    delay_second_chance,
    give_back_for_late_calls,
    leaving,
    reprieve,
)
from pbem.services.turn.quiet import review_quiet_time
from pbem.services.turn.timers import (
    LONGEST_NOTICE,
    LOOK_AGAIN,
    await_review_step,
    is_overdue,
    move_deadline,
    set_deadline,
    turn_length,
)
from pbem.services.views.timing import quiet_closing


def start_phase(game: Game, previous: str) -> None:
    """Sets the timers of the phase that the campaign has just entered."""
    campaign, phase = game.campaign, game.campaign.phase
    campaign.phase_since = game.now
    if phase in REVIEWING and previous in REVIEWING:
        await_review_step(game)
        return
    campaign.due_at = campaign.remind_at = campaign.quiet_until = None
    campaign.stalled = campaign.closing_anyway = False
    for seat in game.players:
        seat.reopened_until = None
        quiet.forget_turn(seat)
    if phase in (Phase.VERDICT, Phase.ENDED):
        campaign.paused_at = None
    if phase == Phase.ORDERS:
        campaign.extended = campaign.closed_early = False
        set_deadline(game, game.one_turn_later())
    elif phase != Phase.ENDED and not campaign.paused_at:
        # An arbiter has as long as a turn to act.
        campaign.remind_at = game.one_turn_later()


def is_in_time(game: Game, seat: Seat, received_at: datetime) -> bool:
    """Says whether the seat could give orders at that instant."""
    campaign = game.campaign
    if until := seat.reopened_until:
        return bool(
            campaign.paused_at or received_at <= until or seat in seats_not_yet_called(game)
        )
    # An opening that lies ahead was stamped by a clock that has since gone back.
    if campaign.phase != Phase.ORDERS or received_at < campaign.phase_since <= game.now:
        return False
    if campaign.paused_at or not is_overdue(game, received_at):
        return True
    return _is_silent(game) or bool(seats_not_yet_called(game))


def prolong_if_owed(game: Game, at: datetime) -> bool:
    """Keeps orders open past `at` if players have not had their time. Returns whether it did.

    That is so while calls have not left, once they have left late, if nobody has sent
    anything by the first deadline, and once a turn if a request for time has had no answer.
    """
    campaign = game.campaign
    if campaign.phase != Phase.ORDERS or campaign.paused_at or not is_overdue(game, at):
        return False
    if seats_not_yet_called(game):
        campaign.due_at = game.now + LOOK_AGAIN
    elif not give_back_for_late_calls(game):
        if not _is_silent(game):
            return _grant_unanswered(game)
        campaign.extended = True
        move_deadline(game, game.one_turn_later(), "silence")
    return True


def second_chances_over(game: Game, at: datetime) -> list[Seat]:
    """Returns the reopened seats whose time was up at that instant, and waits on for the rest."""
    if seats_not_yet_called(game):
        game.campaign.due_at = game.now + LOOK_AGAIN
        return []
    give_back_for_late_calls(game)
    await_review_step(game)
    return [seat for seat in game.awaited if seat.reopened_until and seat.reopened_until <= at]


def await_players(game: Game, told: Sequence[Seat] = ()) -> None:
    """Has orders close at the deadline or after the quiet time, or now if nobody is awaited."""
    campaign = game.campaign
    if campaign.paused_at:
        return
    review_quiet_time(game, told=told)
    if game.awaited:
        campaign.due_at = quiet_closing(campaign) or campaign.closes_at
    else:
        _close_soon(game)


def bring_deadline_forward(game: Game) -> None:
    """Makes the deadline now, on the arbiter's word. Said again, it overrides a stalled source."""
    campaign = game.campaign
    campaign.extended = campaign.closed_early = True
    campaign.remind_at, campaign.closing_anyway = None, campaign.stalled
    campaign.quiet_until = None
    campaign.deadline = campaign.closes_at = min(campaign.closes_at or game.now, game.now)
    game.add_to_journal("deadline", deadline=campaign.deadline.isoformat(), anyway=campaign.stalled)
    _close_soon(game)


def extend(game: Game, length: Duration, cause: Cause = "arbiter") -> None:
    """Moves the deadline later by that length. A quiet time would make that void, so it stops."""
    campaign = game.campaign
    for seat in game.awaited if campaign.quiet_until else ():
        seat.wants_wait = True
    campaign.quiet_until = None
    # In a pause the clock stands still, and setting a deadline starts it from now.
    left = (campaign.deadline or game.now) - (campaign.paused_at or game.now)
    campaign.closed_early = False
    start = game.now + max(left, timedelta())
    deadline = length.after(start, campaign.timezone)
    if not campaign.paused_at and seats_not_yet_called(game):
        # It makes up for the same delay as the clock would, so players get the longer of the two.
        deadline = max(deadline, deadline_with_stuck_calls(game, game.now))
        campaign.time_returned_at = game.now
    move_deadline(game, game.schedule.past_rest_days(deadline, campaign.timezone), cause)


def shorten(game: Game, length: Duration) -> bool:
    """Moves the deadline earlier by up to that length. Returns False if it is too near already.

    Players keep as much time as a reminder gives them.
    """
    campaign, zone = game.campaign, game.campaign.timezone
    old = campaign.deadline or game.now
    soonest = game.now + min(LONGEST_NOTICE, turn_length(game) / 4)
    wanted = Duration(-length.days, -length.seconds).after(old, zone)
    deadline = game.schedule.past_rest_days(max(wanted, soonest), zone)
    if deadline >= old:
        return False
    # The arbiter wants it over, so silence earns it no second deadline.
    campaign.extended = True
    move_deadline(game, deadline, "shortened")
    return True


def reopen_seat(game: Game, seat: Seat, length: Duration) -> None:
    """Gives one seat that long to change its orders, while the rest are under review."""
    if game.campaign.paused_at:
        # Only what is left of the pause may be added to this seat's time.
        for other in game.awaited:
            other.reopened_until = (other.reopened_until or game.now) + (
                game.now - game.campaign.paused_at
            )
        game.campaign.paused_at = game.now
    seat.reopened_until = length.after(game.now, game.campaign.timezone)
    await_review_step(game)


def close_seats(game: Game, seats: Sequence[Seat]) -> None:
    """Ends the time of seats that were reopened."""
    for seat in seats:
        seat.reopened_until = None
    game.campaign.stalled = False
    if game.campaign.phase in REVIEWING:
        await_review_step(game)


def pause(game: Game) -> None:
    """Stops the clock. Open orders stay open, and a roll that was asked for is still made."""
    campaign = game.campaign
    if campaign.phase == Phase.ORDERS and seats_not_yet_called(game):
        set_deadline(game, deadline_with_stuck_calls(game, game.now))
    campaign.paused_at, campaign.remind_at, campaign.quiet_until = game.now, None, None
    if campaign.phase != Phase.ROLLING:
        campaign.due_at, campaign.stalled = None, False
    game.add_to_journal("paused")
    notify(Paused(game))


def resume(game: Game) -> None:
    """Starts the clock again, with the time that was left."""
    campaign = game.campaign
    since, campaign.paused_at = campaign.paused_at or game.now, None
    game.add_to_journal("resumed")
    campaign.time_returned_at = game.now
    if campaign.phase == Phase.ORDERS:
        if not campaign.closed_early:
            deadline = carried_over(game, campaign.deadline or since, since, game.now)
            set_deadline(game, leaving(game, deadline, min(reprieve(game), game.now - since)))
        await_players(game, told=game.awaited)
        goes_on = game.awaited and not campaign.closed_early
        notify(DeadlineMoved(game, "resumed") if goes_on else Resumed(game))
        return
    notify(Resumed(game))
    if campaign.phase in REVIEWING:
        for seat in game.awaited:
            delay_second_chance(game, seat, game.now - since)
        await_review_step(game)
    campaign.remind_at = game.one_turn_later()


def take_reminder(game: Game) -> bool:
    """Says whether a reminder is due, and if so sees that it is not due again."""
    campaign = game.campaign
    if campaign.remind_at is None or campaign.remind_at > game.now:
        return False
    campaign.remind_at = None
    return True


def _grant_unanswered(game: Game) -> bool:
    """Extends a turn, once and by little, for those whose request the arbiter has not answered."""
    lengths = [request.length for request in requests_in(game).values()]
    if not lengths or game.campaign.closed_early or requests_in(game, "unanswered"):
        return False
    longest = max(lengths, key=lambda length: length.total)
    extend(game, min(longest, game.schedule.usual_extension, key=lambda d: d.total), "request")
    return True


def _is_silent(game: Game) -> bool:
    """Says whether nobody has sent anything in a turn that has not been extended.

    Such a turn gets one more chance.
    """
    campaign, turn = game.campaign, game.status.turn
    if campaign.extended or any(seat.present_turn == turn for seat in game.players):
        return False
    # A late form can be read before the mail that came in time.
    closed_at = campaign.closes_at or game.now
    return all(channel.backlog(game, closed_at) != "stored" for channel in channels_of(game.site))


def _close_soon(game: Game) -> None:
    game.campaign.due_at = min(game.campaign.closes_at or game.now, game.now)
    game.transaction.jobs.add(Job("close_orders", game.campaign.id))
