"""The arbiter's written commands. A later message replaces; within one message they add up."""

from collections.abc import Callable, Sequence
from typing import Any

from pbem.engine.orders import Order
from pbem.engine.protocol import Decision, Give
from pbem.engine.texts import MAX_TEXT_LENGTH, Texts
from pbem.engine.values import Refusal
from pbem.rulesets.thrust_parry.events import Ruled
from pbem.rulesets.thrust_parry.orders import refuse
from pbem.rulesets.thrust_parry.position import Position
from pbem.rulesets.thrust_parry.rulings import (
    MAX_ADJUSTMENTS,
    MAX_STEPS,
    Adjustment,
    Rating,
    Rulings,
    Shift,
)
from pbem.rulesets.thrust_parry.setup import TEAMS, opponent

# The commands of this kind so far in the message, this one last; the texts they write.
_Handler = Callable[[Position, Sequence[Order], Texts], dict[str, Any] | Refusal]


def give_ruling(position: Position, command: Give) -> Decision:
    """Decides one of the arbiter's written commands."""
    order, texts = command.order, Texts()
    if order.kind not in _HANDLERS:
        return refuse("unknown_order")
    steps = order.details.get("by") or order.details.get("adjust") or 0
    if abs(int(steps)) > MAX_STEPS:
        return refuse("too_many_steps")
    alike = [earlier for earlier in command.earlier if earlier.kind == order.kind]
    changes = _HANDLERS[order.kind](position, [*alike, order], texts)
    if isinstance(changes, Refusal):
        return Decision(refusals=[changes])
    if (longest := max(map(len, texts.values()), default=0)) > MAX_TEXT_LENGTH:
        return refuse("text_too_long", length=longest)
    old = position.rulings
    new = Rulings.model_validate(dict(old) | changes)
    if position.rolled and (new.ratings, new.preconditions) != (old.ratings, old.preconditions):
        return refuse("already_rolled")
    return Decision([] if new == old else [Ruled(rulings=new)], texts=texts, order=order)


def _parry_number(position: Position, order: Order) -> int | Refusal:
    """A parry may be named by its own number or by its thrust's."""
    for target, parry in position.parries.items():
        if order.target in (target, parry.number):
            return parry.number
    return Refusal("no_such_parry", {"choices": [p.number for p in position.parries.values()]})


def _came_with_rating(adjustment: Adjustment, rating: Rating) -> bool:
    return not adjustment.condition and adjustment.reason == rating.reason


def _rate(position: Position, orders: Sequence[Order], texts: Texts) -> dict[str, Any] | Refusal:
    order = orders[-1]
    number = _parry_number(position, order)
    if isinstance(number, Refusal):
        return number
    old, reason = position.rulings.rating(number), texts.add_optional(order.text)
    adjustments = [a for a in old.adjustments if not _came_with_rating(a, old)]
    if by := int(order.details.get("adjust", 0)):
        if not reason:
            return Refusal("adjustment_unexplained", {"number": number})
        adjustments.insert(0, Adjustment(by=by, reason=reason))
    rating = {
        "strength": order.details["strength"],
        "scope": order.details["scope"],
        "reason": reason,
        "adjustments": adjustments,
    }
    return {"ratings": position.rulings.ratings | {number: rating}}


def _adjustment(order: Order, texts: Texts) -> Adjustment:
    when = {key: order.details[key] for key in ("thrust", "outcome") if key in order.details}
    reason = texts.add_optional(order.text)
    return Adjustment.model_validate(
        {"by": order.details["by"], "reason": reason, "condition": when or None}
    )


def _adjust(position: Position, orders: Sequence[Order], texts: Texts) -> dict[str, Any] | Refusal:
    number, latest = _parry_number(position, orders[-1]), _adjustment(orders[-1], texts)
    if isinstance(number, Refusal):
        return number
    if latest.by and not latest.reason:
        return Refusal("adjustment_unexplained", {"number": number})
    if latest.condition and latest.condition.thrust not in [t.number for t in position.pending]:
        return Refusal("condition_not_pending", {"number": number})
    old = position.rulings.rating(number)
    given = [_adjustment(o, texts) for o in orders if _parry_number(position, o) == number]
    given = [adjustment for adjustment in given if adjustment.condition == latest.condition]
    kept = [
        adjustment
        for adjustment in old.adjustments
        if adjustment.condition != latest.condition
        or (_came_with_rating(adjustment, old) and adjustment not in given)
    ]
    adjustments = (*kept, *(adjustment for adjustment in given if adjustment.by))
    if len(adjustments) >= MAX_ADJUSTMENTS:
        return Refusal("too_many_steps")
    rating = old.model_copy(update={"adjustments": adjustments})
    return {"ratings": position.rulings.ratings | {number: rating}}


def _precondition(
    position: Position, orders: Sequence[Order], _texts: Texts
) -> dict[str, Any] | Refusal:
    order = orders[-1]
    linked = [thrust.number for thrust in position.pending if thrust.after in position.parries]
    if order.target not in linked:
        return Refusal("no_such_precondition", {"choices": linked})
    return {"preconditions": position.rulings.preconditions | {order.target: order.details["met"]}}


def _thrust(position: Position, orders: Sequence[Order], texts: Texts) -> dict[str, Any] | Refusal:
    order = orders[-1]
    numbers = [thrust.number for thrust in position.thrusts]
    if order.target not in numbers:
        return Refusal("no_such_thrust", {"choices": numbers})
    ruling = dict(position.rulings.thrust(order.target))
    if order.kind == "valid":
        opponents = position.setup.teams[opponent(position.team)]
        if order.name is not None and order.name not in opponents:
            return Refusal("not_opponent", {"seats": opponents})
        ruling |= {"invalid": None, "assignee": order.name, "reason": None}
    elif order.kind == "invalid":
        ruling |= {"invalid": order.details["ground"], "reason": texts.add_optional(order.text)}
    elif (after := order.details["after"]) and after not in numbers:
        return Refusal("bad_link", {"number": order.target, "after": after})
    else:
        ruling["after"] = after or None
    return {"thrusts": position.rulings.thrusts | {order.target: ruling}}


def _shift(position: Position, orders: Sequence[Order], texts: Texts) -> dict[str, Any] | Refusal:
    is_morale = orders[-1].kind == "morale"

    def key_of(order: Order) -> str | None:
        if is_morale:
            return order.name if order.name in TEAMS else None
        return next((t.key for t in position.setup.tracks if t.is_named(order.name or "")), None)

    key = key_of(orders[-1])
    if key is None:
        return Refusal("unknown_team" if is_morale else "unknown_track")
    if orders[-1].details["by"] and not orders[-1].text:
        return Refusal("morale_unexplained" if is_morale else "track_unexplained", {"team": key})
    own = [order for order in orders if key_of(order) == key]
    by = sum(int(order.details["by"]) for order in own)
    if abs(by) > MAX_STEPS:
        return Refusal("too_many_steps")
    field = "morale" if is_morale else "tracks"
    shifts = {
        other: shift for other, shift in getattr(position.rulings, field).items() if other != key
    }
    if by:
        shifts[key] = Shift(by=by, reason=texts.add("\n".join(order.text for order in own)))
    return {field: shifts}


def _narrate(_position: Position, orders: Sequence[Order], texts: Texts) -> dict[str, Any]:
    return {"narration": texts.add("\n\n".join(order.text for order in orders))}


_HANDLERS: dict[str, _Handler] = {
    "rate": _rate,
    "adjust": _adjust,
    "precondition": _precondition,
    "valid": _thrust,
    "invalid": _thrust,
    "link": _thrust,
    "morale": _shift,
    "track": _shift,
    "narrate": _narrate,
}
