"""An arbiter's say over time: more of it, less, a pause or a second chance. No phase changes."""

from pbem.db.tables import REVIEWING, Phase, Seat
from pbem.engine.durations import Duration
from pbem.i18n import _
from pbem.record.entries import Hurried
from pbem.services.core.channel import channels_of, notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.notices import campaign as notices
from pbem.services.turn import clock, lateness
from pbem.services.turn.lifecycle import follow_up


def extend(game: Game, length: Duration) -> None:
    """Gives the open turn more time."""
    _require_open_orders(game)
    clock.extend(game, length)


def shorten(game: Game, length: Duration) -> None:
    """Takes time from the open turn, on the record."""
    _require_open_orders(game)
    if game.campaign.paused_at:
        raise RefusedError(_("Resume the campaign first."))
    if not clock.shorten(game, length):
        raise RefusedError(
            _("The deadline is too near to shorten: players need time to hear of it and write.")
        )
    game.add_to_record(Hurried(turn=game.status.turn, how="shorten"))
    # A digest that was to bring a call may now come too late.
    for channel in channels_of(game.site):
        channel.release_calls(game)
    follow_up(game)


def pause(game: Game) -> None:
    """Stops the clock of a campaign that is in play."""
    if not game.campaign.paused_at and game.campaign.phase not in (Phase.LOBBY, Phase.ENDED):
        clock.pause(game)
        lateness.pause(game)


def resume(game: Game) -> None:
    """Starts the clock of a paused campaign."""
    if game.campaign.paused_at:
        clock.resume(game)
        lateness.resume(game)


def close_early(game: Game) -> str | None:
    """Brings the deadline forward to now. Returns why not, if it has sent calls instead."""
    _require_open_orders(game)
    if game.campaign.paused_at:
        raise RefusedError(_("Resume the campaign first."))
    if uncalled := [s for channel in channels_of(game.site) for s in channel.release_calls(game)]:
        return _(
            "The call to %(names)s was waiting for a digest, and has only just been sent. "
            "Close again to close even so.",
            names=", ".join(seat.name for seat in uncalled),
        )
    clock.bring_deadline_forward(game)
    return None


def send_back(game: Game, seat: Seat, length: Duration) -> None:
    """Reopens one seat, until it is ready or the time is up."""
    if game.campaign.phase == Phase.ORDERS or not (game.may_change_orders and seat.occupant):
        raise RefusedError(_("That order cannot be sent back now."))
    seat.ready_turn = 0
    clock.reopen_seat(game, seat, length)
    lateness.wait_for_player(game, seat.reopened_until or game.now)


def stop_waiting(game: Game) -> None:
    """Ends every second chance now."""
    seats = game.awaited if game.campaign.phase in REVIEWING else []
    clock.close_seats(game, seats)
    for seat in seats:
        notify(notices.SecondChanceEnded(game, seat))


def _require_open_orders(game: Game) -> None:
    if game.campaign.phase != Phase.ORDERS:
        raise RefusedError(_("No orders are open just now."))
