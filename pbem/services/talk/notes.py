"""Writing a note: to the table, under a report, to a team or to one person."""

from datetime import timedelta

from sqlalchemy import select

from pbem.db.bylines import name_id
from pbem.db.tables import Seat
from pbem.db.talk_tables import Note
from pbem.i18n import _
from pbem.services.core.access import load_as_member
from pbem.services.core.channel import notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.prose import checked_prose
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site
from pbem.services.notices.campaign import NoteWritten
from pbem.services.talk import unread
from pbem.services.talk.audiences import (
    ARBITERS,
    EVERYONE,
    READABLE,
    audiences,
    is_open,
    kind_of,
    other_party,
    seat_audience,
)

NOTES = RateLimit("notes", 60)
_DOUBLE_TAP = timedelta(seconds=10)


def write_note(game: Game, author: Seat, audience: str, text: str, announce: bool = False) -> None:
    """Stores a note, and tells the others in its audience, unless they have muted it."""
    note = store_note(game, author, audience, text, announce)
    if note is None or audience == ARBITERS:
        return
    muted = unread.muting(game) if is_open(audience) and not note.is_announcement else set()
    told = [seat for seat in _other_readers(game, note) if seat.person_id not in muted]
    notify(NoteWritten(game, note, told))


def store_note(
    game: Game, author: Seat, audience: str, text: str, announce: bool = False
) -> Note | None:
    """Stores a note as unread by the others, and returns it, unless it has just been sent already.

    Only an arbiter can `announce`, and only to everyone.
    """
    if audience not in audiences(game, author):
        reason = why_closed(game, author, audience)
        raise RefusedError(reason, field="audience") if reason else NotFoundError
    own = {"campaign_id": game.campaign.id, "person_id": author.person_id, "audience": audience}
    twice = select(Note).filter_by(**own, text=text).where(Note.written_at > game.now - _DOUBLE_TAP)
    if game.session.scalar(twice):
        return None
    if not NOTES.take(game.transaction, game.campaign.id, author.person_id):
        too_many = _("You can send %(limit)s messages an hour. Try again later.", limit=NOTES.most)
        raise RefusedError(too_many)
    if kind_of(audience) == "pair":
        player = other_party(game, author, audience)
    else:
        player = next((seat for seat in game.players if seat_audience(seat) == audience), None)
    names = {"author_name": name_id(author), "player_name": name_id(player) if player else None}
    turn = game.status.turn
    note = Note(**own, **names, author=author.key, turn=turn, text=text, written_at=game.now)
    note.is_announcement = announce and author.arbitrates and audience == EVERYONE
    game.session.add(note)
    game.session.flush()
    unread.note_written(game, note, _other_readers(game, note))
    return note


def why_closed(game: Game, seat: Seat, audience: str) -> str | None:
    """Returns why a seat cannot write in a conversation that may once have been open to it."""
    kind, _space, whose = audience.partition(" ")
    is_own_pair = kind == "pair" and str(seat.person_id) in whose.split()
    if is_own_pair and other_party(game, seat, audience):
        return _("In this campaign, rivals cannot write to each other in private.")
    if is_own_pair or (kind == "seat" and seat.arbitrates):
        return _("This conversation is closed, because one of you is no longer a player here.")
    if kind == "report":
        return _("That report has not been published.")
    return None


def post_note(
    site: Site,
    person_id: int,
    slug: str,
    audience: str,
    text: str,
    holder: str | None = None,
    announce: bool = False,
) -> str:
    """Sends a note from a page, and returns its audience.

    A form may name a seat's letters without the holder's id; `holder` is then whom it showed.
    """
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        text = checked_prose(text)
        if not audience:
            raise RefusedError(_("Choose who the message is for."), field="audience")
        if meant := game.seats.get(audience.removeprefix("seat ")):
            if holder not in (None, meant.name):
                gone = _("%(name)s no longer has that seat.", name=holder)
                raise RefusedError(gone, field="audience")
            audience = seat_audience(meant)
        write_note(game, seat, audience, text, announce)
        return audience


def _other_readers(game: Game, note: Note) -> list[Seat]:
    seats = select(Seat.id).join(Note, Note.campaign_id == Seat.campaign_id)
    readers = set(game.session.scalars(seats.where(Note.id == note.id, READABLE)))
    return [s for s in game.everyone if s.id in readers and s.person_id != note.person_id]
