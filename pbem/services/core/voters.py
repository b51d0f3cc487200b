"""Who has cast a secret ballot, which only the voter is ever told."""

from sqlalchemy import select

from pbem.db.order_tables import Ballot
from pbem.db.tables import Seat
from pbem.services.core.game import Game


def has_voted(game: Game, seat: Seat) -> bool:
    """Says whether this seat's ballot awaits the count."""
    return game.session.scalar(select(Ballot.seat_id).filter_by(seat_id=seat.id)) is not None
