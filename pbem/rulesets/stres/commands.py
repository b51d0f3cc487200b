"""The GM's written commands."""

from pydantic import ValidationError

from pbem.engine.orders import Order
from pbem.engine.protocol import Decision
from pbem.engine.texts import Texts, fold
from pbem.rulesets.stres.position import Position, refuse
from pbem.rulesets.stres.review import decide_rulings, newcomer
from pbem.rulesets.stres.rulings import MAX_FIGURE, Change, Ruling
from pbem.rulesets.stres.sheets import ATTRIBUTES, MAX_ATTRIBUTE


def give_ruling(position: Position, order: Order, earlier: tuple[Order, ...]) -> Decision:
    """Decides one of the GM's written commands."""
    texts, rulings = Texts(), position.rulings
    if order.kind in ("narrate", "scene"):
        # Under one keyword twice in a mail, the second text must not wipe out the first.
        parts = [o.text for o in (*earlier, order) if o.kind == order.kind]
        field = "narration" if order.kind == "narrate" else "scene"
        return decide_rulings(
            position, rulings.but(**{field: texts.add_optional("\n\n".join(parts))}), texts
        )
    if order.kind in ("reject", "approve"):
        if position.stage != "aspects" or not any(
            0 < entry.number == order.target for entry in position.entries
        ):
            return refuse("unknown_number")
        others = set(rulings.rejected) - {order.target}
        rejected = others | {order.target or 0} if order.kind == "reject" else others
        return decide_rulings(position, rulings.but(rejected=tuple(sorted(rejected))), texts)
    if position.stage != "play":
        return refuse("not_this_step")
    try:
        return _change(position, order) if order.kind == "change" else _before_roll(position, order)
    except ValidationError:
        # A line has no lists to choose from, so say what its figures can be.
        least, most = (0, MAX_ATTRIBUTE) if order.kind == "npc" else (1, MAX_FIGURE)
        return refuse("out_of_range", least=least, most=most)


def _character(position: Position, name: str | None) -> str | None:
    named = {fold(sheet.name or who): who for who, sheet in position.cast.items()}
    return named.get(fold(name or ""))


def _change(position: Position, order: Order) -> Decision:
    texts, who = Texts(), _character(position, order.name)
    if who is None:
        return refuse("unknown_character", name=order.name)
    figure, by = str(order.details["figure"]), int(order.details["by"])
    others = [c for c in position.rulings.changes if (c.who, c.figure) != (who, figure)]
    change = Change(who=who, figure=figure, by=by, reason=texts.add_optional(order.text))
    changes = (*others, change) if by else tuple(others)
    return decide_rulings(position, position.rulings.but(changes=changes), texts)


def _before_roll(position: Position, order: Order) -> Decision:
    texts, rulings, details = Texts(), position.rulings, order.details
    if position.outcomes is not None:
        return refuse("already_rolled")
    if order.kind == "npc":
        made = newcomer(order.name or "", {name: details[name] for name in ATTRIBUTES})
        by_name = {fold(other.name): other for other in (*rulings.newcomers, made)}
        return decide_rulings(position, rulings.but(newcomers=tuple(by_name.values())), texts)
    if order.target not in [entry.number for entry in position.orders("action")]:
        return refuse("unknown_number")
    foe = _character(position, order.name)
    if order.kind == "opposed" and foe is None:
        return refuse("unknown_character", name=order.name)
    given = ("trait", "stance", "difficulty", "needed", "limit")
    ruling = Ruling.model_validate(
        {name: details[name] for name in given if name in details}
        | {
            "kind": order.kind,
            "own": {"other": details.get("by", 0)},
            "foe": {"who": foe, "other": details.get("against", 0)},
            "reason": texts.add_optional(order.text),
        }
    )
    return decide_rulings(
        position, rulings.but(actions=rulings.actions | {order.target: ruling}), texts
    )
