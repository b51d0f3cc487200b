"""Who may give which order [3, 5, 12, 14]. The checks stand in the order of their refusal codes."""

from dataclasses import replace
from typing import Any, cast

from pbem.engine.orders import Order
from pbem.engine.protocol import Decision, Give
from pbem.engine.texts import MAX_TEXT_LENGTH, Texts, canonical
from pbem.engine.values import Refusal, SeatId
from pbem.rulesets.thrust_parry.events import Argued, Delegated, Withdrawn
from pbem.rulesets.thrust_parry.position import PARRY_KINDS, Argument, ArgumentKind, Position


def refuse(code: str, **facts: Any) -> Decision:
    """Returns a decision with one refusal."""
    return Decision(refusals=[Refusal(code, facts)])


def give(position: Position, command: Give) -> Decision:
    """Decides a player's order."""
    seat, order = command.seat, command.order
    if position.result != "in_progress" or position.rolled:
        return refuse("orders_closed")
    if seat not in position.members:
        return refuse("not_your_turn")
    if order.kind == "thrust":
        return _thrust(position, command)
    if order.kind in PARRY_KINDS:
        return _parry(position, command)
    if order.kind == "delegate":
        return _delegate(position, seat, order)
    if order.kind == "withdraw":
        return _withdraw(position, seat, order)
    return refuse("unknown_order")


def _thrust(position: Position, command: Give) -> Decision:
    seat, order = command.seat, command.order
    if position.special:
        return refuse("no_thrusts_in_special_turn")
    own = {thrust.number: thrust for thrust in position.thrusts if thrust.author == seat}
    if order.target is not None:
        if order.target not in own:
            return refuse("unknown_target", target=order.target, own=list(own))
        return _write(position, command, own[order.target])
    if position.arguments_left(seat) > 0:
        return _write(position, command, None)
    rewritable = own.keys() - command.spare
    if not rewritable or order.details.get("new"):
        return _argument_used(position, command)
    return _write(position, command, own[max(rewritable)])


def _parry(position: Position, command: Give) -> Decision:
    seat, order = command.seat, command.order
    if position.turn == 1:
        return refuse("thrusts_only_in_first_turn")
    assigned = position.assigned_to(seat)
    pending = {thrust.number: thrust for thrust in position.pending}
    choices = list(pending) if order.kind == "collaboration" else assigned
    if order.target is None and len(assigned) == 1:
        order = replace(order, target=assigned[0])
    if order.target is None and choices:
        return refuse("target_needed", kind=order.kind, choices=choices)
    if order.target not in pending:
        return refuse("unknown_target", target=order.target, choices=choices)

    if order.kind == "collaboration":
        if position.posture != "defender":
            return refuse("not_defending")
        if seat != position.collaborator:
            return refuse("not_delegate", seat=position.collaborator)
    elif order.target not in assigned:
        return refuse("not_assigned", target=order.target, seat=pending[order.target].assignee)

    standing = position.parries.get(order.target)
    if standing and standing.author != seat:
        return refuse("already_parried", target=order.target, seat=standing.author)
    if order.kind == "desperate" and position.posture == "attacker" and len(assigned) < 2:
        return refuse("desperate_not_allowed")
    freed = standing is not None and standing.kind == "parry"
    if order.kind == "parry" and position.arguments_left(seat) + freed < 1:
        may_be_desperate = position.posture != "attacker" or len(assigned) > 1
        return _argument_used(position, command, order.target if may_be_desperate else None)
    if order.kind == "collaboration" and (used := _collaboration(position)) not in (None, standing):
        return refuse("collaboration_used", number=used and used.number)
    return _write(position, replace(command, order=order), standing)


def _delegate(position: Position, seat: SeatId, order: Order) -> Decision:
    leader = position.setup.leader(position.team)
    if seat != leader:
        return refuse("not_leader", seat=leader)
    if position.posture != "defender":
        return refuse("not_defending")
    if order.name is None or order.name not in position.members:
        return refuse("not_teammate", seats=position.members)
    if used := _collaboration(position):
        return refuse("collaboration_used", number=used.number)
    newly_entitled = order.name not in (seat, position.collaborator)
    return Decision(
        [Delegated(to=order.name)], order=order, calls=[order.name] if newly_entitled else []
    )


def _withdraw(position: Position, seat: SeatId, order: Order) -> Decision:
    own = {a.number: a for a in position.arguments if a.author == seat}
    if order.target not in own:
        return refuse("unknown_target", target=order.target, own=list(own))
    return Decision([Withdrawn(number=order.target)], order=order)


def _write(position: Position, command: Give, standing: Argument | None) -> Decision:
    order = command.order
    text = canonical(order.text)
    if not text.replace("[…]", "").strip():
        return refuse("no_text")
    if len(text) > MAX_TEXT_LENGTH:
        return refuse("text_too_long", length=len(text))
    texts = Texts()
    argument = Argument(
        number=standing.number if standing else position.next_number,
        kind=cast(ArgumentKind, order.kind),
        author=command.seat,
        scribe=command.scribe,
        text=texts.add(text),
        target=None if order.kind == "thrust" else order.target,
    )
    return Decision(
        [Argued(argument=argument)],
        texts=texts,
        order=replace(order, target=argument.target, text=text),
        number=argument.number,
    )


def _collaboration(position: Position) -> Argument | None:
    return next((a for a in position.arguments if a.kind == "collaboration"), None)


def _argument_used(position: Position, command: Give, desperate: int | None = None) -> Decision:
    """Refuses a second argument. `desperate` is the thrust that it could still answer so."""
    own = [a for a in position.arguments if a.author == command.seat]
    spent = [argument.number for argument in own if argument.kind in ("thrust", "parry")]
    together = command.spare.issuperset(spent)
    return refuse("argument_used", own=spent, together=together, target=desperate)
