"""Reading talk: the list of a seat's conversations, and one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Select, delete, func, select

from pbem.db.chains import load_texts
from pbem.db.tables import Seat
from pbem.db.talk_tables import Note, UnreadNote
from pbem.i18n import _
from pbem.services.core.access import load_as_member
from pbem.services.core.errors import NotFoundError
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.talk.audiences import (
    ARBITERS,
    EVERYONE,
    READABLE,
    audiences,
    between,
    kind_of,
    may_write_to,
    seat_audience,
    team_audience,
)
from pbem.services.talk.notes import why_closed
from pbem.services.talk.unread import mark_read, muting
from pbem.services.talk.wording import describe

NOTES_A_PAGE = 50


@dataclass(frozen=True)
class WrittenNote:
    """Holds a note as pages and mails show it."""

    id: int
    # The name and team that its author had.
    author: str
    team: str | None
    text: str
    written_at: datetime
    is_announcement: bool
    # The name of whoever wrote it or was written to, of the two that is not the reader's side.
    other_party: str


@dataclass(frozen=True)
class Conversation:
    """Holds the latest notes of one audience, oldest first, as one seat sees them."""

    audience: str
    title: str
    readers: str
    notes: Sequence[WrittenNote]
    unread: Sequence[int] = ()
    has_earlier: bool = False
    # Why the seat cannot write in it, if it cannot.
    closed: str | None = None
    # Whether the reader has muted the table.
    muted: bool = False


@dataclass(frozen=True)
class Room:
    """Holds a seat's conversations, each with its last note, and whom a new one could be for."""

    conversations: Sequence[Conversation]
    addressees: Sequence[tuple[str, str]]


def room_of(site: Site, person_id: int, slug: str) -> Room:
    """Returns the conversations that every seat has, and then the others, the latest first."""
    with site.reading() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        latest = _readable(seat).with_only_columns(func.max(Note.id)).group_by(Note.audience)
        rows = game.session.scalars(
            select(Note).where(Note.id.in_(latest.correlate(None))).order_by(Note.id.desc())
        ).all()
        last = dict(zip((row.audience for row in rows), shown(game, seat, rows), strict=True))
        unread, muted = _unread(game, seat), person_id in muting(game)
        listed = []
        for audience in dict.fromkeys([*_standing(game, seat), *last]):
            notes = [last[audience]] if audience in last else []
            told = describe(game, seat, audience, notes[0].other_party if notes else "")
            new = unread.get(audience, [])
            listed.append(Conversation(audience, told.title, told.readers, notes, new, muted=muted))
        return Room(listed, _addressees(game, seat))


def open_conversation(
    site: Site, person_id: int, slug: str, audience: str, before: int | None = None
) -> Conversation:
    """Returns a page of a conversation, up to the note `before`, and marks it as read."""
    with site.reading() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        query = _readable(seat).where(Note.audience == audience).order_by(Note.id.desc())
        query = query.where(Note.id < before) if before else query
        rows = game.session.scalars(query.limit(NOTES_A_PAGE + 1)).all()
        may_write = audience in audiences(game, seat)
        if not (rows or may_write):
            raise NotFoundError
        notes = shown(game, seat, rows[:NOTES_A_PAGE][::-1])
        told = describe(game, seat, audience, notes[-1].other_party if notes else "")
        campaign_id, unread = game.campaign.id, _unread(game, seat).get(audience, [])
        conversation = Conversation(
            audience,
            told.title,
            told.readers,
            notes,
            unread,
            has_earlier=len(rows) > NOTES_A_PAGE,
            closed=None if may_write else why_closed(game, seat, audience),
            muted=person_id in muting(game),
        )
    if unread and notes:
        mark_read(site, campaign_id, person_id, audience, notes[-1].id)
    return conversation


def catch_up(game: Game, seat: Seat, page: int, size: int) -> tuple[list[Conversation], bool]:
    """Returns a page of the seat's latest notes by conversation, and whether more are older.

    Those on the page are marked as read.
    """
    latest = _readable(seat).order_by(Note.id.desc()).offset((page - 1) * size)
    found = game.session.scalars(latest.limit(size + 1)).all()
    rows, conversations = found[:size][::-1], []
    for audience in dict.fromkeys(row.audience for row in rows):
        notes = shown(game, seat, [row for row in rows if row.audience == audience])
        told = describe(game, seat, audience, notes[-1].other_party)
        conversations.append(Conversation(audience, told.title, told.readers, notes))
    theirs = delete(UnreadNote).filter_by(person_id=seat.person_id)
    game.session.execute(theirs.where(UnreadNote.note_id.in_([row.id for row in rows])))
    return conversations, len(found) > size


def shown(game: Game, reader: Seat, notes: Sequence[Note]) -> list[WrittenNote]:
    """Returns notes with the names that their people had when they were written."""
    named = [name for note in notes for name in (note.author_name, note.player_name) if name]
    names = load_texts(game.session, game.campaign, named)

    def name(hashed: str | None) -> str:
        return names.get(hashed or "", _("[erased]"))

    def other_party(note: Note) -> str | None:
        is_theirs = kind_of(note.audience) == "pair" and note.person_id != reader.person_id
        return note.author_name if is_theirs else note.player_name

    return [
        WrittenNote(
            id=note.id,
            author=name(note.author_name),
            team=game.seats[note.author].team,
            text=note.text,
            written_at=note.written_at,
            is_announcement=note.is_announcement,
            other_party=name(other_party(note)),
        )
        for note in notes
    ]


def _readable(seat: Seat) -> Select[Note]:
    theirs = select(Note).join(Seat, Seat.campaign_id == Note.campaign_id)
    return theirs.where(Seat.id == seat.id, READABLE)


def _unread(game: Game, seat: Seat) -> dict[str, list[int]]:
    query = select(Note.audience, Note.id).filter_by(campaign_id=game.campaign.id).join(UnreadNote)
    query = query.where(UnreadNote.person_id == seat.person_id)
    unread: dict[str, list[int]] = {}
    for audience, note_id in game.session.execute(query):
        unread.setdefault(audience, []).append(note_id)
    return unread


def _standing(game: Game, seat: Seat) -> list[str]:
    """Returns the audiences that are listed even before anyone has written to them."""
    if seat.arbitrates:
        return [EVERYONE, ARBITERS]
    return [EVERYONE, *([team_audience(seat)] if game.team_of(seat) else []), seat_audience(seat)]


def _addressees(game: Game, seat: Seat) -> list[tuple[str, str]]:
    """Returns the choices of the form for a new message, as `post_note` takes them."""
    teams = [f"table {team}" for team in game.team_names] if seat.arbitrates else []
    choices = {a: describe(game, seat, a).title for a in (*_standing(game, seat), *teams)}
    if seat.arbitrates:
        choices[EVERYONE] = _("The whole table, as an announcement")
    for other in game.players:
        if other.occupant and other is not seat and may_write_to(game, seat, other):
            about = filter(None, [other.character, game.team_names.get(other.team or "")])
            choices[between(seat, other)] = " · ".join([other.name, *about])
    return [
        (audience.rpartition(" ")[0] if kind_of(audience) == "seat" else audience, label)
        for audience, label in choices.items()
    ]
