"""The state of play. It holds the present turn only, so it does not grow with the campaign."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pbem.engine.texts import TextId
from pbem.engine.values import Frozen, SeatId
from pbem.rulesets.thrust_parry.rulings import Outcome, Rating, Rulings
from pbem.rulesets.thrust_parry.setup import (
    STARTING_MORALE,
    TEAMS,
    HouseRules,
    Setup,
    Team,
    set_up,
)
from pbem.rulesets.thrust_parry.strength import Strength

ParryKind = Literal["parry", "desperate", "collaboration"]
ArgumentKind = Literal["thrust", ParryKind]
PARRY_KINDS: tuple[ParryKind, ...] = ("parry", "desperate", "collaboration")
Posture = Literal["attacker", "defender"]
Result = Literal["in_progress", "arbiter_decides", "A", "B", "draw"]


class Argument(Frozen):
    """Holds a thrust or a parry of the turn in play."""

    number: int
    kind: ArgumentKind
    author: SeatId
    text: TextId
    target: int | None = None
    # The arbiter or stand-in who entered it, if not its author.
    scribe: SeatId | None = None


class Thrust(Frozen):
    """Holds a valid thrust, which the other team may answer [5]."""

    number: int
    author: SeatId
    text: TextId
    assignee: SeatId
    after: int | None = None


class Resolution(Frozen):
    """Holds what came of a pending thrust, and the rating and dice that decided it."""

    thrust: Thrust
    outcome: Outcome
    precondition: bool | None = None
    parry: Argument | None = None
    rating: Rating | None = None
    # None without a parry, or if the parry was moot.
    strength: Strength | None = None
    dice: tuple[int, ...] = ()


class Position(Frozen):
    """Holds the state of play."""

    setup: Setup
    morale: dict[Team, int]
    tracks: dict[str, int]
    turn: int = 1
    next_number: int = 1
    pending: tuple[Thrust, ...] = ()
    arguments: tuple[Argument, ...] = ()
    delegate: SeatId | None = None
    rulings: Rulings = Rulings()
    # None until the roll.
    resolutions: tuple[Resolution, ...] | None = None
    result: Result = "in_progress"

    @property
    def team(self) -> Team:
        """Returns the team whose turn it is [2]."""
        return "A" if self.turn % 2 else "B"

    @property
    def members(self) -> tuple[SeatId, ...]:
        """Returns the acting team's seats, the leader first."""
        return self.setup.teams[self.team]

    @property
    def special(self) -> bool:
        """Says whether this is the extra turn in which team A only answers [3]."""
        return self.turn > 2 * self.setup.rounds

    @property
    def posture(self) -> Posture:
        """Returns whether the acting team is the attacker or the defender [14]."""
        return "defender" if 2 * len(self.pending) > len(self.members) else "attacker"

    @property
    def rolled(self) -> bool:
        """Says whether this turn's thrusts have been resolved."""
        return self.resolutions is not None

    @property
    def collaborator(self) -> SeatId:
        """Returns who may make the collaboration: the delegate, or else the leader [14]."""
        return self.delegate or self.setup.leader(self.team)

    @property
    def thrusts(self) -> list[Argument]:
        """Returns this turn's new thrusts."""
        return [argument for argument in self.arguments if argument.kind == "thrust"]

    @property
    def parries(self) -> dict[int, Argument]:
        """Returns this turn's parries, by the number of the thrust that each answers."""
        return {a.target: a for a in self.arguments if a.target is not None}

    def assigned_to(self, seat: SeatId) -> list[int]:
        """Returns the numbers of the pending thrusts that this seat may parry [5]."""
        return [thrust.number for thrust in self.pending if thrust.assignee == seat]

    def arguments_left(self, seat: SeatId) -> int:
        """Returns how many more thrusts or ordinary parries this seat may make [3, 12]."""
        spent = [a for a in self.arguments if a.author == seat and a.kind in ("thrust", "parry")]
        return (1 if self.special else self.setup.arguments_per_turn) - len(spent)


def opening(teams: Mapping[Any, Sequence[SeatId]], rules: HouseRules) -> Position:
    """Returns the position before turn 1."""
    morale = {team: rules.morale.get(team, STARTING_MORALE) for team in TEAMS}
    setup = set_up(teams, rules)
    return Position(setup=setup, morale=morale, tracks={t.key: t.start for t in setup.tracks})
