"""Throwing a turn's dice, and what they do to the sheets."""

from collections.abc import Sequence

from pbem.engine.protocol import Dice
from pbem.rulesets.stres import rolls
from pbem.rulesets.stres.plans import planned
from pbem.rulesets.stres.position import Advantage, Outcome, Position
from pbem.rulesets.stres.sheets import Task


def throw(position: Position, dice: Dice) -> tuple[Outcome, ...]:
    """Throws the dice of every planned roll, and returns the outcomes."""
    outcomes = []
    latest: dict[tuple[object, ...], Task] = {}
    for plan in planned(position):
        key = _doer(plan), plan.trait, plan.task and plan.task.needed
        if key in latest and position.rulings.action(plan.number).task != "new":
            plan = _going_on(plan, latest[key])
        faces = [dice(plan.number, plan.text, nth + 1) for nth in range(plan.dice_needed)]
        outcomes.append(with_dice(plan, faces))
        if (task := outcomes[-1].task) and task.is_long:
            latest[key] = task
    return tuple(outcomes)


def with_dice(plan: Outcome, dice: Sequence[int]) -> Outcome:
    """Returns a planned roll with these dice, and the level that they give."""
    if plan.difficulty is None:
        level, made = rolls.success_level(dice, plan.cap, plan.level_bonus), 1
    else:
        pairs = zip(dice, plan.grades, strict=True)
        level, made = sum(rolls.gain(die, g.total, plan.difficulty) for die, g in pairs), len(dice)
    task = plan.task and _advanced(plan.task, level, made)
    return plan.model_copy(update={"dice": tuple(dice), "level": level, "task": task})


def aftermath(position: Position, outcomes: Sequence[Outcome]) -> Position:
    """Returns the position that the rolls, and then the GM's changes, leave."""
    sheets, boxes, advantages = position.cast, position.rules.boxes_per_bar, []
    for outcome in outcomes:
        for grade in outcome.grades:
            for term in grade.terms:
                if term.kind == "overexertion":
                    sheets[grade.who] = sheets[grade.who].stressed(outcome.trait, term.value, boxes)
                elif term.kind == "boost":
                    sheets[grade.who] = sheets[grade.who].but(boost=0)
    for outcome in outcomes:
        winner, loser = _doer(outcome), outcome.loser or ""
        if outcome.task:
            # A sheet holds one task, and a passing roll must not wipe out days of work.
            held = sheets[winner].task
            if outcome.task.is_long or not (held and held.under_way):
                sheets[winner] = sheets[winner].but(task=outcome.task)
        elif outcome.spend == "stress":
            sheets[loser] = sheets[loser].stressed(outcome.trait, outcome.level, boxes)
        elif outcome.spend == "advantage":
            advantages.append(Advantage(holder=winner, against=loser, level=outcome.level))
        else:
            sheets[winner] = sheets[winner].but(boost=sheets[winner].boost + outcome.level)
    for change in position.rulings.changes:
        if change.who in sheets and change.figure in sheets[change.who].figures:
            sheets[change.who] = sheets[change.who].changed(change.figure, change.by, boxes)
    return position.but(sheets=sheets, advantages=tuple(advantages))


def _doer(outcome: Outcome) -> str:
    return outcome.winner or outcome.grades[0].who


def _going_on(plan: Outcome, task: Task) -> Outcome:
    """Where one character adds to a task twice in a turn, the second roll counts from the first."""
    if task.failed:
        fresh = Task(trait=task.trait, needed=task.needed, limit=task.limit)
        return _going_on(plan, fresh)
    if plan.winner or task.done or task.limit is None:
        return plan.model_copy(update={"task": task})
    grades = plan.grades[: task.limit - task.rolls]
    return plan.model_copy(update={"task": task, "grades": grades, "dice_needed": len(grades)})


def _advanced(task: Task, level: int, made: int) -> Task:
    return task.model_copy(update={"total": task.total + level, "rolls": task.rolls + made})
