"""Named tracks: figures beside morale that the arbiter moves. They are this server's house rule."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field, model_validator

from pbem.engine.texts import fold
from pbem.engine.values import Frozen
from pbem.engine.written import Name, Written
from pbem.i18n import _

MAX_TRACKS = 6
_Value = Annotated[int, Field(ge=-1000, le=1000)]


class TrackRule(Written):
    """Holds a track as a campaign file declares it."""

    name: Name
    min: _Value = 0
    max: _Value = 10
    start: _Value | None = None
    wins: _Value | None = None
    shared: bool = False

    @model_validator(mode="after")
    def _makes_sense(self) -> "TrackRule":
        start = self.min if self.start is None else self.start
        inside = [start] if self.wins is None else [start, self.wins]
        if self.min >= self.max or not all(self.min <= value <= self.max for value in inside):
            raise ValueError(_("the start and the winning value must lie within the range"))
        if self.wins is not None and (self.shared or self.wins == start):
            raise ValueError(_("a track that wins cannot be shared, nor start where it wins"))
        if ":" in self.name:
            raise ValueError(_("a track's name cannot hold a colon"))
        return self


class Track(Frozen):
    """Holds one team's track, or a shared one."""

    key: str
    name: str
    # None if the teams share it.
    team: str | None
    min: int
    max: int
    start: int
    wins: int | None

    def clamped(self, value: int) -> int:
        """Returns the value held within the track's range."""
        return max(self.min, min(self.max, value))

    def is_won(self, value: int) -> bool:
        """Says whether the value has reached the winning one, from whichever side it started."""
        if self.wins is None:
            return False
        return value >= self.wins if self.wins > self.start else value <= self.wins

    def is_named(self, typed: str) -> bool:
        """Says whether what the arbiter typed names this track."""
        return fold(typed) in (self.key, fold(f"{self.name} {self.team or ''}"))


def tracks_of(rules: Sequence[TrackRule], teams: Sequence[str]) -> Iterator[Track]:
    """Yields a track for each team from each rule, or one if the rule is shared."""
    for number, rule in enumerate(rules, start=1):
        for team in [None] if rule.shared else teams:
            yield Track(
                key=f"t{number}{team or ''}".lower(),
                name=rule.name,
                team=team,
                min=rule.min,
                max=rule.max,
                start=rule.min if rule.start is None else rule.start,
                wins=rule.wins,
            )
