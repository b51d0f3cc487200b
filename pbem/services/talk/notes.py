"""Private writing: a team's room, messages to and from the arbiters, and the arbiters' notes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Text, and_, cast, or_, select

from pbem.db.bylines import name_id
from pbem.db.chains import load_texts
from pbem.db.tables import Note, Seat
from pbem.i18n import _
from pbem.services.core.access import load_as_member
from pbem.services.core.channel import notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.prose import checked_prose
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site
from pbem.services.notices.campaign import NoteWritten

NOTES = RateLimit("notes", 60)
_DOUBLE_TAP = timedelta(seconds=10)
# An audience is one of: "team A" (no arbiter), "table A" (with them), "seat A1 <person>", and this.
ARBITERS = "arbiters"
_LISTED = 200

# What a seat may read, for a query that joins notes to seats.
READABLE = or_(
    and_(Seat.team.is_(None), ~Note.audience.startswith("team ")),
    Note.audience == "team " + Seat.team,
    Note.audience == "table " + Seat.team,
    Note.audience == "seat " + Seat.key + " " + cast(Seat.person_id, Text),
)


@dataclass(frozen=True)
class WrittenNote:
    """Holds a team note or a private message as pages show it."""

    audience: str
    # The name and team that its author had.
    author: str
    team: str | None
    turn: int
    text: str
    written_at: datetime
    # If it is between the arbiters and someone who has left their seat: that person's name.
    former_player: str | None


def team_audience(seat: Seat) -> str:
    """Returns the audience of the seat's team, which leaves out the arbiters."""
    return f"team {seat.team}"


def seat_audience(seat: Seat) -> str:
    """Returns the audience of the seat's holder and the arbiters.

    A later holder of the seat does not read an earlier one's letters.
    """
    return f"seat {seat.key} {seat.person_id}"


def any_seat_audience(person_id: int) -> str:
    """Returns the SQL pattern of `seat_audience`, for any seat that the person has held."""
    return f"seat % {person_id}"


def audiences(game: Game, seat: Seat) -> list[str]:
    """Returns every audience that this seat may read and write to."""
    if not seat.arbitrates:
        return [team_audience(seat), f"table {seat.team}", seat_audience(seat)]
    teams = [f"table {team}" for team in game.campaign.team_names]
    return [
        ARBITERS,
        *teams,
        *(seat_audience(player) for player in game.players if player.occupant),
    ]


def write_note(game: Game, author: Seat, audience: str, text: str) -> None:
    """Stores a note, and tells the others in its audience."""
    if store_note(game, author, audience, text) and audience != ARBITERS:
        others = [s for s in game.everyone if s is not author and audience in audiences(game, s)]
        notify(NoteWritten(game, author, audience, text, others))


def store_note(game: Game, author: Seat, audience: str, text: str) -> bool:
    """Stores a note unless it has just been sent already. Returns whether it did."""
    if audience not in audiences(game, author):
        raise NotFoundError
    own = {"campaign_id": game.campaign.id, "person_id": author.person_id, "audience": audience}
    twice = select(Note).filter_by(**own, text=text).where(Note.written_at > game.now - _DOUBLE_TAP)
    if game.session.scalar(twice):
        return False
    if not NOTES.take(game.transaction, game.campaign.id, author.person_id):
        raise RefusedError(_("That is too many for one hour. Try again later."))
    player = next((seat for seat in game.players if seat_audience(seat) == audience), None)
    names = {"author_name": name_id(author), "player_name": name_id(player) if player else None}
    turn = game.status.turn
    game.session.add(
        Note(**own, **names, author=author.key, turn=turn, text=text, written_at=game.now)
    )
    return True


def post_note(
    site: Site, person_id: int, slug: str, audience: str, text: str, holder: str | None = None
) -> None:
    """Sends a note from a page to an audience. For a seat, `holder` is whom the page named."""
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        meant = game.seats.get(audience.removeprefix("seat "))
        if meant and holder not in (None, meant.name):
            raise RefusedError(
                _("%(name)s no longer has that seat.", name=holder), field="audience"
            )
        # Pages name a seat's letters without the holder's id.
        known = {" ".join(full.split()[:2]): full for full in audiences(game, seat)}
        write_note(game, seat, known.get(audience, ""), checked_prose(text))


def notes_for(site: Site, person_id: int, slug: str) -> list[WrittenNote]:
    """Returns the latest notes that the person's seat may read, oldest first.

    The arbiters keep their messages to and from a player who has left.
    """
    with site.reading() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        query = select(Note).join(Seat, Seat.id == seat.id).where(READABLE)
        query = query.where(Note.campaign_id == game.campaign.id).order_by(Note.id.desc())
        notes = transaction.session.scalars(query.limit(_LISTED)).all()[::-1]
        named = [name for n in notes for name in (n.author_name, n.player_name) if name]
        names = load_texts(game.session, game.campaign, named)
        present = audiences(game, seat)
        return [_shown(game, note, names, note.audience in present) for note in notes]


def _shown(game: Game, note: Note, names: dict[str, str], is_open: bool) -> WrittenNote:
    """Returns a note for a page. A closed thread keeps its whole audience, and so stays apart."""
    author, player = (
        names.get(n or "", _("[erased]")) for n in (note.author_name, note.player_name)
    )
    return WrittenNote(
        audience=" ".join(note.audience.split()[:2]) if is_open else note.audience,
        author=author,
        team=game.seats[note.author].team,
        turn=note.turn,
        text=note.text,
        written_at=note.written_at,
        former_player=None if is_open else player,
    )
