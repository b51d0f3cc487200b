"""Who wrote each text of a game. The rules know only seats, and a seat can change hands."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbem.db.chain_tables import Byline
from pbem.db.tables import Campaign, Person, Seat
from pbem.engine.protocol import Passage
from pbem.engine.texts import TextId, Texts


def name_id(seat: Seat) -> TextId | None:
    """Returns the hash of the holder's name, which the record stored when they took the seat."""
    return Texts().add_optional(seat.name)


def sign(
    session: Session, turn: int, passages: Iterable[Passage], author: Seat, scribe: Seat | None
) -> None:
    """Notes that the seat's present holder wrote these passages, and who entered them."""
    for passage in passages:
        key = _key(author.campaign, turn, passage)
        byline = session.get(Byline, key)
        if byline is None:
            byline = Byline(**key)
            session.add(byline)
        elif turn <= author.campaign.turns_published:
            # A report may show these very words already, and its bylines do not change.
            byline.scribe = byline.scribe or (name_id(scribe) if scribe else None)
            continue
        byline.person_id, byline.name = author.person_id, name_id(author)
        byline.character = Texts().add_optional(author.character or "")
        byline.scribe = name_id(scribe) if scribe else None


def copy_byline(
    session: Session, campaign: Campaign, turn: int, passage: Passage, text: TextId
) -> None:
    """Gives the text that takes a passage's place the same byline."""
    key = _key(campaign, turn, passage)
    if old := session.get(Byline, key):
        names = {"name": old.name, "character": old.character, "scribe": old.scribe}
        session.merge(Byline(**key | {"text": text}, person_id=old.person_id, **names))


def writer_of(session: Session, seat: Seat, passage: Passage) -> Person | None:
    """Returns who wrote a passage of this seat, or nobody if their account is gone."""
    same = {"seat": seat.key, "number": passage.number, "text": passage.text}
    query = select(Byline).filter_by(campaign_id=seat.campaign_id, **same)
    byline = session.scalar(query.order_by(Byline.turn.desc()).limit(1))
    if byline is None or byline.name is None:
        return seat.occupant
    return session.get(Person, byline.person_id) if byline.person_id else None


def _key(campaign: Campaign, turn: int, passage: Passage) -> dict[str, int | str]:
    place = {"campaign_id": campaign.id, "turn": turn, "number": passage.number}
    return {**place, "seat": passage.author, "text": passage.text}
