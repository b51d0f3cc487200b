"""Gives players back the time that a late call or an outage took from them."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from pbem.db.tables import REVIEWING, Phase, Seat
from pbem.services.core.channel import Call, calls_to_the_awaited, notify
from pbem.services.core.game import Game
from pbem.services.notices.announcements import SecondChanceMoved
from pbem.services.notices.campaign import Cause
from pbem.services.turn.quiet import review_quiet_time
from pbem.services.turn.timers import (
    LOOK_AGAIN,
    NOTICEABLE_SHARE,
    SHORTEST_REPRIEVE,
    await_review_step,
    move_deadline,
    set_deadline,
    set_quiet_time,
    turn_length,
    with_grace,
)


def give_back_for_late_calls(game: Game) -> bool:
    """Adds the time that the calls took to leave, once all have. Returns whether it did."""
    campaign, calls = game.campaign, calls_to_the_awaited(game)
    if campaign.paused_at or not calls or any(call.left_at is None for call in calls):
        return False
    if campaign.phase == Phase.ORDERS:
        since, until = _longest_wait(game, calls, game.now)
        return _give_back(game, campaign.deadline or game.now, since, until, "calls")
    for call in calls:
        since, until = _longest_wait(game, [call], game.now)
        if until - since >= LOOK_AGAIN:
            delay_second_chance(game, call.seat, until - since)
    campaign.time_returned_at = game.now
    await_review_step(game)
    return True


def give_back_for_lost_calls(game: Game, uncalled: Mapping[Seat, datetime]) -> None:
    """Starts the time afresh for seats whose call has reached nobody since those instants.

    The calls that are written next tell the new deadline.
    """
    if game.campaign.phase == Phase.ORDERS and uncalled:
        game.campaign.time_returned_at = game.now
        set_deadline(game, max(game.campaign.deadline or game.now, game.one_turn_later()))
        review_quiet_time(game, restart=True, told=list(uncalled))
    elif reopened := [seat for seat in uncalled if seat.reopened_until]:
        for seat in reopened:
            delay_second_chance(game, seat, game.now - uncalled[seat])
        await_review_step(game)


def give_back_for_outage(game: Game, since: datetime, is_brief: bool) -> None:
    """Returns the time for which the server was down. A brief stop counts only over a deadline."""
    campaign = game.campaign
    if campaign.paused_at:
        return
    if campaign.phase == Phase.ORDERS and not campaign.closed_early and game.awaited:
        until = campaign.quiet_until
        if until and since <= until and (not is_brief or until <= game.now):
            set_quiet_time(game, max(until + (game.now - since), game.now + _quiet_reprieve(game)))
        deadline = deadline_with_stuck_calls(game, since)
        closes_at = with_grace(game, deadline)
        if since <= closes_at and (not is_brief or closes_at < game.now):
            _give_back(game, deadline, max(since, campaign.phase_since), game.now, "outage")
    if campaign.phase in REVIEWING:
        for seat in game.awaited:
            until = seat.reopened_until or since
            if since <= until and (not is_brief or until <= game.now):
                delay_second_chance(game, seat, game.now - since)
        await_review_step(game)


def delay_second_chance(game: Game, seat: Seat, lost: timedelta) -> None:
    """Adds lost time to a reopened seat's own, and tells it so."""
    until = (seat.reopened_until or game.now) + lost
    seat.reopened_until = max(until, game.now + min(reprieve(game), lost))
    notify(SecondChanceMoved(game, seat))


def _quiet_reprieve(game: Game) -> timedelta:
    length = game.schedule.quiet_length
    return min(SHORTEST_REPRIEVE, timedelta(seconds=length.total if length else 0))


def reprieve(game: Game) -> timedelta:
    """Returns the least time that players have left once lost time is given back."""
    return min(SHORTEST_REPRIEVE, turn_length(game))


def _longest_wait(game: Game, calls: Sequence[Call], until: datetime) -> tuple[datetime, datetime]:
    """Returns the longest span, up to `until`, for which a call has waited and is still owed."""
    settled = game.campaign.time_returned_at
    starts = [min(max(call.written_at, settled or call.written_at), until) for call in calls]
    ends = [min(call.left_at or until, until) for call in calls]
    spans = [(start, max(start, end)) for start, end in zip(starts, ends, strict=True)]
    return max(spans, key=lambda span: span[1] - span[0])


def deadline_with_stuck_calls(game: Game, until: datetime) -> datetime:
    """Returns the deadline with the time added that calls had been stuck for by `until`."""
    deadline = game.campaign.deadline or game.now
    stuck = [call for call in calls_to_the_awaited(game) if (call.left_at or game.now) >= until]
    return carried_over(game, deadline, *_longest_wait(game, stuck, until)) if stuck else deadline


def _give_back(
    game: Game, deadline: datetime, since: datetime, until: datetime, cause: Cause
) -> bool:
    """Adds a span in which players could not act to their turn, unless it was too short to tell."""
    lost, left = until - since, with_grace(game, deadline) - until
    noticeable = min(SHORTEST_REPRIEVE, turn_length(game) * NOTICEABLE_SHARE)
    if lost <= timedelta() or lost < min(noticeable, left):
        return False
    game.campaign.time_returned_at = game.now
    deadline = carried_over(game, deadline, since, until)
    move_deadline(game, leaving(game, deadline, reprieve(game)), cause)
    return True


def carried_over(game: Game, deadline: datetime, since: datetime, until: datetime) -> datetime:
    """Returns the deadline that leaves as much play from `until` as there was from `since`."""
    return game.schedule.carried_over(deadline, since, until, game.campaign.timezone)


def leaving(game: Game, deadline: datetime, at_least: timedelta) -> datetime:
    """Returns the deadline, or a later one if orders would close sooner than that from now."""
    shortfall = game.now + at_least - with_grace(game, deadline)
    return deadline + max(shortfall, timedelta())
