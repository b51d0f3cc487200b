"""No player's words are lost: what the game does not hold is kept for its author."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Select, bindparam, insert, select, update

from pbem.db.tables import KeptText, Person, Seat
from pbem.engine.texts import canonical, text_id
from pbem.i18n import _
from pbem.services.core.access import load_as_member
from pbem.services.core.game import Game
from pbem.services.core.site import Site, Transaction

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
    """Describes a kept text for a page, with why and when it was kept."""

    id: int
    why: str
    text: str
    kept_at: datetime
    author: str | None = None


def keep(
    transaction: Transaction, person: Person, seat: Seat | None, why: Why, text: str
) -> int | None:
    """Keeps a text for its author, without making a second copy.

    Returns its id, or None if it is empty.
    """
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
    """Returns the seat's latest kept texts; for an arbiter, also players' that were not taken."""
    with site.reading() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        query = select(KeptText).where(
            KeptText.person_id == person_id,
            (KeptText.seat_id == seat.id) | KeptText.seat_id.is_(None),
        )
        texts = [kept_view(kept) for kept in _latest(transaction, query)]
        return (_unfiled(game) if seat.arbitrates else []) + texts


def _unfiled(game: Game) -> list[Kept]:
    holders = {(seat.id, seat.person_id): seat.name for seat in game.players}
    seats = [seat_id for seat_id, _person_id in holders]
    query = select(KeptText).where(KeptText.seat_id.in_(seats), KeptText.why == "unfiled")
    return [
        kept_view(kept, holders.get((kept.seat_id or 0, kept.person_id)) or _("An earlier player"))
        for kept in _latest(game.transaction, query)
    ]


def _latest(transaction: Transaction, query: Select[KeptText]) -> list[KeptText]:
    return list(transaction.session.scalars(query.order_by(KeptText.kept_at.desc()).limit(_LISTED)))


def kept_view(kept: KeptText, author: str | None = None) -> Kept:
    """Returns a kept text as pages show it."""
    return Kept(kept.id, kept.why, kept.text, kept.kept_at, author)
