"""Orders that go back to their seat's form, and drafts whose turn is over."""

from collections.abc import Iterable

from sqlalchemy import select

from pbem.db.bylines import writer_of
from pbem.db.chains import load_texts
from pbem.db.form_tables import FieldDraft
from pbem.db.order_tables import Draft
from pbem.db.tables import Person, Seat
from pbem.engine.protocol import Passage
from pbem.engine.texts import canonical, text_id
from pbem.engine.values import TEXT_FIELD, Fields
from pbem.services.core.game import Game
from pbem.services.core.keeping import keep


def draft_of(game: Game, seat: Seat) -> Fields:
    """Returns the fields of the seat's draft, or none if it is not for this turn."""
    draft = game.session.get(Draft, seat.id)
    return draft.fields if draft and draft.turn == game.status.turn else {}


def put_draft(game: Game, seat: Seat, fields: Fields, turn: int) -> None:
    """Stores the fields as the seat's draft for that turn, or with none deletes the draft."""
    draft = game.session.get(Draft, seat.id)
    if fields:
        game.session.merge(Draft(seat_id=seat.id, turn=turn, fields=dict(fields)))
    elif draft:
        game.session.delete(draft)


def shelve_draft(game: Game, seat: Seat) -> None:
    """Deletes a seat's draft, and adds its unsent texts to the author's kept ones."""
    standing = {passage.text for passage in game.standing}
    for name, text in draft_of(game, seat).items():
        if name.startswith(TEXT_FIELD) and text_id(canonical(text)) not in standing:
            keep(game.transaction, seat.person, seat, "loose", text)
    put_draft(game, seat, {}, 0)


def shelve_drafts(game: Game) -> None:
    """Turns every draft of this turn into kept texts."""
    seats = {seat.id: seat for seat in game.everyone}
    query = select(Draft.seat_id).where(Draft.seat_id.in_(seats), Draft.turn == game.status.turn)
    for seat_id in game.session.scalars(query).all():
        shelve_draft(game, seats[seat_id])


def keep_displaced(game: Game, before: Iterable[Passage]) -> list[Passage]:
    """Keeps for their authors the texts that stood before a change and no longer do."""
    now = {passage.text for passage in game.standing}
    gone = [passage for passage in before if passage.text not in now]
    texts = load_texts(game.session, game.campaign, [passage.text for passage in gone])
    for passage in gone:
        if author := writer_of(game.session, game.seats[passage.author], passage):
            keep(
                game.transaction,
                author,
                game.seats[passage.author],
                "displaced",
                texts.get(passage.text, ""),
            )
    return gone


def return_as_drafts(game: Game, passages: list[Passage], turn: int) -> None:
    """Puts the passages back into their seats' order forms, as drafts for that turn."""
    texts = load_texts(game.session, game.campaign, [passage.text for passage in passages])
    for key in {passage.author for passage in passages}:
        forms = [passage.form for passage in passages if passage.author == key]
        fields = {name: texts.get(value, value) for form in forms for name, value in form.items()}
        put_draft(game, game.seats[key], fields, turn)


def shelve_field_drafts(game: Game) -> None:
    """Turns what was typed for the turn in play, and not sent, into kept texts."""
    seats = {seat.person_id: seat for seat in game.everyone}
    query = select(FieldDraft).filter_by(campaign_id=game.campaign.id)
    for draft in game.session.scalars(
        query.where(FieldDraft.turn.between(1, game.status.turn))
    ).all():
        if draft.field.startswith(TEXT_FIELD) and not draft.sent:
            author = game.session.get_one(Person, draft.person_id)
            keep(game.transaction, author, seats.get(author.id), "loose", draft.text)
        game.session.delete(draft)
