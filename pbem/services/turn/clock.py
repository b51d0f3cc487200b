"""The turn's clock, which alone sets a campaign's timers.

A player's time runs only while they can act: their call has left, and the server is up.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pbem.db.tables import REVIEWING, Phase, Seat
from pbem.engine.durations import Duration
from pbem.services.core.channel import calls_to_the_silent, notify, seats_not_yet_called
from pbem.services.core.game import Game
from pbem.services.core.site import Job
from pbem.services.notices.announcements import Paused, Resumed
from pbem.services.notices.campaign import Cause, DeadlineMoved

# A reminder comes with a quarter of the time left, or this much if that is less.
_LONGEST_NOTICE = timedelta(hours=24)
# However little time was lost, people need this long to notice that they have it back.
_SHORTEST_REPRIEVE = timedelta(hours=1)
# A loss is worth a new deadline, and a mail to everyone, from an hour or this share of a turn.
_NOTICEABLE_SHARE = 0.1
_LOOK_AGAIN = timedelta(seconds=30)


def start_phase(game: Game, previous: str) -> None:
    """Sets the timers of the phase that the campaign has just entered."""
    campaign, phase = game.campaign, game.campaign.phase
    campaign.phase_since = game.now
    if phase in REVIEWING and previous in REVIEWING:
        _await_review_step(game)
        return
    campaign.due_at = campaign.remind_at = None
    campaign.stalled = campaign.closing_anyway = False
    for seat in game.players:
        seat.reopened_until = None
    if phase in (Phase.VERDICT, Phase.ENDED):
        campaign.paused_at = None
    if phase == Phase.ORDERS:
        campaign.extended = campaign.closed_early = False
        _set_deadline(game, game.one_turn_later())
    elif phase != Phase.ENDED and not campaign.paused_at:
        # An arbiter has as long as a turn to act.
        campaign.remind_at = game.one_turn_later()


def is_in_time(game: Game, seat: Seat, received_at: datetime) -> bool:
    """Says whether the seat could give orders at that instant."""
    campaign = game.campaign
    if seat.reopened_until and (campaign.paused_at or received_at <= seat.reopened_until):
        return True
    # An opening that lies ahead was stamped by a clock that has since gone back.
    if campaign.phase != Phase.ORDERS or received_at < campaign.phase_since <= game.now:
        return False
    if campaign.paused_at or not _is_overdue(game, received_at):
        return True
    return _is_silent(game) or bool(seats_not_yet_called(game))


def prolong_if_owed(game: Game, at: datetime) -> bool:
    """Keeps orders open past `at` if players have not had their time. Returns whether it did.

    That is so while calls have not left, once they have left late, and if nobody has sent
    anything by the first deadline.
    """
    campaign = game.campaign
    if campaign.phase != Phase.ORDERS or campaign.paused_at or not _is_overdue(game, at):
        return False
    if seats_not_yet_called(game):
        campaign.due_at = game.now + _LOOK_AGAIN
    elif not give_back_for_late_calls(game):
        if not _is_silent(game):
            return False
        campaign.extended = True
        _move_deadline(game, game.one_turn_later(), "silence")
    return True


def give_back_for_late_calls(game: Game) -> bool:
    """Adds the time that the turn's calls took to leave, once all have. Returns whether it did."""
    campaign = game.campaign
    if campaign.phase != Phase.ORDERS or campaign.paused_at or campaign.closed_early:
        return False
    calls = calls_to_the_silent(game)
    if not calls or any(call.left_at is None for call in calls):
        return False
    counted_from = campaign.time_returned_at or campaign.phase_since
    spans = [(max(call.written_at, counted_from), call.left_at or game.now) for call in calls]
    return _give_back(game, *max(spans, key=lambda span: span[1] - span[0]), "calls")


def give_back_for_outage(game: Game, since: datetime, is_brief: bool) -> None:
    """Returns the time for which the server was down. A brief stop counts only over a deadline."""
    campaign = game.campaign
    if campaign.paused_at:
        return
    if campaign.phase == Phase.ORDERS and not campaign.closed_early and game.awaited:
        was_open = campaign.closes_at is not None and since <= campaign.closes_at
        if was_open and (not is_brief or _is_overdue(game, game.now)):
            _give_back(game, max(since, campaign.phase_since), game.now, "outage")
    for seat in game.players:
        until = seat.reopened_until
        if until and since <= until and (not is_brief or until <= game.now):
            seat.reopened_until = game.now + max(until - since, _reprieve(game))
    if campaign.phase in REVIEWING:
        _await_review_step(game)


def await_players(game: Game) -> None:
    """Has orders close at the deadline, or now if nobody is awaited any longer."""
    campaign = game.campaign
    if campaign.paused_at:
        return
    if game.awaited:
        campaign.due_at = campaign.closes_at
    else:
        _close_soon(game)


def bring_deadline_forward(game: Game) -> None:
    """Makes the deadline now, on the arbiter's word. Said again, it overrides a stalled source."""
    campaign = game.campaign
    campaign.extended = campaign.closed_early = True
    campaign.remind_at, campaign.closing_anyway = None, campaign.stalled
    campaign.deadline = campaign.closes_at = min(campaign.closes_at or game.now, game.now)
    game.add_to_journal("deadline", deadline=campaign.deadline.isoformat(), anyway=campaign.stalled)
    _close_soon(game)


def extend(game: Game, length: Duration) -> None:
    """Moves the deadline later by that length."""
    campaign = game.campaign
    # In a pause the clock stands still, and setting a deadline starts it from now.
    left = (campaign.deadline or game.now) - (campaign.paused_at or game.now)
    campaign.closed_early = False
    start = game.now + max(left, timedelta())
    _move_deadline(game, length.after(start, campaign.timezone), "arbiter")


def reopen_seat(game: Game, seat: Seat, length: Duration) -> None:
    """Gives one seat that long to change its orders, while the rest are under review."""
    if game.campaign.paused_at:
        # Only what is left of the pause may be added to this seat's time.
        _delay_reopenings(game, game.now - game.campaign.paused_at)
        game.campaign.paused_at = game.now
    seat.reopened_until = length.after(game.now, game.campaign.timezone)
    _await_review_step(game)


def close_seats(game: Game, seats: Sequence[Seat]) -> None:
    """Ends the time of seats that were reopened."""
    for seat in seats:
        seat.reopened_until = None
    game.campaign.stalled = False
    if game.campaign.phase in REVIEWING:
        _await_review_step(game)


def pause(game: Game) -> None:
    """Stops the clock. Open orders stay open, and a roll that was asked for is still made."""
    campaign = game.campaign
    campaign.paused_at, campaign.remind_at = game.now, None
    if campaign.phase != Phase.ROLLING:
        campaign.due_at, campaign.stalled = None, False
    game.add_to_journal("paused")
    notify(Paused(game))


def resume(game: Game) -> None:
    """Starts the clock again, with the time that was left."""
    campaign = game.campaign
    since, campaign.paused_at = campaign.paused_at or game.now, None
    game.add_to_journal("resumed")
    if campaign.phase == Phase.ORDERS:
        left = max((campaign.deadline or since) - since, min(_reprieve(game), game.now - since))
        _return_time(game, game.now + left, "resumed")
        await_players(game)
        return
    _delay_reopenings(game, game.now - since)
    if campaign.phase in REVIEWING:
        _await_review_step(game)
    campaign.remind_at = game.one_turn_later()
    notify(Resumed(game))


def take_reminder(game: Game) -> bool:
    """Says whether a reminder is due, and if so sees that it is not due again."""
    campaign = game.campaign
    if campaign.remind_at is None or campaign.remind_at > game.now:
        return False
    campaign.remind_at = None
    return True


def _await_review_step(game: Game) -> None:
    """Has a worker come at once for a roll, or else when the first reopened seat's time is up."""
    campaign = game.campaign
    if campaign.phase == Phase.ROLLING:
        campaign.due_at = game.now
        game.transaction.jobs.add(Job("roll", campaign.id))
    else:
        ends = [seat.reopened_until for seat in game.players if seat.reopened_until]
        campaign.due_at = None if campaign.paused_at else min(ends, default=None)


def _delay_reopenings(game: Game, delay: timedelta) -> None:
    for seat in game.players:
        seat.reopened_until = seat.reopened_until and seat.reopened_until + delay


def _is_overdue(game: Game, at: datetime) -> bool:
    return game.campaign.closes_at is not None and at > game.campaign.closes_at


def _is_silent(game: Game) -> bool:
    """Says whether nobody has sent anything in a turn that has not been extended.

    Such a turn gets one more chance.
    """
    turn = game.status.turn
    return not game.campaign.extended and all(seat.present_turn != turn for seat in game.players)


def _turn_length(game: Game) -> timedelta:
    return game.schedule.turn_length.after(game.now, game.campaign.timezone) - game.now


def _reprieve(game: Game) -> timedelta:
    return min(_SHORTEST_REPRIEVE, _turn_length(game))


def _give_back(game: Game, since: datetime, until: datetime, cause: Cause) -> bool:
    """Adds a span in which players could not act to their turn, unless it was too short to tell."""
    deadline, lost = game.campaign.deadline or game.now, until - since
    noticeable = min(_SHORTEST_REPRIEVE, _turn_length(game) * _NOTICEABLE_SHARE)
    if lost <= timedelta() or lost < min(noticeable, deadline - until):
        return False
    _return_time(game, max(deadline + lost, game.now + _reprieve(game)), cause)
    return True


def _return_time(game: Game, deadline: datetime, cause: Cause) -> None:
    """Moves the deadline to give players time back.

    What is given back is exact, so the deadline may leave its usual hour, but no rest day.
    """
    game.campaign.time_returned_at = game.now
    _move_deadline(game, game.schedule.past_rest_days(deadline, game.campaign.timezone), cause)


def _move_deadline(game: Game, deadline: datetime, cause: Cause) -> None:
    _set_deadline(game, deadline)
    notify(DeadlineMoved(game, cause))


def _set_deadline(game: Game, deadline: datetime) -> None:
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


def _close_soon(game: Game) -> None:
    game.campaign.due_at = min(game.campaign.closes_at or game.now, game.now)
    game.transaction.jobs.add(Job("close_orders", game.campaign.id))
