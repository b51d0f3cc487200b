"""The game's terms in the reader's language, for its templates."""

from typing import get_args

from pbem.i18n import _
from pbem.rulesets.thrust_parry import figures, rulings, setup, strength, tracks
from pbem.rulesets.thrust_parry.position import ArgumentKind
from pbem.rulesets.thrust_parry.strength import Strength

SCALE = strength.SCALE
BASE_STRENGTHS = strength.BASE_STRENGTHS
SCOPE_STEPS = strength.SCOPE_STEPS
ARGUMENT_KINDS = get_args(ArgumentKind)
MAX_MORALE = setup.MAX_MORALE
MAX_TRACKS = tracks.MAX_TRACKS
MAX_STEPS = rulings.MAX_STEPS
MAX_ADJUSTMENTS = rulings.MAX_ADJUSTMENTS
chains = figures.chains
tally = figures.tally


def keyword(kind: str) -> str:
    """Returns the keyword of a kind of order."""
    return {
        "thrust": _("THRUST"),
        "parry": _("PARRY"),
        "desperate": _("DESPERATE DEFENCE"),
        "collaboration": _("COLLABORATION"),
        "delegate": _("DELEGATE"),
        "withdraw": _("WITHDRAW"),
        "rate": _("RATE"),
        "adjust": _("ADJUST"),
        "precondition": _("PRECONDITION"),
        "valid": _("VALID"),
        "invalid": _("INVALID"),
        "link": _("LINK"),
        "morale": _("MORALE"),
        "track": _("TRACK"),
        "narrate": _("NARRATE"),
    }.get(kind, kind.upper())


def heading(kind: str, target: int | None = None) -> str:
    """Returns an order's first line, as a player would write it."""
    return keyword(kind) if target is None else f"{keyword(kind)} #{target}"


def kind_name(kind: str) -> str:
    """Returns the name of a kind of argument."""
    return {
        "thrust": _("Thrust"),
        "parry": _("Parry"),
        "desperate": _("Desperate defence"),
        "collaboration": _("Collaboration"),
    }[kind]


def kind_cost(kind: str) -> str:
    """Returns what a kind of argument uses up and risks."""
    return {
        "thrust": _("Makes something new happen. Uses your argument."),
        "parry": _("Uses your argument. Costs nothing if it fails."),
        "desperate": _("Does not use your argument. Your team loses 1 morale if it fails."),
        "collaboration": _("Does not use your argument. Your team gains 1 morale if it succeeds."),
    }[kind]


def strength_name(value: Strength) -> str:
    """Returns the name of a strength."""
    return {
        "automatic_failure": _("Automatic failure"),
        "extremely_weak": _("Extremely weak"),
        "very_weak": _("Very weak"),
        "weak": _("Weak"),
        "average": _("Average"),
        "strong": _("Strong"),
        "very_strong": _("Very strong"),
        "extremely_strong": _("Extremely strong"),
        "automatic_success": _("Automatic success"),
    }[value]


def dice_needed(value: Strength) -> str:
    """Returns what the dice must show, and how likely that is."""
    roll = {
        "automatic_failure": _("no roll"),
        "automatic_success": _("no roll"),
        "extremely_weak": _("a 6, then another 6"),
        "extremely_strong": _("anything but two 1s in a row"),
        "very_weak": _("a 6"),
    }.get(value) or _("%(die)s or more", die=strength.LOWEST_WINNING_DIE[value])
    return f"{roll} ({round(100 * strength.chance(value))}\u00a0%)"


def odds(value: Strength) -> str:
    """Returns a strength's name with the dice that it needs."""
    return f"{strength_name(value)}: {dice_needed(value)}"


def all_odds(rating: rulings.Rating) -> list[str]:
    """Returns a line with the odds of each case of a rating, or none while it is unfinished."""
    lines = []
    for case in rating.cases:
        if final := rating.final(case):
            when = f" {conjunction()} ".join(condition(*each) for each in case.items())
            lines.append(f"{when} → {odds(final)}" if when else odds(final))
    return lines


def conjunction() -> str:
    """Returns the word that joins two conditions."""
    return _("and")


def scope_name(scope: str) -> str:
    """Returns what a parry of this scope does to its thrust [9]."""
    return {
        "a": _("cancels the thrust entirely"),
        "b": _("accepts only small parts of it"),
        "c": _("accepts much of it but turns the result round"),
        "d": _("changes much but leaves the result"),
        "e": _("changes only details"),
    }[scope]


def ground_name(ground: str) -> str:
    """Returns why a thrust is invalid on this ground [4]."""
    return {
        "a": _("contradicts what has happened"),
        "b": _("is hardly possible"),
        "c": _("is absurd in a historical game"),
    }[ground]


def outcome_name(outcome: str) -> str:
    """Returns the name of a thrust's outcome."""
    return {"happens": _("Happens"), "modified": _("Modified"), "lapsed": _("Lapses")}[outcome]


def condition(thrust: int, outcome: str) -> str:
    """Returns an adjustment's condition in words."""
    return {
        "happens": _("if #%(number)s happens", number=thrust),
        "modified": _("if #%(number)s is modified", number=thrust),
        "lapsed": _("if #%(number)s lapses", number=thrust),
    }[outcome]


def turn_name(turn: int, rounds: int) -> str:
    """Returns a turn's title, such as "Turn 3 of 14"."""
    if turn > 2 * rounds:
        return _("Special turn")
    return _("Turn %(turn)s of %(turns)s", turn=turn, turns=2 * rounds)


def round_of(turn: int, rounds: int) -> int:
    """Returns the round that a turn belongs to. The special turn belongs to the last [2]."""
    return min((turn + 1) // 2, rounds)
