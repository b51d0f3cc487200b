"""Adding up one side's skill grade."""

from pbem.rulesets.stres import rolls
from pbem.rulesets.stres.position import Position
from pbem.rulesets.stres.rolls import Grade, Term
from pbem.rulesets.stres.rulings import Ruling, Side
from pbem.rulesets.stres.sheets import PAIRS, Sheet


def grade_of(
    position: Position, ruling: Ruling, side: Side, foe: Side | None, in_full: bool, bonus: bool
) -> Grade:
    """Returns a side's grade. `in_full` is for the one roll that gets its helpers and effort."""
    who, trait, sheets = side.who or "", ruling.trait, position.cast
    sheet, attribute = sheets[who], PAIRS[trait][side.shield]
    called, effort = position.order("use", who), position.order("overexert", who)
    ticked = side.aspects if side.aspects is not None else called.values if called else ()
    against = sheets[foe.who or ""].attributes[PAIRS[trait][foe.shield]] if foe else None
    helpers = [e.author for e in position.orders("support") if e.subject == who and in_full]
    lost = [a.level for a in position.advantages if foe and (a.holder, a.against) == (foe.who, who)]
    terms = [
        Term(kind=attribute, value=sheet.attributes[attribute]),
        Term(kind="concept", value=side.concept),
        *(
            Term(kind="aspect", value=aspect.value, source=str(number))
            for number, aspect in enumerate(sheet.aspects, start=1)
            if number in ticked
        ),
        Term(kind="stress", value=-(sheet.stress[trait] // position.rules.boxes_per_bar)),
        Term(kind="tool", value=side.tool),
        Term(kind="position", value=side.position),
        Term(kind="other", value=side.other),
        *(
            Term(
                kind="support", value=_help(sheets[helper], attribute, against, side), source=helper
            )
            for helper in helpers
            if helper in position.living and not (foe and helper == foe.who)
        ),
        Term(kind="overexertion", value=effort.values[0] if effort and in_full else 0),
        Term(kind="boost", value=sheet.boost if in_full else 0),
        Term(kind="defence", value=int(bonus)),
        Term(kind="advantage", value=-sum(lost)),
    ]
    return Grade.of(who, terms)


def _help(helper: Sheet, attribute: str, against: int | None, side: Side) -> int:
    full = rolls.support(helper.attributes[attribute], against)
    return {"full": full, "one": 1, "none": 0}[side.support]
