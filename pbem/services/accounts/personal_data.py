"""Everything that we hold about a person: giving it to them, and erasing it."""

from sqlalchemy import delete, select

from pbem.db.chain_tables import RecordEntry, StoredText
from pbem.db.order_tables import Draft, KeptText
from pbem.db.tables import Campaign, FormerAddress, Person, Phase, Seat
from pbem.db.talk_tables import MutedTable, Note, Query, UnreadNote
from pbem.engine.texts import text_ids_in
from pbem.engine.values import ARBITER, Json
from pbem.i18n import _
from pbem.record.entries import Erased
from pbem.services.accounts.campaign_drafts import exported_drafts, strike_from_drafts
from pbem.services.accounts.registry import former_addresses
from pbem.services.core.channel import channels_of
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.seats.roster import vacate_seat
from pbem.services.story.contributions import contributions, erase_contributions
from pbem.services.talk.audiences import is_private_to
from pbem.services.texts.drafts import put_draft


def personal_data(site: Site, person_id: int) -> Json:
    """Returns what the site and its channels hold about a person, for them to download."""
    with site.reading() as transaction:
        session, person = transaction.session, transaction.session.get_one(Person, person_id)
        seats = session.scalars(select(Seat).filter_by(person_id=person_id)).all()
        written = (
            select(Campaign.slug, StoredText.text)
            .join(Campaign)
            .where(StoredText.author_id == person_id)
        )
        notes = (
            select(Campaign.slug, Note.text, Note.written_at)
            .join(Campaign)
            .where(Note.person_id == person_id)
        )
        asked = (
            select(Campaign.slug, Query.text, Query.answer)
            .join(Campaign)
            .where(Query.person_id == person_id)
        )
        muted = select(Campaign.slug).join(MutedTable).where(MutedTable.person_id == person_id)
        unread = select(Campaign.slug, Note.written_at).select_from(Note).join(Campaign)
        unread = unread.join(UnreadNote).where(UnreadNote.person_id == person_id)
        kept = select(KeptText.text, KeptText.kept_at).filter_by(person_id=person_id)
        drafts = select(Draft.fields).where(Draft.seat_id.in_([seat.id for seat in seats]))
        settings = (
            "email",
            "language",
            "timezone",
            "delivery",
            "digest_hour",
            "digest_weekday",
            "reminders",
        )
        data: Json = {
            "account": {name: getattr(person, name) for name in settings},
            "former_addresses": former_addresses(transaction, person_id),
            "seats": [
                {"campaign": seat.campaign.slug}
                | {
                    name: getattr(seat, name)
                    for name in ("name", "team", "character", "objectives", "missed_turns")
                }
                for seat in seats
            ],
            "orders_ahead": [seat.orders_ahead for seat in seats if seat.orders_ahead],
            "time_requests": [seat.time_request for seat in seats if seat.time_request],
            "texts": [row._asdict() for row in session.execute(written)],
            "notes": [row._asdict() for row in session.execute(notes)],
            "unread_notes": [row._asdict() for row in session.execute(unread)],
            "muted_tables": list(session.scalars(muted)),
            "questions": [row._asdict() for row in session.execute(asked)],
            "kept_texts": [row._asdict() for row in session.execute(kept)],
            "drafts": list(session.scalars(drafts)),
            "campaign_drafts": exported_drafts(transaction, person_id),
        }
        data |= contributions(transaction, person_id)
        for channel in channels_of(site):
            data |= channel.personal_data(transaction, person)
        return data


def erase_person(site: Site, person_id: int, words_too: bool) -> None:
    """Deletes a person's account, and empties their seats.

    Hashes stay, so every record still verifies. Published prose goes only if they ask.
    """
    with site.writing() as transaction:
        session = transaction.session
        held = select(Seat.campaign_id).filter_by(person_id=person_id)
        wrote = select(StoredText.campaign_id).filter_by(author_id=person_id)
        games = [Game.load(transaction, key) for key in sorted(session.scalars(held.union(wrote)))]
        for game in games:
            _leave(game, person_id)
            _erase_texts(game, person_id, words_too)
        erase_contributions(transaction, person_id, words_too)
        session.flush()
        person = session.get_one(Person, person_id)
        seats = [seat.id for game in games for seat in game.seats.values()]
        for channel in channels_of(site):
            channel.forget_person(transaction, person, seats)
        strike_from_drafts(transaction, person)
        for table in (KeptText, Note, Query, FormerAddress):
            session.execute(delete(table).filter_by(person_id=person_id))
        session.execute(delete(Note).where(is_private_to(Note.audience, person_id)))
        session.execute(delete(Person).filter_by(id=person_id))


def _leave(game: Game, person_id: int) -> None:
    for seat in [seat for seat in game.everyone if seat.person_id == person_id]:
        if seat.key == ARBITER and game.campaign.phase != Phase.ENDED:
            raise RefusedError(_("First hand over or end “%(title)s”.", title=game.campaign.title))
        if seat.key == ARBITER:
            # With no arbiter, an ended campaign must stay ended.
            game.campaign.last_rolled = None
        vacate_seat(game, seat)
        put_draft(game, seat, {}, 0)


def _erase_texts(game: Game, person_id: int, words_too: bool) -> None:
    session, own = game.session, {"campaign_id": game.campaign.id}
    published = set(text_ids_in(list(session.scalars(select(RecordEntry.entry).filter_by(**own)))))
    in_play = set(text_ids_in(game.campaign.position))
    withheld = set(game.ruleset.withheld(game.position)) - published
    erased, gone = [], set()
    for text in session.scalars(select(StoredText).filter_by(author_id=person_id, **own)).all():
        text.author_id = None
        if text.is_name or words_too or text.id not in published | in_play:
            session.delete(text)
            gone.add(text.text)
            erased += [text.id] if text.id in published | in_play - withheld else []
    for draft in session.scalars(select(Draft).join(Seat).filter_by(**own)):
        draft.fields = {name: text for name, text in draft.fields.items() if text not in gone}
    if erased:
        game.add_to_record(Erased(texts=tuple(sorted(erased))))
