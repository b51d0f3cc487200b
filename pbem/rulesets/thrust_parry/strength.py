"""The scale of strengths and what each needs from the dice [8-10]."""

from collections.abc import Callable
from fractions import Fraction
from typing import Literal, get_args

BaseStrength = Literal[
    "extremely_weak", "very_weak", "weak", "average", "strong", "very_strong", "extremely_strong"
]
Strength = Literal["automatic_failure", BaseStrength, "automatic_success"]
Scope = Literal["a", "b", "c", "d", "e"]

BASE_STRENGTHS: tuple[BaseStrength, ...] = get_args(BaseStrength)
SCALE: tuple[Strength, ...] = get_args(Strength)
SCOPE_STEPS: dict[Scope, int] = {"a": -2, "b": -1, "c": 0, "d": 1, "e": 2}
LOWEST_WINNING_DIE: dict[Strength, int] = {
    "very_weak": 6,
    "weak": 5,
    "average": 4,
    "strong": 3,
    "very_strong": 2,
}


def shifted_strength(base: BaseStrength, steps: int) -> Strength:
    """Returns the strength some steps from `base`, stopping at the automatic results [9]."""
    return SCALE[max(0, min(len(SCALE) - 1, SCALE.index(base) + steps))]


def attempt(strength: Strength, die: Callable[[int], int]) -> tuple[bool, tuple[int, ...]]:
    """Returns whether a parry succeeds, and the dice that it took to know [10]."""
    if strength in ("automatic_success", "automatic_failure"):
        return strength == "automatic_success", ()
    first = die(1)
    if strength == "extremely_strong":
        dice = (first, die(2)) if first == 1 else (first,)
        return dice != (1, 1), dice
    if strength == "extremely_weak":
        dice = (first, die(2)) if first == 6 else (first,)
        return dice == (6, 6), dice
    return first >= LOWEST_WINNING_DIE[strength], (first,)


def chance(strength: Strength) -> Fraction:
    """Returns the probability that a parry of this strength succeeds."""
    throws = [{1: first, 2: second} for first in range(1, 7) for second in range(1, 7)]
    return Fraction(sum(attempt(strength, throw.__getitem__)[0] for throw in throws), len(throws))
