"""No one's words are lost: what the game does not hold is kept for its author."""

from typing import Literal

from sqlalchemy import bindparam, insert, update

from pbem.db.order_tables import KeptText
from pbem.db.tables import Person, Seat
from pbem.engine.texts import canonical, text_id
from pbem.services.core.site import Transaction

# "unfiled" is what the arbiter saw and did not take, and the only kind that they can still read.
Why = Literal["refused", "displaced", "loose", "unfiled", "uncounted"]

_KEEP = insert(KeptText).returning(KeptText.id)
_KEEP_AGAIN = (
    update(KeptText)
    .where(KeptText.digest == bindparam("same"))
    .values(kept_at=bindparam("now"))
    .returning(KeptText.id)
)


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
