"""The shape of a script."""

from typing import Annotated, Any, Literal

from pydantic import Field

from pbem.engine.written import AnyCase, DiceSecret, Name, Prose, Written
from pbem.rulesets.thrust_parry.position import ArgumentKind
from pbem.rulesets.thrust_parry.rulings import Ground, Outcome
from pbem.rulesets.thrust_parry.setup import HouseRules, WrittenTeam
from pbem.rulesets.thrust_parry.strength import BaseStrength, Scope


class ScriptOrder(Written):
    """Holds one order of a script, under an id of its own."""

    id: Name
    by: Name
    kind: Annotated[Literal[ArgumentKind, "delegate", "withdraw"], AnyCase]
    text: Prose = ""
    target: Name | None = None
    to: Name | None = None


class ScriptCondition(Written):
    """Holds an adjustment that depends on how another thrust ends."""

    thrust: Name
    outcome: Annotated[Outcome, AnyCase]
    by: int


class ScriptRuling(Written):
    """Holds a script's ruling on a thrust or a parry."""

    reason: Prose = ""
    assign: Name | None = None
    invalid: Annotated[Ground, AnyCase] | None = None
    after: Name | None = None
    precondition: Annotated[Literal["met", "unmet"], AnyCase] | None = None
    strength: Annotated[BaseStrength, AnyCase] | None = None
    scope: Annotated[Scope, AnyCase] | None = None
    adjust: int = 0
    adjust_if: ScriptCondition | None = None
    dice: list[Annotated[int, Field(ge=1, le=6)]] | None = None


class ScriptTurn(Written):
    """Holds one turn's orders and rulings."""

    secret: DiceSecret | None = None
    orders: list[ScriptOrder] = []
    rulings: dict[Name, ScriptRuling] = {}
    morale: dict[WrittenTeam, int] = {}
    tracks: dict[Name, int] = {}
    narration: Prose = ""


class Script(HouseRules):
    """Holds a whole script: teams, house rules and turns."""

    ruleset: str
    slug: Name = "example"
    teams: dict[WrittenTeam, list[Name]]
    turns: list[ScriptTurn] = []
    expect: Any = None
