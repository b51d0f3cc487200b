"""Players and an arbiter who know a game only by the examples of its keywords."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from pbem.engine.keywords import Keyword
from pbem.engine.orders import Order
from pbem.engine.protocol import Ruleset
from pbem.engine.values import SeatId
from pbem.orders.names import Names
from pbem.orders.parser import Reading, parse

# Every text holds the first and some orders name the second, so a position must hold neither.
PROSE = "zeppelins"
STRANGER = "Zacarias"


def read_example(ruleset: Ruleset[Any], keyword: Keyword, arbiter: bool) -> Reading:
    """Parses a keyword's example, in the reader's language, with a text if it takes one."""
    text = f"We bring the {PROSE}."
    if "…" in keyword.example:
        written = keyword.example.replace("…", text)
    else:
        written = keyword.example + (f"\n{text}" if keyword.text == "required" else "")
    return parse(written, arbiter, ruleset.name, Names(["Ana"], []))


class Improviser:
    """Makes up orders from the keywords' examples, with other numbers, names and texts."""

    def __init__(self, ruleset: Ruleset[Any], names: Sequence[SeatId], chance: Random) -> None:
        self._names, self._chance = names, chance
        self.players_examples = _examples(ruleset, ruleset.players_keywords, arbiter=False)
        self.arbiters_examples = _examples(ruleset, ruleset.arbiters_keywords, arbiter=True)

    def prose(self) -> str:
        """Returns a text that is unlike the last."""
        return f"We bring {self._chance.randrange(10**6)} {PROSE}."

    def vary(self, keyword: Keyword, example: Order, numbers: Sequence[int]) -> Order:
        """Returns the example aimed at one of these numbers, with a new text and name."""
        order = replace(example, text="" if keyword.text == "none" else self.prose())
        if order.target is not None and numbers:
            order = replace(order, target=self._chance.choice(numbers))
        if order.name is not None and not keyword.own_name:
            # The server turns a name into a seat or a team if it can, and else passes it on.
            order = replace(order, name=self._chance.choice([*self._names, STRANGER]))
        return order


def _examples(
    ruleset: Ruleset[Any], keywords: Sequence[Keyword], arbiter: bool
) -> list[tuple[Keyword, Order]]:
    return [(k, order) for k in keywords for order in read_example(ruleset, k, arbiter).orders]
