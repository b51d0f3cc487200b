"""No player's words are lost: what the game does not hold is kept for its author."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Select, bindparam, insert, select, update

from pbem.db.tables import Campaign, KeptText, Person, Phase, Seat
from pbem.engine.texts import canonical, text_id
from pbem.i18n import _
from pbem.reports.views import SeatView
from pbem.services.core.game import Game, load_as_member
from pbem.services.core.site import NotFoundError, Site, Transaction
from pbem.services.views.seat_view import view_for

# "unfiled" is what the arbiter saw and did not take, and the only kind that they can still read.
Why = Literal["refused", "displaced", "loose", "unfiled", "uncounted"]

_LISTED = 50
_KEEP = insert(KeptText).returning(KeptText.id)
_KEEP_AGAIN = (
    update(KeptText)
    .where(KeptText.digest == bindparam("same"))
    .values(kept_at=bindparam("now"))
    .returning(KeptText.id)
)


@dataclass(frozen=True)
class Kept:
    id: int
    why: str
    text: str
    kept_at: datetime
    author: str | None = None


def keep(
    transaction: Transaction, person: Person, seat: Seat | None, why: Why, text: str
) -> int | None:
    if not (text := canonical(text)):
        return None
    seat_id = seat.id if seat else None
    digest = text_id(f"{person.id} {seat_id} {why} {text}")
    again = {"same": digest, "now": transaction.now}
    facts = {"person_id": person.id, "seat_id": seat_id, "why": why, "text": text}
    kept_id: int | None = transaction.connection.scalar(
        _KEEP_AGAIN, again
    ) or transaction.connection.scalar(
        _KEEP, {**facts, "digest": digest, "kept_at": transaction.now}
    )
    return kept_id


def kept_for(site: Site, person_id: int, slug: str) -> list[Kept]:
    """The seat's latest texts, and for the arbiter the players' that they did not take."""
    with site.reading() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        query = select(KeptText).where(
            KeptText.person_id == person_id,
            (KeptText.seat_id == seat.id) | KeptText.seat_id.is_(None),
        )
        texts = [_shown(kept) for kept in _latest(transaction, query)]
        return (_unfiled(game) if seat.arbitrates else []) + texts


def _unfiled(game: Game) -> list[Kept]:
    holders = {(seat.id, seat.person_id): seat.name for seat in game.players}
    seats = [seat_id for seat_id, _person_id in holders]
    query = select(KeptText).where(KeptText.seat_id.in_(seats), KeptText.why == "unfiled")
    return [
        _shown(kept, holders.get((kept.seat_id or 0, kept.person_id)) or _("An earlier player"))
        for kept in _latest(game.transaction, query)
    ]


def kept_text(site: Site, person_id: int, kept_id: int) -> tuple[Kept, list[SeatView]]:
    """One text, and the campaigns in which it might be filed."""
    with site.reading() as transaction:
        kept = transaction.session.get(KeptText, kept_id)
        if kept is None or kept.person_id != person_id:
            raise NotFoundError
        seats = [
            seat for seat in active_seats(transaction, person_id) if kept.seat_id in (None, seat.id)
        ]
        return _shown(kept), [view_for(Game(transaction, seat.campaign), seat) for seat in seats]


def active_seats(transaction: Transaction, person_id: int) -> list[Seat]:
    query = select(Seat).filter_by(person_id=person_id).join(Campaign)
    return list(
        transaction.session.scalars(query.where(Campaign.phase != Phase.ENDED).order_by(Seat.id))
    )


def _latest(transaction: Transaction, query: Select[KeptText]) -> list[KeptText]:
    return list(transaction.session.scalars(query.order_by(KeptText.kept_at.desc()).limit(_LISTED)))


def _shown(kept: KeptText, author: str | None = None) -> Kept:
    return Kept(kept.id, kept.why, kept.text, kept.kept_at, author)
