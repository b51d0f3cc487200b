"""Offering a seat, by mail or by link, and accepting it."""

from datetime import timedelta

from sqlalchemy import select

from pbem.db.tables import Person, Phase, Seat
from pbem.engine.texts import fold
from pbem.engine.written import checked_name
from pbem.i18n import _
from pbem.marks import new_token
from pbem.record.campaign_file import PersonEntry, PlayerEntry
from pbem.record.entries import CastMember, Recast
from pbem.services.core.access import load_as_member
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site, Transaction
from pbem.services.notices.campaign import Invited, TableFull

INVITATIONS = RateLimit("invitations", 150, timedelta(days=1))


def find_or_create_person(
    transaction: Transaction, email: str, wishes: PersonEntry | PlayerEntry | None = None
) -> Person:
    """Returns the person with this address, who is created if need be.

    `wishes` supplies a language and time zone where they have chosen none.
    """
    person = transaction.session.scalar(select(Person).filter_by(email=email))
    if person is None:
        person = Person(email=email, nonce=new_token(), created_at=transaction.now)
        transaction.session.add(person)
    # What people have chosen for themselves outranks what an arbiter writes.
    if wishes:
        person.language = person.language or wishes.language
        person.timezone = person.timezone or wishes.timezone
    transaction.session.flush()
    return person


def check_quota(transaction: Transaction, inviter: Person, invitations: int) -> None:
    """Counts invitations against their sender's daily limit, or refuses them.

    An invitation is mail to a stranger, in words that its sender chooses.
    """
    transaction.session.refresh(inviter, with_for_update={"key_share": True})
    if not INVITATIONS.take(transaction, inviter.id, amount=invitations):
        raise RefusedError(_("You can send %(limit)s invitations a day.", limit=INVITATIONS.most))


def invite(game: Game, seat: Seat, starting: bool) -> None:
    """Invites whoever is named for the seat.

    An empty seat gets a link, for the arbiter to pass on.
    """
    seat.invitation = None if seat.occupant else new_token()
    notify(Invited(game, seat, has_begun=starting))


def accept_seat(site: Site, person_id: int, slug: str) -> None:
    """Accepts the person's invitation to a campaign."""
    with site.writing() as transaction:
        take_seat(*load_as_member(transaction, person_id, slug))


def take_seat(game: Game, seat: Seat) -> None:
    """Marks a seat as accepted, and tells the arbiter if that fills the table."""
    if seat.accepted:
        return
    seat.accepted = True
    game.add_to_journal("accepted", seat=seat.key)
    everyone_is_in = all(player.accepted for player in game.players)
    if game.campaign.phase == Phase.LOBBY and everyone_is_in and not seat.arbitrates:
        notify(TableFull(game))


def player_entry(game: Game, seat: Seat) -> CastMember:
    """Stores a seat's name and character, and returns them as the record refers to them."""
    name, character = game.store_name(seat), game.store_setting(seat.character or "")
    return CastMember(seat=seat.key, name=name, character=character)


def record_recast(game: Game, before: CastMember, seat: Seat) -> None:
    """Puts a seat's new name or character on the record, if either has changed.

    It counts from the next turn if this one's orders have closed.
    """
    phase, turn = game.campaign.phase, game.status.turn
    after = player_entry(game, seat)
    if after != before:
        since = 0 if phase == Phase.LOBBY else turn if phase == Phase.ORDERS else turn + 1
        game.add_to_record(Recast(turn=since, before=before, after=after))


def checked_unused_name(game: Game, typed: str, seat: Seat | None) -> str:
    """Returns the typed name, or refuses one that is invalid or that another seat has."""
    name = checked_name(typed)
    if name is None:
        raise RefusedError(_("Give a name of up to 120 characters."), field="name")
    if any(fold(other.name) == fold(name) for other in game.seats.values() if other is not seat):
        raise RefusedError(_("Someone at the table has this name. Add an initial."), field="name")
    return name
