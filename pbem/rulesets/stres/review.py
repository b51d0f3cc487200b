"""The GM's review form, and the changes that stand outside a report."""

import re
from typing import Any

from pydantic import ValidationError

from pbem.engine.orders import Order
from pbem.engine.protocol import Decision
from pbem.engine.texts import MAX_TEXT_LENGTH, Texts, fold
from pbem.engine.values import TEXT_FIELD, Fields
from pbem.engine.written import checked_name
from pbem.rulesets.stres.position import FIRST_GM_NUMBER, MAX_NPCS, Position, decide_change, refuse
from pbem.rulesets.stres.report import call_survivors
from pbem.rulesets.stres.rulings import MAX_FIGURE, Change, Newcomer, Ruling, Rulings, Side
from pbem.rulesets.stres.sheets import ATTRIBUTES

MAX_GM_ROLLS = 20
MAX_CHANGES = 30


def save_review(position: Position, fields: Fields) -> Decision:
    """Takes the review form as rulings. A part that the form does not show stays as it is."""
    texts, rulings = Texts(), position.rulings
    if any(len(value) > MAX_TEXT_LENGTH for value in fields.values()):
        return refuse("too_long", limit=MAX_TEXT_LENGTH)
    try:
        if position.outcomes is None and position.stage == "play" and "npc.0.name" in fields:
            rulings = rulings.but(
                actions=_actions(position, fields, texts), newcomers=_newcomers(fields)
            )
        if position.stage == "play" and "change.0.what" in fields:
            rulings = rulings.but(changes=_changes(fields, texts))
    except ValidationError:
        return refuse("not_offered")
    if _names_strangers(position, rulings):
        return refuse("not_offered")
    if position.stage == "aspects" and f"{TEXT_FIELD}narration" in fields:
        numbers = sorted(entry.number for entry in position.entries if entry.number)
        rulings = rulings.but(rejected=tuple(n for n in numbers if fields.get(f"reject.{n}")))
    for name in ("narration", "scene"):
        if TEXT_FIELD + name in fields:
            rulings = rulings.but(**{name: texts.add_optional(fields[TEXT_FIELD + name])})
    return decide_rulings(position, rulings, texts)


def decide_rulings(position: Position, rulings: Rulings, texts: Texts) -> Decision:
    """Accepts these rulings, unless they hold too many characters or changes, or a bad name."""
    after = position.but(rulings=rulings)
    names = [fold(sheet.name) for sheet in after.cast.values() if sheet.name is not None]
    if len(names) > MAX_NPCS or len(rulings.changes) > MAX_CHANGES:
        return refuse("too_many", characters=MAX_NPCS, changes=MAX_CHANGES)
    if len(set(names)) < len(names) or "" in names:
        return refuse("name_taken")
    return decide_change("ruled", position, after, texts)


def newcomer(name: str, attributes: dict[str, Any]) -> Newcomer:
    """Returns a new character of the GM's, under a name that commands can use."""
    # With a colon it could pass for the hash of a text, and no command could name it.
    return Newcomer(name=checked_name(name.replace(":", " ")) or "", attributes=attributes)


def amend(position: Position, order: Order) -> Decision:
    """Decides a change to a sheet, or the end of the story, outside a report."""
    if order.kind == "concede":
        return decide_change("amended", position, position.but(over=True))
    if order.kind != "adjust":
        return refuse("not_offered")
    # The turn's rolls are checked against the sheets as the amendments before its report left them.
    if position.stage != "play" or position.outcomes is not None:
        return refuse("change_in_review")
    who, _dot, figure = (order.name or "").partition(".")
    by, sheet = int(order.details.get("by", 0)), position.sheets.get(who)
    if sheet is None or figure not in sheet.figures or not 0 < abs(by) <= MAX_FIGURE:
        return refuse("unknown_figure")
    changed = sheet.changed(figure, by, position.rules.boxes_per_bar)
    after = call_survivors(position.but(sheets=position.sheets | {who: changed}))
    standing = tuple(entry for entry in after.entries if entry.author in after.called)
    revived = [seat for seat in after.called if seat not in position.called]
    return decide_change("amended", position, after.but(entries=standing), calls=revived)


def _names_strangers(position: Position, rulings: Rulings) -> bool:
    """A choice that no list offered would otherwise go on the record as it was sent."""
    old, cast = position.rulings, position.cast | position.but(rulings=rulings).cast
    changes = [change for change in rulings.changes if change not in old.changes]
    figures = {("", ""), *((who, figure) for who in cast for figure in cast[who].figures)}
    return bool(
        _parties(rulings) - _parties(old) - {None, *cast}
        or {(change.who, change.figure) for change in changes} - figures
    )


def _parties(rulings: Rulings) -> set[str | None]:
    return {side.who for ruling in rulings.actions.values() for side in (ruling.own, ruling.foe)}


def _within(fields: Fields, prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): v for name, v in fields.items() if name.startswith(prefix)}


def _given(fields: Fields, names: Any) -> dict[str, Any]:
    return {name: fields[name] for name in names if fields.get(name, "").strip()}


def _actions(position: Position, fields: Fields, texts: Texts) -> dict[int, Ruling]:
    declared = [entry.number for entry in position.orders("action")]
    actions = {}
    for number in (*declared, *range(FIRST_GM_NUMBER, FIRST_GM_NUMBER + MAX_GM_ROLLS)):
        own, prose = _within(fields, f"{number}."), _within(fields, f"{TEXT_FIELD}{number}.")
        if number in declared:
            text = None
        elif position.correcting:
            text = position.rulings.action(number).text
        else:
            text = texts.add_optional(prose.get("text", ""))
        if text and position.correcting and not own:
            actions[number] = position.rulings.action(number)
        elif own and (number in declared or text or (own.get("kind") and not position.correcting)):
            plain = _given(own, Ruling.model_fields.keys() - {"own", "foe", "reason", "text"})
            actions[number] = Ruling(
                **plain,
                own=_side(_within(own, "own.")),
                foe=_side(_within(own, "foe.")),
                reason=texts.add_optional(prose.get("reason", "")),
                text=text,
            )
    return actions


def _side(fields: Fields) -> Side:
    ticked = [int(m[1]) for name in fields if (m := re.fullmatch(r"aspect\.([0-9]{1,2})", name))]
    # The ticks are of the sheet that the page showed, which a new choice of character replaces.
    shown = fields.get("sheet") and fields.get("who", fields["sheet"]) == fields["sheet"]
    plain = _given(fields, Side.model_fields.keys() - {"aspects"})
    return Side(**plain, aspects=tuple(sorted(ticked)) if shown else None)


def _newcomers(fields: Fields) -> tuple[Newcomer, ...]:
    rows = (_within(fields, f"npc.{row}.") for row in range(MAX_NPCS + 1))
    return tuple(
        newcomer(row["name"], {name: row.get(name, 0) for name in ATTRIBUTES})
        for row in rows
        if row.get("name", "").strip()
    )


def _changes(fields: Fields, texts: Texts) -> tuple[Change, ...]:
    changes = []
    for row in range(MAX_CHANGES + 1):
        who, _dot, figure = fields.get(f"change.{row}.what", "").partition(".")
        reason = texts.add_optional(fields.get(f"{TEXT_FIELD}change.{row}", ""))
        if who or reason:
            change = {"who": who, "figure": figure, "by": fields.get(f"change.{row}.by") or 0}
            changes.append(Change.model_validate(change | {"reason": reason}))
    return tuple(changes)
