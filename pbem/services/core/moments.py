"""Noting where a campaign stands, so that what tells of it can be drawn after the commit."""

from dataclasses import replace
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy.orm.attributes import set_committed_value

from pbem.engine.values import Json
from pbem.services.core.game import Game
from pbem.services.core.site import Transaction


class _Turn(NamedTuple):
    """Holds the columns of a campaign that play changes."""

    position: Json
    phase: str
    phase_since: datetime
    deadline: datetime | None
    closes_at: datetime | None
    quiet_until: datetime | None
    due_at: datetime | None
    paused_at: datetime | None
    closed_early: bool
    stalled: bool
    dice_thrown: bool
    correcting: bool
    secret: str | None
    record_length: int
    record_head: str
    turns_published: int


class _Readiness(NamedTuple):
    """Holds the columns of a seat that play changes."""

    present_turn: int
    ready_turn: int
    reopened_until: datetime | None
    has_sent: bool
    wants_wait: bool


class Moment(NamedTuple):
    """Holds the state of play at one instant.

    People and prose are not in it, so whatever is later erased, blanked or replaced stays so.
    """

    at: datetime
    turn: _Turn
    seats: dict[str, _Readiness]

    def as_json(self) -> Json:
        """Returns it as `game_at` takes it."""
        return {"moment": _STORED.dump_python(self, mode="json")}


_STORED = TypeAdapter(Moment)
_OF_TURN, _OF_SEAT = attrgetter(*_Turn._fields), attrgetter(*_Readiness._fields)


def present_moment(game: Game) -> Moment:
    """Returns where the campaign stands now."""
    seats = {key: _Readiness(*_OF_SEAT(seat)) for key, seat in game.seats.items()}
    return Moment(game.now, _Turn(*_OF_TURN(game.campaign)), seats)


def game_at(reading: Transaction, campaign_id: int, stored: Json) -> Game:
    """Loads a campaign as it stood at a stored moment, in a transaction that changes nothing."""
    moment, present = _STORED.validate_python(stored["moment"]), Game.load(reading, campaign_id)
    _overlay(present.campaign, moment.turn._asdict())
    for key, readiness in moment.seats.items():
        _overlay(present.seats[key], readiness._asdict())
    return Game(replace(reading, now=moment.at), present.campaign, [*present.seats.values()])


def _overlay(row: object, columns: dict[str, Any]) -> None:
    for name, value in columns.items():
        set_committed_value(row, name, value)
