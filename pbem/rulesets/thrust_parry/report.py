"""The end of a turn: the new thrusts, morale and the result [3-5, 11, 13-15]."""

from collections.abc import Iterator
from typing import Literal

from pbem.engine.protocol import Decision
from pbem.engine.texts import TextId
from pbem.engine.values import Frozen, Refusal, SeatId
from pbem.rulesets.thrust_parry.events import Published
from pbem.rulesets.thrust_parry.position import (
    Argument,
    Position,
    Posture,
    Resolution,
    Result,
    Thrust,
)
from pbem.rulesets.thrust_parry.resolution import cycles
from pbem.rulesets.thrust_parry.rulings import Outcome, Shift, ThrustRuling
from pbem.rulesets.thrust_parry.setup import MAX_MORALE, TEAMS, Team, opponent
from pbem.rulesets.thrust_parry.tracks import Track


class NewThrust(Frozen):
    """Holds a thrust of the reported turn with its ruling."""

    argument: Argument
    # Complete: a valid thrust has its assignee, an invalid one neither assignee nor link.
    ruling: ThrustRuling


class MoraleChange(Frozen):
    """Holds one change to a team's morale, and its cause [11, 13, 14]."""

    team: Team
    by: int
    cause: Literal["desperate", "collaboration", "arbiter"]
    parry: int | None = None
    reason: TextId | None = None


class TrackReading(Frozen):
    """Holds a track's value before and after the arbiter's change."""

    track: Track
    before: int
    shift: Shift
    value: int


class Report(Frozen):
    """Holds the public record of a turn."""

    turn: int
    rounds: int
    team: Team
    special: bool
    posture: Posture
    narration: TextId | None
    delegate: SeatId | None
    resolved: tuple[Resolution, ...]
    new_thrusts: tuple[NewThrust, ...]
    morale_before: dict[Team, int]
    morale_changes: tuple[MoraleChange, ...]
    morale: dict[Team, int]
    tracks: tuple[TrackReading, ...]
    result: Result

    @property
    def outcomes(self) -> dict[int, Outcome]:
        """Returns each resolved thrust's outcome, by its number."""
        return {resolution.thrust.number: resolution.outcome for resolution in self.resolved}

    def ruled_morale(self, team: Team) -> int:
        """Returns by how much the arbiter changed a team's morale."""
        return sum(c.by for c in self.morale_changes if (c.team, c.cause) == (team, "arbiter"))

    @property
    def pending(self) -> tuple[Thrust, ...]:
        """Returns what the other team must answer. When the game ends, such thrusts are void."""
        return tuple(
            Thrust(
                number=new.argument.number,
                author=new.argument.author,
                text=new.argument.text,
                assignee=new.ruling.assignee,
                after=new.ruling.after,
            )
            for new in self.new_thrusts
            if new.ruling.assignee and self.result == "in_progress"
        )


def obstacles_to_publish(position: Position) -> list[Refusal]:
    """Returns what is wrong with the rulings that follow the roll."""
    if not position.rolled:
        return [Refusal("not_rolled")]
    rulings = {t.number: position.rulings.thrust(t.number) for t in position.thrusts}
    valid = {number: ruling for number, ruling in rulings.items() if not ruling.invalid}
    opponents = position.setup.teams[opponent(position.team)]
    obstacles = []
    for number, ruling in valid.items():
        if ruling.assignee is not None and ruling.assignee not in opponents:
            obstacles.append(Refusal("assignee_not_opponent", {"number": number}))
        if ruling.after is not None and ruling.after not in valid:
            obstacles.append(Refusal("bad_link", {"number": number, "after": ruling.after}))
    return obstacles + cycles({n: [r.after] for n, r in valid.items() if r.after is not None})


def publish(position: Position) -> Decision:
    """Ends the turn as its report tells."""
    if obstacles := obstacles_to_publish(position):
        return Decision(refusals=obstacles)
    report = report_of(position)
    tracks = {reading.track.key: reading.value for reading in report.tracks}
    return Decision(
        [
            Published(
                morale=report.morale, tracks=tracks, pending=report.pending, result=report.result
            )
        ]
    )


def report_of(position: Position) -> Report:
    """Returns the report of a rolled turn, as it would be published now."""
    changes = tuple(_morale_changes(position))
    morale = {}
    for team in TEAMS:
        summed = position.morale[team] + sum(c.by for c in changes if c.team == team)
        morale[team] = max(0, min(MAX_MORALE, summed))
    new_thrusts = tuple(_ruled(position, thrust) for thrust in position.thrusts)
    tracks = tuple(track_readings(position))
    return Report(
        turn=position.turn,
        rounds=position.setup.rounds,
        team=position.team,
        special=position.special,
        posture=position.posture,
        narration=position.rulings.narration,
        delegate=position.delegate,
        resolved=position.resolutions or (),
        new_thrusts=new_thrusts,
        morale_before=position.morale,
        morale_changes=changes,
        morale=morale,
        tracks=tracks,
        result=_result(
            position, morale, tracks, any(not new.ruling.invalid for new in new_thrusts)
        ),
    )


def track_readings(position: Position, shifted: bool = True) -> Iterator[TrackReading]:
    """Yields each track's reading, with this turn's change if `shifted`."""
    for track in position.setup.tracks:
        before = position.tracks[track.key]
        shift = position.rulings.tracks.get(track.key, Shift()) if shifted else Shift()
        yield TrackReading(
            track=track, before=before, shift=shift, value=track.clamped(before + shift.by)
        )


def _ruled(position: Position, thrust: Argument) -> NewThrust:
    ruling = position.rulings.thrust(thrust.number)
    if ruling.invalid:
        ruling = ThrustRuling(invalid=ruling.invalid, reason=ruling.reason)
    elif ruling.assignee is None:
        leader = position.setup.leader(opponent(position.team))
        ruling = ruling.model_copy(update={"assignee": leader})
    return NewThrust(argument=thrust, ruling=ruling)


def _morale_changes(position: Position) -> Iterator[MoraleChange]:
    for resolution in position.resolutions or ():
        parry = resolution.parry
        if parry and parry.kind == "desperate" and resolution.outcome == "happens":
            yield MoraleChange(team=position.team, by=-1, cause="desperate", parry=parry.number)
        if parry and parry.kind == "collaboration" and resolution.outcome == "modified":
            yield MoraleChange(team=position.team, by=1, cause="collaboration", parry=parry.number)
    for team, ruling in sorted(position.rulings.morale.items()):
        if ruling.by:
            yield MoraleChange(team=team, by=ruling.by, cause="arbiter", reason=ruling.reason)


def _result(
    position: Position,
    morale: dict[Team, int],
    tracks: tuple[TrackReading, ...],
    leaves_thrusts: bool,
) -> Result:
    # A is looked at first, because B wins when both collapse.
    for team in TEAMS:
        if morale[team] == 0:
            return opponent(team)
    won = {reading.track.team for reading in tracks if reading.track.is_won(reading.value)}
    if winners := [team for team in TEAMS if team in won]:
        return winners[0] if len(winners) == 1 else "arbiter_decides"
    if position.turn < 2 * position.setup.rounds or leaves_thrusts:
        return "in_progress"
    return "arbiter_decides"
