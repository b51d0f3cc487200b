"""The arbiter's written commands that keep a game moving: nudges, deadlines, seats and rounds."""

import re
from dataclasses import replace

from pbem.db.tables import Seat
from pbem.engine.orders import Order
from pbem.engine.texts import fold
from pbem.i18n import _
from pbem.orders.talk import is_courtesy
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.names import seat_named, team_named
from pbem.services.intake.submission import Intake
from pbem.services.seats import resizing
from pbem.services.turn import nudges, pacing
from pbem.services.turn.review import length_of

_EVERYONE = ("all", "everyone", "everybody", "todos", "todas")
_AND = re.compile(r", *| (?:y|e|and|&) (?:a )?", re.I)


def steer(intake: Intake, order: Order) -> Order:
    """Carries out one of these commands, and returns it as it was understood."""
    game = intake.game
    if order.text and is_courtesy(order.text, intake.names):
        intake.receipt.left_out.append(order.text)
        order = replace(order, text="")
    match order.kind:
        case "nudge":
            return _nudge(game, order)
        case "shorten":
            pacing.shorten(game, length_of(str(order.details["duration"])))
            return order
        case "add_seat":
            return replace(order, name=resizing.add_seat(game, _team(game, order), order.text).key)
        case "retire_seat":
            seat = named_seat(game, order.name or "")
            understood = replace(order, name=seat.name or seat.character or seat.key)
            resizing.retire_seat(game, seat, order.text)
            return understood
    more = int(order.details.get("by", order.details.get("more", 0)))
    rounds = int(order.details.get("rounds", resizing.rounds_of(game) + more))
    resizing.set_rounds(game, rounds, order.text)
    return replace(order, name=str(rounds))


def _nudge(game: Game, order: Order) -> Order:
    # In "NUDGE: Ana", what follows the colon is whom to nudge, and no words for them.
    if not order.name and seat_named(order.text, game.players):
        order = replace(order, name=order.text, text="")
    name = order.name or ""
    is_for_all = not name or fold(name) in _EVERYONE
    names = [name] if seat_named(name, game.players) else _AND.split(name)
    seats = nudges.nudge(
        game, [] if is_for_all else [named_seat(game, n) for n in names], order.text
    )
    return replace(order, name=", ".join(seat.name for seat in seats))


def named_seat(game: Game, name: str) -> Seat:
    """Returns the seat with this player, character or id. A question about one names none."""
    if "?" not in name and (key := seat_named(name.upper(), game.players)):
        return game.seats[key]
    raise RefusedError(
        _(
            "“%(name)s” does not tell which seat you mean. Name one of these: %(choices)s.",
            name=name,
            choices=", ".join(seat.name or seat.key for seat in game.players),
        )
    )


def _team(game: Game, order: Order) -> str:
    names = game.campaign.team_names
    if len(names) == 1:
        return next(iter(names))
    if order.name and (team := team_named(game, order.name)):
        return team
    choices = ", ".join(names.values())
    raise RefusedError(_("Name the team after the keyword: %(choices)s.", choices=choices))
