"""A turn's report, what publishing it does, and playing it again to verify it."""

from collections import Counter

from pbem.engine.protocol import Dice, Index, Passage, Rolled
from pbem.engine.texts import TextId
from pbem.engine.values import Frozen, Refusal
from pbem.rulesets.stres import creation, orders, plans
from pbem.rulesets.stres.order_form import passage
from pbem.rulesets.stres.outcomes import aftermath, throw
from pbem.rulesets.stres.position import (
    Advantage,
    Entry,
    Outcome,
    Position,
    Stage,
    Suggestion,
)
from pbem.rulesets.stres.rulings import Rulings
from pbem.rulesets.stres.sheets import Sheet, Vote


class Report(Frozen):
    """Holds the record of a turn, with the sheets that it leaves."""

    turn: int
    stage: Stage
    boxes_per_bar: int
    # As the turn found it.
    scene: TextId | None
    entries: tuple[Entry, ...]
    suggestions: tuple[Suggestion, ...]
    leading: dict[str, tuple[Vote, ...]]
    rulings: Rulings
    outcomes: tuple[Outcome, ...]
    # As the turn leaves them.
    sheets: dict[str, Sheet]
    advantages: tuple[Advantage, ...]
    died: tuple[str, ...]
    over: bool

    def text_of(self, number: int) -> TextId | None:
        """Returns the text of the action with this number, a player's or the GM's, if any."""
        declared = (e.text for e in self.entries if (e.kind, e.number) == ("action", number))
        return next(declared, self.rulings.action(number).text)

    def outcome(self, number: int) -> Outcome | None:
        """Returns the roll of the action with this number, if it had one."""
        return next((outcome for outcome in self.outcomes if outcome.number == number), None)


def obstacles(position: Position, publishing: bool) -> list[Refusal]:
    """Returns what the review lacks before it can be rolled, or with `publishing` published."""
    found = [plans.obstacle(position, number) for number in plans.actions(position)]
    found += [orders.aspect_overflow(position, seat) for seat in position.seats]
    sheets = position.cast
    for change in position.rulings.changes if publishing else ():
        known = change.who in sheets and change.figure in sheets[change.who].figures
        if not known or not change.by:
            found.append(Refusal("unknown_figure"))
        elif change.reason is None:
            found.append(Refusal("no_reason"))
    return [refusal for refusal in found if refusal]


def next_turn(position: Position) -> Position:
    """Returns the position that publishing this turn leads to."""
    after = aftermath(position, position.outcomes or ())
    if position.stage != "play":
        after = creation.after_step(after)
    after = after.but(
        turn=position.turn + 1,
        scene=position.rulings.scene or position.scene,
        entries=(),
        next_number=1,
        rulings=Rulings(),
        outcomes=None,
        correcting=False,
    )
    return call_survivors(after)


def call_survivors(position: Position) -> Position:
    """Returns the position with the living called to act, or over if there are none."""
    if position.stage != "play":
        return position
    survivors = tuple(seat for seat in position.seats if seat in position.living)
    return position.but(called=survivors, over=not survivors)


def report_of(position: Position) -> Report:
    """Returns the report of a rolled turn, as it would be published now."""
    after = next_turn(position)
    return Report(
        turn=position.turn,
        stage=position.stage,
        boxes_per_bar=position.rules.boxes_per_bar,
        scene=position.scene,
        entries=public_entries(position),
        suggestions=after.suggestions,
        leading=position.leading if position.stage == "vote" else {},
        rulings=position.rulings,
        outcomes=position.outcomes or (),
        sheets=after.sheets,
        advantages=after.advantages,
        died=tuple(who for who in position.living if who not in after.living),
        over=after.over,
    )


def public_entries(position: Position) -> tuple[Entry, ...]:
    """Returns the orders that can be shown with their authors: all but suggestions."""
    return tuple(entry for entry in position.entries if entry.kind != "suggest")


def index_of(report: Report) -> Index:
    """Returns a report's narration, declarations and rolls."""
    declared: list[Passage] = [
        passage(entry) for entry in report.entries if report.stage == "play" and entry.text
    ]
    return Index(
        narration=report.rulings.narration,
        arguments=declared,
        # A declaration is only an attempt; the narration tells what came true.
        facts=(),
        rolls=[Rolled(o.number, o.text, o.dice) for o in report.outcomes if o.dice],
        rated=[p.number for p in declared if report.outcome(p.number)],
        rollable=[(n, ruling.text) for n, ruling in report.rulings.actions.items() if ruling.text],
    )


def recompute(position: Position, report: Report, dice: Dice) -> tuple[Report, Position] | Refusal:
    """Plays a published turn again from its report.

    Who suggested what and how each voted are not on the record, so those are taken as told.
    """
    for entry in report.entries:
        if entry.author not in position.seats:
            return Refusal("unknown_player")
        if entry.author not in position.called:
            return Refusal("not_your_turn")
        refusal = orders.why_forbidden(position, entry)
        # The GM may have killed a character after someone declared their support.
        if refusal and refusal.code != "unknown_player":
            return refusal
    slots = Counter(
        orders.replacement_key(entry) for entry in report.entries if entry.kind != "aspect"
    )
    if any(count > 1 for count in slots.values()):
        return Refusal("given_twice")
    played = position.but(entries=report.entries, rulings=report.rulings)
    if position.stage == "concept":
        played = played.but(suggestions=report.suggestions)
    elif position.stage == "vote" and report.leading:
        votes = {asked: {str(vote): 1 for vote in top} for asked, top in report.leading.items()}
        played = played.but(leading=creation.leading_choices(position, votes))
    for refusal in obstacles(played, publishing=True):
        return refusal
    played = played.but(outcomes=throw(played, dice))
    return report_of(played), next_turn(played)
