"""Arguments, facts and rolls in the terms that the server knows for every game."""

from pbem.engine.protocol import Index, Passage, Rolled
from pbem.rulesets.thrust_parry.position import Argument, Thrust
from pbem.rulesets.thrust_parry.report import Report


def passage(written: Argument | Thrust) -> Passage:
    """Returns an argument as the server knows it, with the form that would write it again."""
    if isinstance(written, Thrust) or written.kind == "thrust":
        return Passage(
            written.number,
            "thrust",
            written.author,
            written.text,
            {"text.thrust.new": written.text},
        )
    form = {f"text.parry.{written.target}": written.text, f"kind.{written.target}": written.kind}
    return Passage(written.number, written.kind, written.author, written.text, form)


def index_of(report: Report) -> Index:
    """Returns a report's narration, arguments, facts and rolls."""
    parries = [resolution.parry for resolution in report.resolved if resolution.parry]
    arguments = parries + [new.argument for new in report.new_thrusts]
    return Index(
        narration=report.narration,
        arguments=[passage(argument) for argument in sorted(arguments, key=lambda a: a.number)],
        facts=[
            passage(r.parry if r.parry and r.outcome == "modified" else r.thrust)
            for r in report.resolved
            if r.outcome != "lapsed"
        ],
        rolls=[
            Rolled(r.thrust.number, r.parry.text, r.dice)
            for r in report.resolved
            if r.parry and r.dice
        ],
        rated=[r.parry.number for r in report.resolved if r.parry and r.strength],
        rollable=[(r.thrust.number, r.parry.text) for r in report.resolved if r.parry],
    )
