"""Private writing: a team's room, messages to and from the arbiters, and the arbiters' notes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Text, and_, cast, func, or_, select

from pbem.db.tables import Note, Seat
from pbem.engine.values import SeatId
from pbem.i18n import _
from pbem.services.channels.mail.outbox import mail_seat
from pbem.services.core.game import Game, checked_prose, load_as_member
from pbem.services.core.site import NotFoundError, RefusedError, Site

NOTES_PER_HOUR = 60
# An audience is one of: "team A" (no arbiter), "table A" (with them), "seat A1 <person>", and this.
ARBITERS = "arbiters"
_LISTED = 200

# `audiences`, for a query that joins notes to seats.
READABLE = or_(
    and_(Seat.team.is_(None), ~Note.audience.startswith("team ")),
    Note.audience == "team " + Seat.team,
    Note.audience == "table " + Seat.team,
    Note.audience == "seat " + Seat.key + " " + cast(Seat.person_id, Text),
)


@dataclass(frozen=True)
class Written:
    audience: str
    author: SeatId
    turn: int
    text: str
    written_at: datetime


def team_audience(seat: Seat) -> str:
    return f"team {seat.team}"


def seat_audience(seat: Seat) -> str:
    """A later holder of the seat does not read an earlier one's letters."""
    return f"seat {seat.key} {seat.person_id}"


def audiences(game: Game, seat: Seat) -> list[str]:
    """All that this seat may read, and write to."""
    if not seat.arbitrates:
        return [team_audience(seat), f"table {seat.team}", seat_audience(seat)]
    teams = [f"table {team}" for team in game.campaign.team_names]
    return [
        ARBITERS,
        *teams,
        *(seat_audience(player) for player in game.players if player.occupant),
    ]


def write_note(game: Game, author: Seat, audience: str, text: str, mailed: bool = True) -> None:
    transaction = game.transaction
    if audience not in audiences(game, author):
        raise NotFoundError
    own = select(Note).filter_by(campaign_id=game.campaign.id, person_id=author.person_id)
    lately = own.where(Note.written_at > transaction.now - timedelta(hours=1))
    if (
        transaction.session.scalar(select(func.count()).select_from(lately.subquery())) or 0
    ) >= NOTES_PER_HOUR:
        raise RefusedError(_("That is too many for one hour. Try again later."))
    twice = own.where(Note.written_at > transaction.now - timedelta(seconds=10))
    if transaction.session.scalar(twice.filter_by(audience=audience, text=text)):
        return
    transaction.session.add(
        Note(
            campaign_id=game.campaign.id,
            audience=audience,
            person_id=author.person_id,
            author=author.key,
            turn=game.status.turn,
            text=text,
            written_at=transaction.now,
        )
    )
    if mailed and audience != ARBITERS:
        kind = "team" if audience == team_audience(author) else "message"
        for reader in game.everyone:
            if reader is not author and audience in audiences(game, reader):
                mail_seat(game, reader, kind, audience=audience, author=author.key, note=text)


def post_note(site: Site, person_id: int, slug: str, audience: str, text: str) -> None:
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        # Pages name a seat's letters without the holder's id.
        known = {" ".join(full.split()[:2]): full for full in audiences(game, seat)}
        write_note(game, seat, known.get(audience, ""), checked_prose(text))


def notes_for(site: Site, person_id: int, slug: str) -> list[Written]:
    """The latest, oldest first."""
    with site.reading() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        query = select(Note).filter_by(campaign_id=game.campaign.id)
        query = query.where(Note.audience.in_(audiences(game, seat))).order_by(Note.id.desc())
        return [
            Written(" ".join(n.audience.split()[:2]), n.author, n.turn, n.text, n.written_at)
            for n in transaction.session.scalars(query.limit(_LISTED))
        ][::-1]
