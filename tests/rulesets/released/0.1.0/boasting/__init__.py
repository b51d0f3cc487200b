"""A boasting contest. Each turn everyone boasts, and a die says how far each is believed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

from pydantic import Field

from pbem.engine import protocol
from pbem.engine.keywords import Keyword
from pbem.engine.orders import Order
from pbem.engine.protocol import Decision, Dice, Index, Manner, Passage, Rolled, Status
from pbem.engine.texts import TextId, Texts
from pbem.engine.values import ARBITER, Fields, Frozen, Json, Refusal, SeatId
from pbem.engine.written import FileFaultError, Written

EXPLANATIONS = {
    "not_your_turn": "You have nothing to send just now.",
    "no_text": "Write your boast on the lines below BOAST.",
    "not_now": "The contest does not allow that just now.",
    "no_such_team": "Name one of the teams, or a draw.",
}


class HouseRules(Written):
    turns: int = Field(3, ge=1, le=100)


class Round(Frozen):
    """The turn in play, and later its report."""

    turn: int
    boasts: dict[SeatId, TextId] = {}
    dice: dict[SeatId, int] | None = None
    narration: TextId | None = None
    # Each seat's number for its boast. No two turns share one.
    numbers: dict[SeatId, int]


class Position(Frozen):
    teams: dict[str, list[SeatId]]
    turns: int
    round: Round
    winner: str | None = None

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update={"round": self.round.model_copy(update=changes)})


class Event(Frozen):
    kind: str
    after: Position


class View(Frozen):
    boasts: dict[SeatId, TextId]
    preview: Round | None


def becoming(kind: str, after: Position, **more: Any) -> Decision:
    return Decision([Event(kind=kind, after=after)], **more)


def refuse(code: str) -> Decision:
    return Decision(refusals=[Refusal(code)])


def passages(played: Round) -> list[Passage]:
    return [
        Passage(number, "boast", seat, played.boasts[seat], {"text.boast": played.boasts[seat]})
        for seat, number in sorted(played.numbers.items())
        if seat in played.boasts
    ]


def rolled(position: Position, dice: Dice) -> Position:
    return position.but(
        dice={p.author: dice(p.number, p.text, 1) for p in passages(position.round)}
    )


def following(position: Position) -> Position:
    last = position.round
    numbers = {seat: number + len(last.numbers) for seat, number in last.numbers.items()}
    return position.model_copy(update={"round": Round(turn=last.turn + 1, numbers=numbers)})


class Boasting:
    name = "boasting"
    title = "Boasting contest"
    manner = Manner(templates=Path(__file__).parent / "templates")
    words: Any = SimpleNamespace(kind_name=str.capitalize)
    players_keywords: Sequence[Keyword] = (
        Keyword("boast", "ALARDE", "BOAST", text="required", argument=True),
    )
    arbiters_keywords: Sequence[Keyword] = ()

    load_position = staticmethod(Position.model_validate)
    load_event = staticmethod(Event.model_validate)
    load_report = staticmethod(Round.model_validate)

    def start(self, teams: Mapping[str, Sequence[SeatId]], settings: Json) -> Position:
        if set(teams) != {"A", "B"} or not all(teams.values()):
            raise FileFaultError(["teams"], "needs teams A and B, each with a player")
        numbers = {seat: n for n, seat in enumerate([*teams["A"], *teams["B"]], start=1)}
        first = Round(turn=1, numbers=numbers)
        return Position.model_validate(
            {"teams": teams, "round": first} | self.house_rules(settings)
        )

    def house_rules(self, settings: Json) -> Json:
        return HouseRules.model_validate(settings).model_dump()

    def decide(self, position: Position, command: protocol.Command) -> Decision:
        now, status, texts = position.round, self.status(position), Texts()
        match command:
            case protocol.Rewind(earlier=earlier):
                before = earlier if isinstance(earlier, Position) else position
                return becoming("rewound", before.but(dice=None))
            case protocol.Conclude(winner=winner) if status.needs_verdict:
                if winner not in (*position.teams, "draw"):
                    return refuse("no_such_team")
                return becoming("concluded", position.model_copy(update={"winner": winner}))
            case _ if not status.acting:
                return refuse("not_now")
            case protocol.Give(seat=seat, order=Order(kind="boast", text=text)) if now.dice is None:
                if not text.strip():
                    return refuse("no_text")
                after = position.but(boasts=now.boasts | {seat: texts.add(text)})
                return becoming("boasted", after, texts=texts, number=now.numbers[seat])
            case protocol.Give(order=Order(kind="narrate", text=text)):
                after = position.but(narration=texts.add_optional(text))
                return becoming("narrated", after, texts=texts)
            case protocol.Review(fields={"text.narration": text}):
                return self.decide(position, protocol.Give(ARBITER, Order("narrate", text=text)))
            case protocol.Review():
                return Decision()
            case protocol.Vacate(seat=seat):
                kept = {other: text for other, text in now.boasts.items() if other != seat}
                return becoming("vacated", position.but(boasts=kept))
            case protocol.Roll(dice=dice) if now.dice is None:
                return becoming("rolled", rolled(position, dice))
            case protocol.Publish() if now.dice is not None:
                # The feed dates a report by the event of this kind.
                return becoming("published", following(position))
        return refuse("not_now")

    def apply(self, position: Position, event: Frozen) -> Position:
        return Event.model_validate(event).after

    def status(self, position: Position) -> Status:
        playing = position.round.turn <= position.turns
        seats = sorted(position.round.numbers) if playing else []
        return Status(
            turn=min(position.round.turn, position.turns),
            acting=seats,
            awaited=seats,
            needs_rating=True,
            needs_verdict=not playing and position.winner is None,
            over=position.winner is not None,
            teams=position.teams,
            winner=position.winner,
        )

    def view(self, position: Position, seat: SeatId) -> View:
        now = position.round
        # Until the report, a boast is known only to its author and the arbiter.
        known = {author: text for author, text in now.boasts.items() if seat in (author, ARBITER)}
        return View(boasts=known, preview=now if seat == ARBITER and now.dice is not None else None)

    def standing(self, position: Position) -> list[Passage]:
        return passages(position.round)

    def stake(self, position: Position, seat: SeatId) -> TextId | None:
        return position.round.boasts.get(seat)

    def report(self, position: Position) -> Round:
        return position.round

    def index(self, report: Round) -> Index:
        boasts, dice = passages(report), report.dice or {}
        rolls = [Rolled(p.number, p.text, [dice[p.author]]) for p in boasts if p.author in dice]
        return Index(report.narration, boasts, facts=(), rolls=rolls, rated=())

    def explain(self, refusal: Refusal, names: Mapping[SeatId, str]) -> str:
        return EXPLANATIONS[refusal.code]

    def read_orders(self, position: Position, seat: SeatId, fields: Fields) -> list[Order]:
        text = fields.get("text.boast", "")
        is_new = Texts().add_optional(text) not in (None, self.stake(position, seat))
        return [Order("boast", text=text)] if is_new else []

    def recompute(self, position: Position, report: Frozen, dice: Dice) -> tuple[Round, Position]:
        # Only what people wrote is taken from the record; the server compares the rest.
        told = Round.model_validate(report)
        boasts = {
            seat: text for seat, text in told.boasts.items() if seat in position.round.numbers
        }
        played = rolled(position.but(boasts=boasts, narration=told.narration), dice)
        return played.round, following(played)

    def play_script(
        self, script: Json, dice_for_turn: protocol.DiceForTurn
    ) -> protocol.Playthrough:
        raise FileFaultError(["ruleset"], "this game has no scripts")
