"""A player's web form, read into the orders that would bring about what it shows."""

import re

from pbem.engine.orders import Order
from pbem.engine.texts import canonical, text_id
from pbem.engine.values import Fields, SeatId
from pbem.rulesets.thrust_parry.position import Position

_ARGUMENT_FIELD = re.compile(r"text\.(thrust|parry)\.(new|[0-9]{1,9})")
_FILE_BUTTON = re.compile(r"([a-z]+)\.(new|[0-9]{1,9})")
# Whatever frees the player's argument goes before whatever spends it.
_PRECEDENCE = ("withdraw", "desperate", "collaboration", "delegate", "parry", "thrust")


def read_orders(position: Position, seat: SeatId, fields: Fields) -> list[Order]:
    """Returns the orders that turn what stands into what the form shows."""
    # Half a text in another box is not sent by taking an argument back.
    if re.fullmatch("[0-9]{1,9}", fields.get("withdraw", "")):
        return [Order("withdraw", int(fields["withdraw"]))]
    if button := _FILE_BUTTON.fullmatch(fields.get("file", "")):
        orders = [_argument(button[1], button[2], fields.get("text.filed", ""))]
    else:
        orders = _changes(position, seat, fields)
    standing = {(a.kind, a.target, a.text) for a in position.arguments if a.author == seat}
    news = [o for o in orders if (o.kind, _answered(o), text_id(canonical(o.text))) not in standing]
    return sorted(news, key=lambda o: _PRECEDENCE.index(o.kind) if o.kind in _PRECEDENCE else 0)


def _answered(order: Order) -> int | None:
    return None if order.kind == "thrust" else order.target


def _changes(position: Position, seat: SeatId, fields: Fields) -> list[Order]:
    own = {
        f"text.thrust.{a.number}" if a.kind == "thrust" else f"text.parry.{a.target}": a
        for a in position.arguments
        if a.author == seat
    }
    orders = []
    for name, typed in fields.items():
        if not (field := _ARGUMENT_FIELD.fullmatch(name)):
            continue
        kind = "thrust" if field[1] == "thrust" else fields.get(f"kind.{field[2]}", "parry")
        text, standing = canonical(typed), own.get(name)
        if standing and not text:
            orders.append(Order("withdraw", standing.number))
        elif text:
            orders.append(_argument(kind, field[2], text))
    if fields.get("delegate", position.collaborator) != position.collaborator:
        orders.append(Order("delegate", name=fields["delegate"]))
    return orders


def _argument(kind: str, target: str, text: str) -> Order:
    if target == "new":
        return Order(kind, text=text, details={"new": True})
    return Order(kind, int(target), text)
