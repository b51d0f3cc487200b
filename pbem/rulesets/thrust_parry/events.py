"""What can be decided, and how each decision moves the position."""

from typing import Annotated, Literal

from pydantic import Field

from pbem.engine.values import Frozen, SeatId
from pbem.rulesets.thrust_parry.position import Argument, Position, Resolution, Result, Thrust
from pbem.rulesets.thrust_parry.rulings import Rulings
from pbem.rulesets.thrust_parry.setup import Team


class Argued(Frozen):
    """Records a new or rewritten argument."""

    kind: Literal["argued"] = "argued"
    argument: Argument


class Withdrawn(Frozen):
    """Records that an argument no longer stands."""

    kind: Literal["withdrawn"] = "withdrawn"
    number: int


class Delegated(Frozen):
    """Records who may make this turn's collaboration [14]."""

    kind: Literal["delegated"] = "delegated"
    to: SeatId


class Ruled(Frozen):
    """Records the arbiter's rulings so far, whole."""

    kind: Literal["ruled"] = "ruled"
    rulings: Rulings


class DiceRolled(Frozen):
    """Records how each pending thrust was resolved."""

    kind: Literal["rolled"] = "rolled"
    resolutions: tuple[Resolution, ...]


class Published(Frozen):
    """Records the end of a turn, and what the next one starts from."""

    kind: Literal["published"] = "published"
    morale: dict[Team, int]
    tracks: dict[str, int]
    pending: tuple[Thrust, ...]
    result: Result


class Concluded(Frozen):
    """Records the arbiter's verdict."""

    kind: Literal["concluded"] = "concluded"
    result: Result


class Reset(Frozen):
    """Records an amendment or a rewind by its whole result."""

    kind: Literal["reset"] = "reset"
    position: Position


Event = Annotated[
    Argued | Withdrawn | Delegated | Ruled | DiceRolled | Published | Concluded | Reset,
    Field(discriminator="kind"),
]


def apply(position: Position, event: Frozen) -> Position:
    """Returns the position after an event."""
    match event:
        case Argued(argument=argument):
            cleared = _without(position, argument.number)
            arguments = sorted([*cleared.arguments, argument], key=lambda a: a.number)
            next_number = max(position.next_number, argument.number + 1)
            return cleared.model_copy(
                update={"arguments": tuple(arguments), "next_number": next_number}
            )
        case Withdrawn(number=number):
            return _without(position, number)
        case Delegated(to=seat):
            return position.model_copy(update={"delegate": seat})
        case Ruled(rulings=rulings):
            return position.model_copy(update={"rulings": rulings})
        case DiceRolled(resolutions=resolutions):
            return position.model_copy(update={"resolutions": resolutions})
        case Published():
            return Position(
                setup=position.setup,
                morale=event.morale,
                tracks=event.tracks,
                turn=position.turn + (event.result == "in_progress"),
                next_number=position.next_number,
                pending=event.pending,
                result=event.result,
            )
        case Concluded(result=result):
            return position.model_copy(update={"result": result})
        case Reset():
            return event.position
    raise TypeError(f"not an event of this game: {event!r}")


def _without(position: Position, number: int) -> Position:
    return position.model_copy(
        update={
            "arguments": tuple(a for a in position.arguments if a.number != number),
            "rulings": position.rulings.without(number),
        }
    )
