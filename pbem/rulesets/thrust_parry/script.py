"""Playing a script: a whole game in one file, with no server."""

from collections.abc import Collection
from typing import NoReturn

from pbem.engine.orders import Order
from pbem.engine.protocol import Decision, Dice, DiceForTurn, Give, Playthrough
from pbem.engine.texts import TextId, Texts, fold
from pbem.engine.values import Json, Refusal, SeatId
from pbem.engine.written import FileFaultError, Place
from pbem.i18n import _
from pbem.rulesets.thrust_parry.events import Ruled, apply
from pbem.rulesets.thrust_parry.explanations import explain
from pbem.rulesets.thrust_parry.orders import give
from pbem.rulesets.thrust_parry.position import opening
from pbem.rulesets.thrust_parry.report import Report, publish, report_of
from pbem.rulesets.thrust_parry.resolution import roll
from pbem.rulesets.thrust_parry.rulings import (
    Adjustment,
    Condition,
    Rating,
    Rulings,
    Shift,
    ThrustRuling,
)
from pbem.rulesets.thrust_parry.script_file import Script, ScriptOrder, ScriptRuling, ScriptTurn

# No argument has this number, so an id that names nothing is refused like any wrong number.
_NO_ARGUMENT = 0
_PARRY_KEYS = ("strength", "scope", "adjust", "adjust_if", "dice")
_NEW_THRUST_KEYS = ("assign", "invalid", "after")


def play_script(written: Json, dice_for_turn: DiceForTurn) -> Playthrough:
    """Plays a script's turns, or raises FileFaultError with the place of its first fault."""
    script = Script.model_validate(written)
    game = _Game(script)
    reports, refused, turns = [], [], []
    for index, turn in enumerate(script.turns):
        game.place = ("turns", index)
        refused.append(game.take_orders(turn))
        reports.append(game.resolve(turn, dice_for_turn(script.slug, index + 1, turn.secret)))
        turns.append(game.summary(reports[-1], refused[-1]))
    summary = {"turns": turns, "result": game.position.result}
    teams = {str(team): seats for team, seats in game.position.setup.teams.items()}
    names = {seat: seat for seat in game.seats.values()}
    reasons = [{key: explain(refusal, names) for key, refusal in turn.items()} for turn in refused]
    return Playthrough(script.slug, summary, reports, game.texts, teams, reasons)


class _Game:
    def __init__(self, script: Script) -> None:
        self.position = opening(script.teams, script)
        self.texts = Texts()
        self.place: Place = ()
        self.seats: dict[str, SeatId] = {}
        for seat in (seat for team in script.teams.values() for seat in team):
            if fold(seat) in self.seats:
                self.fail(["teams"], _("“%(name)s” is given twice", name=seat))
            self.seats[fold(seat)] = seat
        # An argument goes by the id of the latest order that wrote it.
        self.ids: dict[int, str] = {}
        self.numbers: dict[str, int] = {}

    def fail(self, place: Place, message: str) -> NoReturn:
        raise FileFaultError([*self.place, *place], message)

    def seat(self, name: str, place: Place) -> SeatId:
        if fold(name) not in self.seats:
            self.fail(place, _("“%(name)s” is not a player of either team", name=name))
        return self.seats[fold(name)]

    def number(self, order_id: str) -> int:
        number = self.numbers.get(fold(order_id), _NO_ARGUMENT)
        return number if fold(self.ids.get(number, "")) == fold(order_id) else _NO_ARGUMENT

    def take_orders(self, turn: ScriptTurn) -> dict[str, Refusal]:
        if self.position.result != "in_progress":
            self.fail([], _("the game ended before this turn"))
        refused = {}
        for index, order in enumerate(turn.orders):
            decision = give(self.position, self.command(order, ["orders", index]))
            if decision.refusals:
                refused[order.id] = decision.refusals[0]
            else:
                self.carry_out(decision)
            if decision.number:
                self.ids[decision.number] = order.id
            self.numbers[fold(order.id)] = decision.number or _NO_ARGUMENT
        return refused

    def command(self, order: ScriptOrder, place: Place) -> Give:
        if fold(order.id) in self.numbers:
            self.fail([*place, "id"], _("“%(name)s” is given twice", name=order.id))
        needed = {"delegate": "to", "withdraw": "target"}.get(order.kind, "text")
        if not getattr(order, needed):
            self.fail([*place, needed], _("this is missing"))
        if order.to and order.kind != "delegate":
            self.fail([*place, "to"], _("unknown key"))
        seat = self.seat(order.by, [*place, "by"])
        target = self.number(order.target) if order.target else None
        name = self.seat(order.to, [*place, "to"]) if order.to else None
        return Give(seat, Order(order.kind, target, order.text, name))

    def resolve(self, turn: ScriptTurn, dice: Dice) -> Report:
        self.position = apply(self.position, Ruled(rulings=self.rulings(turn)))
        rulings = {self.number(order_id): ruling for order_id, ruling in turn.rulings.items()}
        parries = self.position.parries

        def scripted_dice(thrust: int, text: TextId, nth: int) -> int:
            parry = parries[thrust].number
            given = rulings[parry].dice
            if given is None:
                return dice(thrust, text, nth)
            if nth > len(given):
                place = ["rulings", self.ids[parry], "dice"]
                self.fail(place, _("die %(number)s is missing", number=nth))
            return given[nth - 1]

        self.carry_out(roll(self.position, scripted_dice))
        report = report_of(self.position)
        self.carry_out(publish(self.position))
        return report

    def carry_out(self, decision: Decision) -> None:
        for refusal in decision.refusals:
            names = {seat: seat for seat in self.seats.values()}
            message = explain(refusal, names, lambda number: self.ids.get(number, "?"))
            self.fail(["rulings", self.ids[refusal.facts["number"]]], message)
        self.texts |= decision.texts
        for event in decision.events:
            self.position = apply(self.position, event)

    def rulings(self, turn: ScriptTurn) -> Rulings:
        kinds = {argument.number: argument.kind for argument in self.position.arguments}
        pending = {thrust.number for thrust in self.position.pending}
        ratings, preconditions, thrusts = {}, {}, {}
        for order_id, ruling in turn.rulings.items():
            number, place = self.number(order_id), ["rulings", order_id]
            if number in pending:
                self.allow_only(["precondition"], ruling, place)
                if ruling.precondition:
                    preconditions[number] = ruling.precondition == "met"
            elif number not in kinds:
                self.fail(place, _("no argument with this id stands in this turn"))
            elif kinds[number] == "thrust":
                self.allow_only(["invalid"] if ruling.invalid else _NEW_THRUST_KEYS, ruling, place)
                thrusts[number] = self.thrust_ruling(ruling, place)
            else:
                self.allow_only(_PARRY_KEYS, ruling, place)
                ratings[number] = self.rating(ruling)
        return Rulings(
            ratings=ratings,
            preconditions=preconditions,
            thrusts=thrusts,
            morale={team: Shift(by=by) for team, by in turn.morale.items()},
            tracks={self.track(name): Shift(by=by) for name, by in turn.tracks.items()},
            narration=self.texts.add_optional(turn.narration),
        )

    def track(self, name: str) -> str:
        found = [track.key for track in self.position.setup.tracks if track.is_named(name)]
        return found[0] if found else self.fail(["tracks", name], _("unknown key"))

    def allow_only(self, keys: Collection[str], ruling: ScriptRuling, place: Place) -> None:
        for key in sorted(ruling.model_fields_set - {"reason", *keys}):
            message = _("a ruling on this argument takes only: %(keys)s", keys=", ".join(keys))
            self.fail([*place, key], message)

    def thrust_ruling(self, ruling: ScriptRuling, place: Place) -> ThrustRuling:
        if ruling.after and not self.number(ruling.after):
            self.fail([*place, "after"], _("no argument with this id stands in this turn"))
        return ThrustRuling(
            invalid=ruling.invalid,
            assignee=self.seat(ruling.assign, [*place, "assign"]) if ruling.assign else None,
            after=self.number(ruling.after) if ruling.after else None,
            reason=self.texts.add_optional(ruling.reason),
        )

    def rating(self, ruling: ScriptRuling) -> Rating:
        adjustments = [Adjustment(by=ruling.adjust)] if ruling.adjust else []
        if when := ruling.adjust_if:
            condition = Condition(thrust=self.number(when.thrust), outcome=when.outcome)
            adjustments.append(Adjustment(by=when.by, condition=condition))
        return Rating(
            strength=ruling.strength,
            scope=ruling.scope,
            reason=self.texts.add_optional(ruling.reason),
            adjustments=tuple(adjustments),
        )

    def summary(self, report: Report, refused: dict[str, Refusal]) -> Json:
        tracks = {f"{r.track.name} {r.track.team or ''}".strip(): r.value for r in report.tracks}
        return {
            "turn": report.turn,
            "team": report.team,
            "special": report.special,
            "posture": report.posture,
            "refused": {order_id: refusal.code for order_id, refusal in refused.items()},
            "invalid": [
                self.ids[n.argument.number] for n in report.new_thrusts if n.ruling.invalid
            ],
            "pending": {self.ids[thrust.number]: thrust.assignee for thrust in report.pending},
            "resolved": [
                {
                    "thrust": self.ids[resolution.thrust.number],
                    "outcome": resolution.outcome,
                    "parry": self.ids[resolution.parry.number] if resolution.parry else None,
                    "strength": resolution.strength,
                    "dice": list(resolution.dice),
                }
                for resolution in report.resolved
            ],
            "morale": report.morale,
        } | ({"tracks": tracks} if tracks else {})
