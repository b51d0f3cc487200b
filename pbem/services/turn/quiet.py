"""Whether the turn has gone quiet: whoever is still awaited seems only to have forgotten READY."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.db.tables import Phase, Seat
from pbem.services.core.channel import channels_of, notify
from pbem.services.core.game import Game
from pbem.services.notices.timing import QuietTimeBegun
from pbem.services.texts.proposals import seats_with_unsettled_texts
from pbem.services.turn.timers import NOTICEABLE_SHARE, is_overdue, set_quiet_time
from pbem.services.views.timing import quiet_closing

# One silent turn may be a busy week, or one that the arbiter closed early.
_SILENT_TURNS = 2


def is_quiet(game: Game) -> bool:
    """Says whether the quiet time should be running.

    Nothing secret has a part in it, since the arbiter and the other players see it start and stop.
    """
    campaign, turn = game.campaign, game.status.turn
    if campaign.phase != Phase.ORDERS or campaign.paused_at or campaign.closed_early:
        return False
    awaited, players = game.awaited, game.players
    if not awaited or any(seat.wants_wait for seat in players):
        return False
    if not all(seat.has_sent or _has_stopped_playing(game, seat) for seat in awaited):
        return False
    if not any(seat.has_sent or seat.ready_turn == turn for seat in players):
        return False
    # Our guess at what someone meant must not shorten their time.
    return game.schedule.quiet_length is not None and not (
        set(awaited) & set(seats_with_unsettled_texts(game))
    )


def forget_turn(seat: Seat) -> None:
    """Clears what the seat has sent and asked for, as a new turn or a new holder needs."""
    seat.has_sent = seat.wants_wait = False
    seat.time_request = None


def _has_stopped_playing(game: Game, seat: Seat) -> bool:
    """Says whether the seat let its last two turns pass, and has not been heard from since."""
    status = game.status
    # Teams may take turns, so that a seat's own lie further back.
    since = max(seat.present_turn + 1, status.turn - _SILENT_TURNS * len(status.teams))
    missed = sum(turn >= since for turn in seat.missed_turns)
    return missed >= _SILENT_TURNS and not seat.is_away(game.now)


def review_quiet_time(game: Game, restart: bool = False, told: Sequence[Seat] = ()) -> None:
    """Starts, restarts or stops the quiet time, as the open turn now stands.

    When it starts, the awaited are warned, but for those who are being `told` some other way.
    """
    campaign, length = game.campaign, game.schedule.quiet_length
    was_running = campaign.quiet_until is not None
    if not (length and is_quiet(game)):
        if was_running:
            set_quiet_time(game, None)
    elif restart or not was_running:
        set_quiet_time(game, game.schedule.play_ends(length, game.now, campaign.timezone))
        for seat in game.awaited if quiet_closing(campaign) and not was_running else ():
            if seat not in told:
                notify(QuietTimeBegun(game, seat))


def prolong_quiet_time(game: Game) -> bool:
    """Keeps orders open if the quiet time no longer holds, or if word of it was slow to leave.

    Returns whether it did.
    """
    campaign, length = game.campaign, game.schedule.quiet_length
    if not quiet_closing(campaign) or campaign.closed_early or is_overdue(game, game.now):
        return False
    review_quiet_time(game)
    if length and campaign.quiet_until:
        slack = timedelta(seconds=length.total * NOTICEABLE_SHARE)
        for channel in channels_of(game.site):
            if warned_at := channel.warned_at(game):
                owed = game.schedule.play_ends(length, warned_at, campaign.timezone)
                if owed > campaign.quiet_until + slack:
                    set_quiet_time(game, owed)
    return bool(campaign.due_at and campaign.due_at > game.now)
