"""Playing a published turn again from nothing but its report."""

from pbem.engine.orders import Order
from pbem.engine.protocol import Decision, Dice, Give
from pbem.engine.values import Refusal
from pbem.rulesets.thrust_parry.events import Argued, Ruled, apply
from pbem.rulesets.thrust_parry.orders import give
from pbem.rulesets.thrust_parry.position import Position
from pbem.rulesets.thrust_parry.report import Report, publish, report_of
from pbem.rulesets.thrust_parry.resolution import roll
from pbem.rulesets.thrust_parry.rulings import Rulings, Shift


class _IllegalError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


def recompute(position: Position, report: Report, dice: Dice) -> tuple[Report, Position] | Refusal:
    """Plays a turn again from its report, and returns the report and position that result."""
    try:
        position = apply(_with_arguments(position, report), Ruled(rulings=_rulings_in(report)))
        position = _carried_out(position, roll(position, dice))
        return report_of(position), _carried_out(position, publish(position))
    except _IllegalError as error:
        return error.refusal


def _carried_out(position: Position, decision: Decision) -> Position:
    if decision.refusals:
        raise _IllegalError(decision.refusals[0])
    for event in decision.events:
        position = apply(position, event)
    return position


def _with_arguments(position: Position, report: Report) -> Position:
    if report.delegate:
        delegation = Give(position.members[0], Order("delegate", name=report.delegate))
        position = _carried_out(position, give(position, delegation))
    arguments = [new.argument for new in report.new_thrusts]
    arguments += [resolution.parry for resolution in report.resolved if resolution.parry]
    for argument in sorted(arguments, key=lambda a: a.number):
        order = Order(argument.kind, argument.target, argument.text, details={"new": True})
        _carried_out(position, give(position, Give(argument.author, order)))
        # Withdrawn arguments leave gaps, so a number may be higher than the next, never lower.
        if argument.number < position.next_number:
            raise _IllegalError(Refusal("number_reused", {"number": argument.number}))
        position = apply(position, Argued(argument=argument))
    return position


def _rulings_in(report: Report) -> Rulings:
    return Rulings(
        ratings={r.parry.number: r.rating for r in report.resolved if r.parry and r.rating},
        preconditions={
            r.thrust.number: r.precondition for r in report.resolved if r.precondition is not None
        },
        thrusts={new.argument.number: new.ruling for new in report.new_thrusts},
        morale={
            change.team: Shift(by=change.by, reason=change.reason)
            for change in report.morale_changes
            if change.cause == "arbiter"
        },
        tracks={reading.track.key: reading.shift for reading in report.tracks},
        narration=report.narration,
    )
