"""Tall Tales. Each turn everyone tells the tavern a tale, and a die says if it is believed."""

from collections.abc import Mapping

from pydantic import Field

from pbem.engine.keywords import Keyword
from pbem.engine.orders import Order
from pbem.engine.simple import Argument, Position, Settings, SimpleRuleset
from pbem.engine.values import DRAW, Refusal, SeatId
from pbem.i18n import N_, _


class HouseRules(Settings):
    """Adds the tavern's doubt to the number of turns."""

    doubt: int = Field(3, ge=1, le=4, title=N_("The lowest die that is believed"))


class TallTales(SimpleRuleset):
    """Plays a contest of safe boasts and risky whoppers."""

    name = "tall-tales"
    title = "Tall Tales"
    settings = HouseRules
    players_keywords = (
        Keyword("boast", "ALARDE", "BOAST", text="required", argument=True, wordings="presumo"),
        Keyword("whopper", "TROLA", "WHOPPER", text="required", argument=True),
    )

    def instructions(self, kind: str) -> str:
        """Returns what each kind of tale stands to win."""
        if kind == "whopper":
            return _("A wild tale. It needs 2 more on the die, and wins 3 points or loses 1.")
        return _("A tale of your deeds. It wins 1 point if it is believed.")

    def objection(self, position: Position, seat: SeatId, order: Order) -> Refusal | None:
        """Refuses a whopper in the first turn."""
        return Refusal("too_sober") if order.kind == "whopper" and position.turn == 1 else None

    def explain(self, refusal: Refusal, names: Mapping[SeatId, str]) -> str:
        """Returns the game's one refusal in words, and leaves the others to the base class."""
        if refusal.code == "too_sober":
            return _("The tavern is too sober for a whopper in turn 1. Send a BOAST.")
        return super().explain(refusal, names)

    def points(self, position: Position, argument: Argument) -> int:
        """Returns what a tale wins or loses."""
        margin = argument.dice[0] - position.settings["doubt"]
        if argument.kind == "whopper":
            return 3 if margin >= 2 else -1
        return 1 if margin >= 0 else 0

    def outcome(self, argument: Argument) -> str:
        """Returns how the tavern takes a tale."""
        return _("The tavern believes it.") if argument.points > 0 else _("The tavern laughs.")

    def winners(self, position: Position) -> list[str]:
        """Returns the teams with the best score, and a draw if there are several."""
        best = [t for t, score in position.scores.items() if score == max(position.scores.values())]
        return best if len(best) == 1 else [*best, DRAW]
