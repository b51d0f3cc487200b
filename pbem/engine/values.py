"""The small values that rulesets and the server exchange."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

SeatId = str
ARBITER: SeatId = "arbiter"
# The winner of a game that nobody wins.
DRAW = "draw"
# The winner of a game that everyone loses.
NOBODY = "nobody"
# What stands between those who share a victory, as in "P1+P3".
AND = "+"
# The key under which a game with no teams has all its players, whose seats are P1, P2…
ALL_PLAYERS = "P"

Json = dict[str, Any]
# A web form. The names of fields that hold prose start with TEXT_FIELD.
Fields = Mapping[str, str]
TEXT_FIELD = "text."


class Frozen(BaseModel):
    """Is the base of positions, events and reports, which never change once they are made."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: object) -> Self:
        """Returns a copy with these fields replaced."""
        return self.model_copy(update=changes)

    def as_json(self) -> Json:
        """Returns the value as it is stored."""
        return self.model_dump(mode="json")


@dataclass(frozen=True)
class Refusal:
    """Says why something cannot be done. `facts` are what the explanation needs."""

    code: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    # The name of the field of the game's form in which it is mended, if there is one.
    at_fault: str = field(default="", compare=False)
