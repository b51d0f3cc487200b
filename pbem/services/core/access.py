"""Loading a campaign for a person, who must have the right to it."""

from sqlalchemy import select
from sqlalchemy.orm import contains_eager

from pbem.db.tables import Campaign, Phase, Seat
from pbem.engine.values import ARBITER
from pbem.services.core.errors import NotFoundError
from pbem.services.core.game import Game, is_playable
from pbem.services.core.site import Transaction


def load_as_reader(
    transaction: Transaction, person_id: int | None, slug: str
) -> tuple[Game, Seat | None]:
    """Returns the campaign and the person's seat, or no seat for a public campaign's spectator."""
    game = Game.load(transaction, slug)
    seat = next((seat for seat in game.everyone if seat.person_id == person_id), None)
    if seat is None and not game.campaign.public:
        raise NotFoundError
    game.actor = seat
    return game, seat


def load_as_member(transaction: Transaction, person_id: int, slug: str) -> tuple[Game, Seat]:
    """Returns the campaign and the seat that the person must have in it."""
    game, seat = load_as_reader(transaction, person_id, slug)
    if seat is None:
        raise NotFoundError
    return game, seat


def load_as_arbiter(
    transaction: Transaction, person_id: int, slug: str, in_chief: bool = False
) -> Game:
    """Returns a campaign that the person arbitrates; with `in_chief`, not as its assistant."""
    game, seat = load_as_member(transaction, person_id, slug)
    if not seat.arbitrates or (in_chief and seat.key != ARBITER):
        raise NotFoundError
    return game


def active_seats(transaction: Transaction, person_id: int) -> list[Seat]:
    """Returns the person's seats in campaigns that are in play or in their lobby."""
    query = select(Seat).filter_by(person_id=person_id).join(Campaign)
    query = query.options(contains_eager(Seat.campaign))
    seats = transaction.session.scalars(
        query.where(Campaign.phase != Phase.ENDED).order_by(Seat.id)
    )
    return [seat for seat in seats if is_playable(seat.campaign.ruleset)]
