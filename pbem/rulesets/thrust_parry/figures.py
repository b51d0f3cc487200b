"""The numbers behind the pictures and the arbiter's tally."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pbem.rulesets.thrust_parry.position import Thrust
from pbem.rulesets.thrust_parry.report import Report
from pbem.rulesets.thrust_parry.setup import Team
from pbem.rulesets.thrust_parry.strength import SCALE, SCOPE_STEPS, chance


@dataclass(frozen=True)
class Tally:
    """Holds how one team's arguments have been rated, and how its dice have fallen."""

    parries: int
    # In steps from average, and from no change.
    mean_strength: float
    mean_scope: float
    expected: float
    succeeded: int
    invalid_thrusts: int


def tally(reports: Iterable[Report], team: Team) -> Tally:
    """Adds up one team's ratings and luck over these reports."""
    own = [report for report in reports if report.team == team]
    rated = [
        (r.rating.strength, r.rating.scope, r.strength, r.outcome)
        for report in own
        for r in report.resolved
        if r.strength and r.rating and r.rating.strength and r.rating.scope
    ]
    count = len(rated) or 1
    return Tally(
        parries=len(rated),
        mean_strength=sum(SCALE.index(row[0]) - SCALE.index("average") for row in rated) / count,
        mean_scope=sum(SCOPE_STEPS[row[1]] for row in rated) / count,
        expected=float(sum(chance(row[2]) for row in rated)),
        succeeded=sum(row[3] == "modified" for row in rated),
        invalid_thrusts=sum(bool(new.ruling.invalid) for r in own for new in r.new_thrusts),
    )


def chains(thrusts: Sequence[Thrust]) -> list[tuple[Thrust, int]]:
    """Returns the linked thrusts, each below the one that it needs, with how deep it hangs."""

    def below(number: int, depth: int) -> Iterator[tuple[Thrust, int]]:
        for thrust in thrusts:
            if thrust.after == number:
                yield thrust, depth
                yield from below(thrust.number, depth + 1)

    rows = []
    for root in thrusts:
        if root.after is None and (hanging := list(below(root.number, 1))):
            rows += [(root, 0), *hanging]
    return rows
