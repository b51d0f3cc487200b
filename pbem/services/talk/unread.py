"""What each person has yet to read, and muting the table."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Delete, and_, delete, exists, func, insert, select, update

from pbem.db.tables import Campaign, Seat
from pbem.db.talk_tables import MutedTable, Note, UnreadNote
from pbem.services.core.access import load_as_member
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.talk.audiences import IS_OPEN, READABLE, is_open

# What muting silences.
_IS_BANTER = and_(IS_OPEN, ~Note.is_announcement)
# For a query that joins unread notes to notes: the reader's seat, if it may still read them.
READERS_SEAT = and_(
    Seat.campaign_id == Note.campaign_id, Seat.person_id == UnreadNote.person_id, READABLE
)


@dataclass(frozen=True)
class UnreadTalk:
    """Tells how many notes await someone in one campaign."""

    slug: str
    title: str
    notes: int


def note_written(game: Game, note: Note, readers: Sequence[Seat]) -> None:
    """Marks a note as unread by its readers. Its author has read what they were told of."""
    if readers:
        rows = [{"person_id": seat.person_id, "note_id": note.id} for seat in readers]
        game.session.execute(insert(UnreadNote), rows)
    if not (is_open(note.audience) and note.person_id in muting(game)):
        earlier = _reading(game.campaign.id, note.person_id, note.audience, note.id)
        game.session.execute(earlier.where(UnreadNote.mail_at.is_(None)))


def mark_read(site: Site, campaign_id: int, person_id: int, audience: str, up_to: int) -> None:
    """Notes that the person has seen a conversation as far as that note. It need not be mailed."""
    with site.writing() as transaction:
        transaction.session.execute(_reading(campaign_id, person_id, audience, up_to))


def unread_talk(site: Site, person_id: int) -> list[UnreadTalk]:
    """Returns the person's campaigns that have unread talk, less what they have muted."""
    is_muted = exists().where(
        MutedTable.campaign_id == Campaign.id, MutedTable.person_id == person_id
    )
    counts = (
        select(Campaign.slug, Campaign.title, func.count())
        .select_from(UnreadNote)
        .join(Note)
        .join(Seat, READERS_SEAT)
        .join(Campaign, Campaign.id == Note.campaign_id)
        .where(UnreadNote.person_id == person_id, ~and_(_IS_BANTER, is_muted))
        .group_by(Campaign.id)
        .order_by(Campaign.id)
    )
    with site.reading() as transaction:
        return [UnreadTalk(*row) for row in transaction.session.execute(counts)]


def muting(game: Game) -> set[int]:
    """Returns the ids of the people who have muted this table."""
    muted = select(MutedTable.person_id).filter_by(campaign_id=game.campaign.id)
    return set(game.session.scalars(muted))


def set_muted(game: Game, seat: Seat, muted: bool) -> None:
    """Mutes the table for a seat's holder, and what was about to be mailed, or unmutes it."""
    whose = {"campaign_id": game.campaign.id, "person_id": seat.person_id}
    game.session.execute(delete(MutedTable).filter_by(**whose))
    if muted:
        game.session.execute(insert(MutedTable).values(whose))
        banter = select(Note.id).where(Note.campaign_id == game.campaign.id, _IS_BANTER)
        waiting = update(UnreadNote).filter_by(person_id=seat.person_id)
        game.session.execute(waiting.where(UnreadNote.note_id.in_(banter)).values(mail_at=None))


def mute_table(site: Site, person_id: int, slug: str, muted: bool) -> None:
    """Mutes or unmutes the table from a page."""
    with site.writing() as transaction:
        set_muted(*load_as_member(transaction, person_id, slug), muted)


def _reading(campaign_id: int, person_id: int, audience: str, up_to: int) -> Delete:
    notes = select(Note.id).filter_by(campaign_id=campaign_id, audience=audience)
    theirs = delete(UnreadNote).filter_by(person_id=person_id)
    return theirs.where(UnreadNote.note_id.in_(notes.where(Note.id <= up_to)))
