"""Who reads a note, and who may write to whom. An audience is one of these strings.

| "all", "report 3"        | everyone with a seat                |
| "team A"                 | that team, and no arbiter           |
| "table A"                | that team and the arbiters          |
| "seat A1 <person>"       | that player and the arbiters        |
| "pair <person> <person>" | those two players, and no arbiter   |
| "arbiters"               | the arbiter and any assistant       |
"""

from sqlalchemy import ColumnElement, SQLColumnExpression, Text, and_, cast, or_

from pbem.db.tables import ASSISTANT, Seat
from pbem.db.talk_tables import Note
from pbem.engine.values import ARBITER
from pbem.services.core.game import Game

EVERYONE = "all"
ARBITERS = "arbiters"

_HOLDER = cast(Seat.person_id, Text)
# What the whole table reads.
IS_OPEN = or_(Note.audience == EVERYONE, Note.audience.startswith("report "))
# What a seat may read, for a query that joins notes to seats.
READABLE = or_(
    IS_OPEN,
    and_(
        or_(Seat.key == ARBITER, Seat.key == ASSISTANT),
        or_(
            Note.audience == ARBITERS,
            Note.audience.startswith("table "),
            Note.audience.startswith("seat "),
        ),
    ),
    Note.audience == "team " + Seat.team,
    Note.audience == "table " + Seat.team,
    Note.audience == "seat " + Seat.key + " " + _HOLDER,
    Note.audience.like("pair " + _HOLDER + " %"),
    Note.audience.like("pair % " + _HOLDER),
)


def kind_of(audience: str | None) -> str:
    """Returns an audience's first word, such as "team"."""
    return (audience or "").partition(" ")[0]


def is_open(audience: str) -> bool:
    """Says whether the whole table is in the audience."""
    return kind_of(audience) in (EVERYONE, "report")


def team_audience(seat: Seat) -> str:
    """Returns the audience of the seat's team, which leaves out the arbiters."""
    return f"team {seat.team}"


def seat_audience(seat: Seat) -> str:
    """Returns the audience of the seat's holder and the arbiters.

    A later holder of the seat does not read an earlier one's letters.
    """
    return f"seat {seat.key} {seat.person_id}"


def report_audience(turn: int) -> str:
    """Returns the audience of the comments under a turn's report."""
    return f"report {turn}"


def between(one: Seat, other: Seat) -> str:
    """Returns the audience in which two people write to each other in private."""
    players = [seat for seat in (one, other) if not seat.arbitrates]
    if len(players) < 2:
        return seat_audience(players[0]) if players else ARBITERS
    return "pair {} {}".format(*sorted(seat.person.id for seat in players))


def other_party(game: Game, seat: Seat, audience: str) -> Seat | None:
    """Returns the player whom a private conversation is with, if they are still at the table."""
    others = (other for other in game.players if other.occupant and other is not seat)
    return next((other for other in others if between(seat, other) == audience), None)


def is_private_to(audience: SQLColumnExpression[str | None], person_id: int) -> ColumnElement[bool]:
    """Returns the condition that an audience is one of a player's private conversations."""
    patterns = (f"seat % {person_id}", f"pair % {person_id}", f"pair {person_id} %")
    return or_(*(audience.like(pattern) for pattern in patterns))


def may_write_to(game: Game, seat: Seat, other: Seat) -> bool:
    """Says whether the campaign lets these two write to each other in private."""
    are_teammates = game.team_of(seat) is not None and seat.team == other.team
    is_allowed = game.campaign.private_messages == "anyone" or are_teammates
    return seat.arbitrates or other.arbitrates or is_allowed


def audiences(game: Game, seat: Seat) -> list[str]:
    """Returns every audience that this seat may write to."""
    if seat.arbitrates:
        groups = [ARBITERS, *(f"table {team}" for team in game.team_names)]
    else:
        groups = [team_audience(seat), f"table {seat.team}"] if game.team_of(seat) else []
        groups.append(seat_audience(seat))
    others = [other for other in game.players if other.occupant and other is not seat]
    return [
        EVERYONE,
        *groups,
        *(between(seat, other) for other in others if may_write_to(game, seat, other)),
        *map(report_audience, range(1, game.campaign.turns_published + 1)),
    ]
