"""Who wrote each text of a game. The rules know only seats, and a seat can change hands."""

from collections.abc import Iterable

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from pbem.db.chain_tables import Byline
from pbem.db.inserting import insert_if_new
from pbem.db.tables import Campaign, Person, Seat
from pbem.engine.protocol import Passage
from pbem.engine.texts import TextId, Texts

_OF_TEXT = select(Byline.person_id, Byline.name, Byline.character, Byline.scribe).filter_by(
    **{column: bindparam(column) for column in ("campaign_id", "seat", "number", "text")}
)
_ONE = _OF_TEXT.filter_by(turn=bindparam("turn"))
_LATEST = _OF_TEXT.order_by(Byline.turn.desc()).limit(1)


def name_id(seat: Seat) -> TextId | None:
    """Returns the hash of the holder's name, which the record stored when they took the seat."""
    return Texts().add_optional(seat.name)


def sign(
    session: Session, turn: int, passages: Iterable[Passage], author: Seat, scribe: Seat | None
) -> None:
    """Notes that the seat's present holder wrote these passages, and who entered them."""
    connection = session.connection()
    for passage in passages:
        key = _key(author.campaign, turn, passage)
        signed = {
            "person_id": author.person_id,
            "name": name_id(author),
            "character": Texts().add_optional(author.character or ""),
            "scribe": name_id(scribe) if scribe else None,
        }
        if insert_if_new(connection, Byline, key | signed):
            continue
        if turn <= author.campaign.turns_published:
            # A report may show these very words already, and its bylines do not change.
            signed = {"scribe": connection.execute(_ONE, key).one().scribe or signed["scribe"]}
        connection.execute(update(Byline).filter_by(**key).values(signed))


def copy_byline(
    session: Session, campaign: Campaign, turn: int, passage: Passage, text: TextId
) -> None:
    """Gives the text that takes a passage's place the same byline."""
    key = _key(campaign, turn, passage)
    connection, new = session.connection(), key | {"text": text}
    if old := connection.execute(_ONE, key).mappings().first():
        connection.execute(delete(Byline).filter_by(**new))
        connection.execute(insert(Byline), new | dict(old))


def writer_of(session: Session, seat: Seat, passage: Passage) -> Person | None:
    """Returns who wrote a passage of this seat, or nobody if their account is gone."""
    byline = session.connection().execute(_LATEST, _key(seat.campaign, 0, passage)).first()
    if byline is None or byline.name is None:
        return seat.occupant
    return session.get(Person, byline.person_id) if byline.person_id else None


def _key(campaign: Campaign, turn: int, passage: Passage) -> dict[str, int | str]:
    place = {"campaign_id": campaign.id, "turn": turn, "number": passage.number}
    return {**place, "seat": passage.author, "text": passage.text}
