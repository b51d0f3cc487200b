"""What one seat may know of the turn in play, and what it may do."""

from collections.abc import Iterator

from pbem.engine.orders import Order
from pbem.engine.protocol import Give
from pbem.engine.values import ARBITER, Frozen, SeatId
from pbem.rulesets.thrust_parry.orders import give
from pbem.rulesets.thrust_parry.position import (
    PARRY_KINDS,
    Argument,
    ArgumentKind,
    Position,
    Posture,
    Result,
    Thrust,
)
from pbem.rulesets.thrust_parry.report import Report, TrackReading, report_of, track_readings
from pbem.rulesets.thrust_parry.rulings import Rulings
from pbem.rulesets.thrust_parry.setup import Team, opponent


class Option(Frozen):
    """Holds an argument that the seat may write now. A thrust with a target rewrites that one."""

    kind: ArgumentKind
    target: int | None = None


class View(Frozen):
    """Holds what one seat may know and do."""

    turn: int
    rounds: int
    team: Team
    opponent: Team
    special: bool
    posture: Posture
    morale: dict[Team, int]
    tracks: tuple[TrackReading, ...]
    pending: tuple[Thrust, ...]
    result: Result
    # For the acting team and the arbiter.
    arguments: tuple[Argument, ...] = ()
    collaborator: SeatId | None = None
    # For the acting player.
    own: tuple[Argument, ...] = ()
    options: tuple[Option, ...] = ()
    delegates: tuple[SeatId, ...] = ()
    arguments_left: int = 0
    # For the arbiter.
    rulings: Rulings | None = None
    preview: Report | None = None

    @property
    def thrusts(self) -> list[Argument]:
        """Returns the new thrusts that the seat may see."""
        return [argument for argument in self.arguments if argument.kind == "thrust"]

    def parry_of(self, thrust: int | None) -> Argument | None:
        """Returns the parry that answers a thrust, if the seat may see one."""
        return next((a for a in self.arguments if thrust is not None and a.target == thrust), None)

    def ways_to_parry(self, thrust: int) -> list[ArgumentKind]:
        """Returns the kinds of parry with which the seat may answer a thrust."""
        return [o.kind for o in self.options if o.kind != "thrust" and o.target == thrust]


def view(position: Position, seat: SeatId) -> View:
    """Returns what a seat may know. A team's arguments are hidden from its opponents."""
    seen = View(
        turn=position.turn,
        rounds=position.setup.rounds,
        team=position.team,
        opponent=opponent(position.team),
        special=position.special,
        posture=position.posture,
        morale=position.morale,
        tracks=tuple(track_readings(position, shifted=False)),
        pending=position.pending,
        result=position.result,
    )
    if seat != ARBITER and seat not in position.members:
        return seen
    collaborator = position.collaborator if position.posture == "defender" else None
    seen = seen.model_copy(update={"arguments": position.arguments, "collaborator": collaborator})
    if seat == ARBITER:
        return seen.model_copy(
            update={
                "rulings": position.rulings,
                "preview": report_of(position) if position.rolled else None,
            }
        )
    if not position.parries:
        # No die was at stake, so the arbiter can still go back and enter an order.
        position = position.model_copy(update={"resolutions": None})
    may_delegate = _allowed(position, seat, Order("delegate", name=seat))
    return seen.model_copy(
        update={
            "own": tuple(a for a in position.arguments if a.author == seat),
            "options": tuple(_options(position, seat)),
            "delegates": position.members if may_delegate else (),
            "arguments_left": position.arguments_left(seat),
        }
    )


def awaited(position: Position) -> list[SeatId]:
    """Returns those with something to decide: everyone, except in the special turn."""
    if not position.special:
        return list(position.members)
    involved = {thrust.assignee for thrust in position.pending}
    if position.posture == "defender":
        involved |= {position.collaborator, position.setup.leader(position.team)}
    return [seat for seat in position.members if seat in involved]


def _options(position: Position, seat: SeatId) -> Iterator[Option]:
    # Asking the rules themselves means that what is offered cannot differ from what is accepted.
    candidates = [
        *(Option(kind=kind, target=t.number) for t in position.pending for kind in PARRY_KINDS),
        *(Option(kind="thrust", target=t.number) for t in position.thrusts if t.author == seat),
        Option(kind="thrust"),
    ]
    for option in candidates:
        if _allowed(position, seat, Order(option.kind, option.target, "…", details={"new": True})):
            yield option


def _allowed(position: Position, seat: SeatId, order: Order) -> bool:
    return not give(position, Give(seat, order)).refusals
