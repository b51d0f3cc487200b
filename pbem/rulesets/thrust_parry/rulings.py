"""What the arbiter has ruled so far this turn. Any part may still be missing."""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Literal

from pbem.engine.texts import TextId
from pbem.engine.values import Frozen, SeatId
from pbem.rulesets.thrust_parry.setup import Team
from pbem.rulesets.thrust_parry.strength import (
    SCOPE_STEPS,
    BaseStrength,
    Scope,
    Strength,
    shifted_strength,
)

Outcome = Literal["happens", "modified", "lapsed"]
Ground = Literal["a", "b", "c"]

MAX_STEPS = 10
MAX_ADJUSTMENTS = 10
# All that four conditions can come to. odds.js has the same limit.
MAX_CASES = 16


class Condition(Frozen):
    """Names another thrust's outcome, on which an adjustment depends [15]."""

    thrust: int
    outcome: Outcome


class Adjustment(Frozen):
    """Moves a parry's strength by some steps, for a public reason [1, 15]."""

    by: int
    reason: TextId | None = None
    condition: Condition | None = None

    def applies(self, outcomes: Mapping[int, Outcome]) -> bool:
        """Says whether its condition, if it has one, is met by these outcomes."""
        return not self.condition or outcomes.get(self.condition.thrust) == self.condition.outcome


class Rating(Frozen):
    """Holds the arbiter's judgement of a parry [8, 9]."""

    strength: BaseStrength | None = None
    scope: Scope | None = None
    reason: TextId | None = None
    adjustments: tuple[Adjustment, ...] = ()

    @property
    def conditions(self) -> list[Condition]:
        """Returns the distinct conditions of its adjustments."""
        return list(dict.fromkeys(a.condition for a in self.adjustments if a.condition))

    @property
    def cases(self) -> list[dict[int, Outcome]]:
        """Returns each way for its conditions to hold together, as outcomes by thrust, none first.

        If there are too many to read, it gives each condition alone, then the worst and best case.
        """
        choices: dict[int, list[dict[int, Outcome]]] = {}
        for condition in self.conditions:
            choices.setdefault(condition.thrust, [{}]).append({condition.thrust: condition.outcome})
        groups = list(choices.values())
        alone = [[case] for group in groups for case in group[1:]]
        if prod(map(len, groups)) <= MAX_CASES:
            mixed = [list(parts) for parts in product(*groups)]
        else:
            mixed = [[pick(group, key=self._steps) for group in groups] for pick in (min, max)]
        merged = [{n: end for part in parts for n, end in part.items()} for parts in alone + mixed]
        together = sorted((case for case in merged if len(case) > 1), key=len)
        return [{}, *merged[: len(alone)], *together]

    def final(self, outcomes: Mapping[int, Outcome]) -> Strength | None:
        """Returns the strength, given how other thrusts ended, or None while it is unfinished."""
        if self.strength is None or self.scope is None:
            return None
        return shifted_strength(self.strength, SCOPE_STEPS[self.scope] + self._steps(outcomes))

    def _steps(self, outcomes: Mapping[int, Outcome]) -> int:
        return sum(a.by for a in self.adjustments if a.applies(outcomes))


class ThrustRuling(Frozen):
    """Holds the ruling on a new thrust: by default valid, and for the opposing leader [4, 5]."""

    invalid: Ground | None = None
    assignee: SeatId | None = None
    after: int | None = None
    reason: TextId | None = None


class Shift(Frozen):
    """Holds a change of morale or of a track, with its reason."""

    by: int = 0
    reason: TextId | None = None


class Rulings(Frozen):
    """Holds all that the arbiter has ruled in the turn in play."""

    # Locked by the roll. Ratings go by the parry's number, preconditions by the linked thrust's.
    ratings: dict[int, Rating] = {}
    preconditions: dict[int, bool] = {}
    # Open until the report is published.
    thrusts: dict[int, ThrustRuling] = {}
    morale: dict[Team, Shift] = {}
    tracks: dict[str, Shift] = {}
    narration: TextId | None = None

    def rating(self, parry: int) -> Rating:
        """Returns a parry's rating, which is blank if it has none."""
        return self.ratings.get(parry, Rating())

    def thrust(self, number: int) -> ThrustRuling:
        """Returns a new thrust's ruling, or the default one."""
        return self.thrusts.get(number, ThrustRuling())

    def without(self, argument: int) -> "Rulings":
        """Returns the rulings with none on this argument."""
        return self.model_copy(
            update={
                "ratings": {n: r for n, r in self.ratings.items() if n != argument},
                "thrusts": {n: r for n, r in self.thrusts.items() if n != argument},
            }
        )
