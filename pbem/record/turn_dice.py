"""One turn's dice, in the form that rulesets take."""

from pbem import dice
from pbem.engine.protocol import Dice
from pbem.engine.texts import TextId, hex_digest


def turn_dice(slug: str, turn: int, secret: str | None) -> Dice:
    """Returns the function that throws a turn's dice from its secret, or from a new one."""
    key = secret or dice.new_secret()

    def die(number: int, text: TextId, nth: int) -> int:
        return dice.throw(key, slug, turn, number, hex_digest(text), nth).face

    return die
