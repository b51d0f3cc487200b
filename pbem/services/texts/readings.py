"""What a text could be: the orders that the rules would take it as, the likeliest first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from pbem.db.chains import load_texts
from pbem.db.tables import Phase, Seat
from pbem.engine.keywords import Keyword
from pbem.engine.orders import Order
from pbem.engine.protocol import Give, Passage, Rewind
from pbem.engine.texts import fold
from pbem.engine.values import Frozen, Refusal, SeatId
from pbem.orders.names import telling_words
from pbem.services.core import history
from pbem.services.core.game import Game
from pbem.services.core.names import seats_named

# The start of a text is enough to tell what it is about.
_COMPARED_LENGTH = 4_000
# Words this long seldom match by chance, and this much of them survives most endings.
_STEM = 5
_COMMON = re.compile(
    "porqu|cuand|donde|todos|todas|antes|despu|mient|tambi|nuest|entre|sobre|hasta|desde|tiene"
    "|puede|their|there|which|befor|after|becau|while|would|about|every"
)
_OWN_DEED = re.compile(r"\W*(?:we|nosotr[oa]s|(?:nos )?\w+[aei]mos)\b")
_OBJECTION = re.compile(r"\W*(?:pero|no|sin embargo|en realidad|but|however|actually)\b")


@dataclass(frozen=True)
class Trial:
    """What the rules would do with some orders."""

    refusal: Refusal | None = None
    # Of the argument that the last order would write.
    number: int | None = None
    # A text that stands would go; and there would be more arguments than before.
    displaces: bool = False
    adds: bool = False
    changes: bool = False


def try_orders(game: Game, seat: Seat, *orders: Order) -> Trial:
    """Asks the rules about the orders, and changes nothing."""
    ruleset, position, number = game.ruleset, _open_position(game), None
    start = position
    for order in orders:
        decision = ruleset.decide(position, Give(seat.role, order))
        if decision.refusals:
            return Trial(decision.refusals[0])
        position, number = reduce(ruleset.apply, decision.events, position), decision.number
    before, after = ruleset.standing(start), ruleset.standing(position)
    displaces = not {(p.number, p.text) for p in before} <= {(p.number, p.text) for p in after}
    return Trial(None, number, displaces, len(after) > len(before), position != start)


def legal_readings(game: Game, seat: Seat, text: str, replacing: bool = False) -> list[Order]:
    """Returns each order that the text could be, the likeliest first, without the text itself.

    Unless `replacing`, none would take the place of an argument that stands.
    """
    if seat.key not in game.status.acting:
        return []
    published = latest_published(game)
    candidates = [
        (keyword, target)
        for keyword in game.ruleset.players_keywords
        if keyword.text != "none" and not keyword.secret and re.fullmatch(keyword.operands, "")
        for target in _targets(keyword, published)
    ]
    legal = []
    for keyword, target in candidates:
        trial = try_orders(game, seat, Order(keyword.kind, _number(target), text))
        if trial.refusal is None and (replacing or trial.adds):
            legal.append((keyword, target))
    if len(legal) > 1:
        likelihood = _Likelihood(game, text, published)
        legal.sort(key=lambda pair: -likelihood.of(*pair))
    return [Order(keyword.kind, _number(target)) for keyword, target in legal]


def nearest_reading(game: Game, seat: Seat, order: Order) -> Order | None:
    """Returns the order most like one that cannot be given as it is, among those that can."""
    readings = legal_readings(game, seat, order.text)
    author = order.details.get("author")
    named = targets_by_author(game, order) if author else [order.target] if order.target else []
    same_kind = [reading for reading in readings if reading.kind == order.kind]
    has_argued = any(passage.author == seat.key for passage in game.standing)
    choices = (
        [reading for reading in same_kind if reading.target in named]
        or [reading for reading in readings if reading.target in named]
        or same_kind
        or ([] if has_argued or named else readings)
    )
    return replace(choices[0], text=order.text) if choices else None


def targets_by_author(game: Game, order: Order) -> list[int]:
    """Returns the numbers of the arguments that this order could answer, by the name in it."""
    answered = [k.answers for k in game.ruleset.players_keywords if k.kind == order.kind]
    authors = seats_named(str(order.details["author"]), game.players)
    return [p.number for p in latest_published(game) if p.kind in answered and p.author in authors]


def targets_of(game: Game, orders: Sequence[Order]) -> dict[int, tuple[SeatId, str]]:
    """Returns the author and text of each published argument that one of the orders answers."""
    numbers = {order.target for order in orders} - {None}
    passages = [p for p in latest_published(game) if p.number in numbers] if numbers else []
    texts = load_texts(game.work.session, game.campaign, [passage.text for passage in passages])
    return {p.number: (p.author, texts.get(p.text, "")) for p in passages}


def latest_published(game: Game) -> Sequence[Passage]:
    """Returns the arguments of the report that this turn's orders may answer."""
    turn = min(game.campaign.turns_published, game.status.turn - 1)
    if turn < 1 or not any(keyword.answers for keyword in game.ruleset.players_keywords):
        return ()
    return history.report_index(game, turn).arguments


def is_secret_step(game: Game, seat: Seat) -> bool:
    """Says whether what the seat writes now may be something that the arbiter must not see."""
    others = [player.key for player in game.players if player is not seat][:2]
    return bool(game.status.ballot) or any(
        try_orders(game, seat, Order(keyword.kind, text="…", name=other)).refusal is None
        for keyword in game.ruleset.players_keywords
        if keyword.secret
        for other in others
    )


def _open_position(game: Game) -> Frozen:
    """A turn with nothing to roll for has skipped its roll, and would go back before it."""
    if game.campaign.phase != Phase.NARRATION or not game.may_change_orders:
        return game.position
    rewound = game.ruleset.decide(game.position, Rewind(None))
    return reduce(game.ruleset.apply, rewound.events, game.position)


def _targets(keyword: Keyword, published: Sequence[Passage]) -> Sequence[Passage | None]:
    return [p for p in published if p.kind == keyword.answers] if keyword.answers else [None]


def _number(target: Passage | None) -> int | None:
    return target.number if target else None


class _Likelihood:
    """Weighs the signs of what a text is. The weights only rank; a person confirms the choice."""

    def __init__(self, game: Game, text: str, published: Sequence[Passage]) -> None:
        self._game, self._text = game, fold(text[:_COMPARED_LENGTH])
        self._words = set(re.findall(r"\w+", self._text))
        self._opening = " ".join(re.findall(r"\w+", self._text)[:8])
        self._texts = load_texts(game.work.session, game.campaign, [p.text for p in published])
        self._usual_answer = next((k for k in game.ruleset.players_keywords if k.answers), None)

    def of(self, keyword: Keyword, target: Passage | None) -> float:
        is_named = any(f" {phrase} " in f" {self._opening} " for phrase in keyword.phrases)
        score = 4.0 * is_named
        if target is None:
            return score + 0.5 + bool(_OWN_DEED.match(self._text))
        author = self._game.seats[target.author]
        names = telling_words(f"{author.name} {author.character or ''}")
        is_pointed_at = re.search(rf"#\s?{target.number}\b", self._text) or self._words & set(names)
        shared = _stems(self._text) & _stems(fold(self._texts.get(target.text, "")))
        score += 3 * bool(is_pointed_at) + 0.5 * bool(_OBJECTION.match(self._text))
        # An answer of another kind has a price, so the text must really be about its target.
        if keyword is self._usual_answer:
            return score + 1 + 0.6 * min(len(shared), 4)
        return score + 0.2 * min(len(shared), 4)


def _stems(folded: str) -> set[str]:
    stems = {word[:_STEM] for word in re.findall(rf"\w{{{_STEM},}}", folded[:_COMPARED_LENGTH])}
    return {stem for stem in stems if not _COMMON.fullmatch(stem)}
