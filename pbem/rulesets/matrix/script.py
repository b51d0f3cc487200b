"""Playing a script through the rules, with no server."""

from functools import reduce
from typing import Annotated, Any, Literal

from pydantic import Field

from pbem.engine.orders import Order
from pbem.engine.protocol import Command, DiceForTurn, Give, Playthrough, Publish, Roll, Ruleset
from pbem.engine.texts import TextId, Texts
from pbem.engine.values import ALL_PLAYERS, ARBITER, Json
from pbem.engine.written import AnyCase, DiceSecret, FileFaultError, Name, Place, Prose, Written
from pbem.i18n import _
from pbem.rulesets.matrix.position import HouseRules, Position, Report, Strength
from pbem.rulesets.matrix.turn import report_of


class ScriptOrder(Written):
    """Holds one order of a script, under an id of its own."""

    id: Name
    by: Name
    kind: Annotated[Literal["argument", "secret", "counter", "withdraw"], AnyCase] = "argument"
    text: Prose = ""
    target: Name | None = None


class ScriptRuling(Written):
    """Holds an argument's rating, its dice if the script chooses them, and whom it troubles."""

    strength: Annotated[Strength, AnyCase]
    reason: Prose = ""
    dice: list[Annotated[int, Field(ge=1, le=6)]] | None = None
    trouble: Name | None = None


class ScriptTurn(Written):
    """Holds one turn's orders and rulings."""

    secret: DiceSecret | None = None
    orders: list[ScriptOrder] = []
    rulings: dict[Name, ScriptRuling] = {}
    clashes: list[list[Name]] = []
    reveal: list[Name] = []
    tracks: dict[Name, int] = {}
    narration: Prose = ""


class Script(Written):
    """Holds a whole script. Its `turns` are those played, so `rounds` says how many there are."""

    ruleset: str
    slug: Name = "example"
    players: list[Name] = Field(max_length=50)
    rounds: int | None = Field(None, ge=1, le=100)
    secret_arguments: Any = None
    tracks: Any = None
    turns: list[ScriptTurn] = Field([], max_length=101)
    expect: Any = None


def play(rules: Ruleset[Position], written: Json, dice_for_turn: DiceForTurn) -> Playthrough:
    """Returns what a script comes to, or raises FileFaultError or ValidationError."""
    script = Script.model_validate(written)
    if len({*script.players, ARBITER}) <= max(len(script.players), 2):
        raise FileFaultError(["players"], _("give two or more players, each with their own name"))
    settings = script.model_dump(include={"secret_arguments", "tracks"})
    turns = script.rounds or min(max(len(script.turns), HouseRules().turns), 100)
    table = _Table(rules, rules.start({ALL_PLAYERS: script.players}, settings | {"turns": turns}))
    for index, each in enumerate(script.turns):
        table.play(each, ["turns", index], script.slug, dice_for_turn)
    status = rules.status(table.position)
    summary = {"turns": table.summaries, "needs_verdict": status.needs_verdict}
    return Playthrough(
        script.slug, summary, table.reports, table.texts, status.teams, table.refused
    )


class _Table:
    """Gives a script's turns to the rules, and keeps what they come to."""

    def __init__(self, rules: Ruleset[Position], position: Position) -> None:
        self.rules, self.position, self.texts = rules, position, Texts()
        self.reports: list[Report] = []
        self.summaries: list[Json] = []
        self.refused: list[dict[str, str]] = []
        self._ids: dict[int, str] = {}
        self._used: set[str] = set()

    def play(self, turn: ScriptTurn, place: Place, slug: str, dice_for_turn: DiceForTurn) -> None:
        if not self.position.has_turns_left:
            raise FileFaultError(place, _("the game has no more turns"))
        codes = self._take_orders(turn, place)
        rulings = {key: r for key, r in turn.rulings.items() if self._stands(key, place)}
        for key, ruling in rulings.items():
            rating = {"strength": ruling.strength}
            order = Order("rate", self._number(key), ruling.reason, details=rating)
            self._do(Give(ARBITER, order), [*place, "rulings", key])
        clashes: list[Order] = []
        for index, keys in enumerate(turn.clashes):
            first, *rivals = [self._number(key) for key in keys] or [0]
            order = Order("clash", first, details={f"rival{n}": n for n in rivals})
            self._do(Give(ARBITER, order, earlier=tuple(clashes)), [*place, "clashes", index])
            clashes.append(order)
        drawn = dice_for_turn(slug, self.position.turn, turn.secret)

        def die(number: int, text: TextId, nth: int) -> int:
            chosen = rulings[self._ids[number]].dice
            if chosen is not None and nth > len(chosen):
                where = [*place, "rulings", self._ids[number], "dice"]
                raise FileFaultError(where, _("this roll needs more dice"))
            return drawn(number, text, nth) if chosen is None else chosen[nth - 1]

        self._do(Roll(die), [*place, "rulings"])
        for key, ruling in rulings.items():
            if ruling.trouble:
                order = Order("trouble", self._number(key), name=ruling.trouble)
                self._do(Give(ARBITER, order), [*place, "rulings", key, "trouble"])
        for key in turn.reveal:
            self._do(Give(ARBITER, Order("reveal", self._number(key))), [*place, "reveal"])
        for name, by in turn.tracks.items():
            keys = [t.key for t in self.position.tracks if _title(t.name, t.seat) == name]
            order = Order("track", name=keys[0] if keys else None, details={"by": by})
            self._do(Give(ARBITER, order), [*place, "tracks", name])
        self._do(Give(ARBITER, Order("narrate", text=turn.narration)), [*place, "narration"])
        self._sum_up(codes)
        self._do(Publish(), place)

    def _take_orders(self, turn: ScriptTurn, place: Place) -> dict[str, str]:
        """Returns the code of each refusal, by the id of its order."""
        codes, sentences = {}, {}
        for index, each in enumerate(turn.orders):
            if each.id in self._used:
                raise FileFaultError([*place, "orders", index, "id"], _("this id is used twice"))
            if each.by not in self.position.seats:
                choices = ", ".join(self.position.seats)
                message = _("must be one of: %(choices)s", choices=choices)
                raise FileFaultError([*place, "orders", index, "by"], message)
            self._used.add(each.id)
            target = self._number(each.target) if each.target else None
            order = Order(each.kind, target, each.text)
            decision = self.rules.decide(self.position, Give(each.by, order))
            for refusal in decision.refusals:
                codes[each.id], sentences[each.id] = refusal.code, self.rules.explain(refusal, {})
            self.position = reduce(self.rules.apply, decision.events, self.position)
            self.texts |= decision.texts
            self._ids |= {decision.number: each.id} if decision.number else {}
        self.refused.append(sentences)
        return codes

    def _number(self, key: str) -> int:
        """Returns the number of the argument that has this id, or 0, which none has."""
        return next((number for number, its in self._ids.items() if its == key), 0)

    def _stands(self, key: str, place: Place) -> bool:
        """Says whether an order was neither refused, replaced nor withdrawn."""
        if key not in self._used:
            raise FileFaultError([*place, "rulings", key], _("no order has this id"))
        return self.position.numbered(self._number(key)) is not None

    def _do(self, command: Command, place: Place) -> None:
        decision = self.rules.decide(self.position, command)
        for refusal in decision.refusals:
            raise FileFaultError(place, self.rules.explain(refusal, {}))
        self.position = reduce(self.rules.apply, decision.events, self.position)
        self.texts |= decision.texts

    def _sum_up(self, refused: dict[str, str]) -> None:
        report = report_of(self.position)
        resolved = (*self.position.arguments, *(a.but(dice=()) for a in report.settled))
        self.reports.append(report)
        self.summaries.append(
            {
                "turn": report.turn,
                "resolved": [
                    {"argument": self._ids[a.number], "outcome": a.outcome, "dice": list(a.dice)}
                    for a in resolved
                ],
                "refused": refused,
                "sealed": [self._ids[each.number] for each in report.sealed],
                "revealed": [self._ids[each.number] for each in report.revealed],
                "tracks": {_title(track.name, track.seat): track.value for track in report.tracks},
            }
        )


def _title(track: str, seat: str | None) -> str:
    return f"{track} {seat}" if seat else track
