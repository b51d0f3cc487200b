"""People coming and going: players, characters, the assistant and the arbiter."""

from dataclasses import dataclass

from sqlalchemy import delete, select, update

from pbem.db.chain_tables import StoredText
from pbem.db.order_tables import Ballot, Proposal
from pbem.db.tables import ASSISTANT, REVIEWING, Person, Phase, Seat
from pbem.engine.protocol import Vacate
from pbem.engine.values import ARBITER
from pbem.engine.written import checked_name
from pbem.i18n import _
from pbem.marks import new_token
from pbem.record.campaign_file import checked_address
from pbem.services.core.access import load_as_arbiter, load_as_member
from pbem.services.core.channel import channels_of, notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.prose import checked_prose
from pbem.services.core.site import Site, Transaction
from pbem.services.notices.announcements import (
    ArbiterChanged,
    CharacterChanged,
    SeatEmptied,
    SeatLost,
)
from pbem.services.seats import invitations
from pbem.services.seats.invitations import checked_unused_name, player_entry, record_recast
from pbem.services.story.characters import follow_recast
from pbem.services.texts.ahead import give_up_ahead
from pbem.services.texts.drafts import keep_displaced, return_as_drafts, shelve_draft
from pbem.services.turn import amendments, clock, lifecycle, quiet


@dataclass(frozen=True)
class Offer:
    """Holds what an invitation link shows before it is accepted."""

    title: str
    briefing: str
    arbiter: str
    team: str
    character: str | None
    public: bool


def offer_seat(site: Site, person_id: int, slug: str, key: str, name: str, email: str) -> None:
    """Replaces whoever holds the seat. With no address, it gets a new link instead."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug, in_chief=key == ASSISTANT)
        if game.campaign.phase == Phase.ENDED:
            raise RefusedError(_("The campaign is over, so nobody can be replaced."))
        if key == ASSISTANT and key not in game.seats:
            game.seats[key] = Seat(key=key, name="", campaign=game.campaign)
            transaction.session.add(game.seats[key])
            transaction.session.flush()
        seat = game.seats[key] if key == ASSISTANT else game.player(key)
        give_seat(game, person_id, seat, name, email)


def give_seat(game: Game, inviter_id: int, seat: Seat, name: str, email: str) -> None:
    """Invites someone in place of the seat's holder or, with no address, empties it."""
    newcomer, name = None, name if email.strip() else ""
    if email.strip():
        name, address = checked_newcomer(game, seat, name, email)
        invitations.check_quota(game.transaction, game.session.get_one(Person, inviter_id), 1)
        newcomer = invitations.find_or_create_person(game.transaction, address)
    notify(SeatLost(game, seat))
    change_hands(game, seat, newcomer, name)
    if newcomer:
        _welcome(game, seat)


def leave_seat(site: Site, person_id: int, slug: str) -> None:
    """Gives up the person's seat, or declines its invitation. The arbiter must hand over first."""
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        if seat.key == ARBITER:
            raise RefusedError(_("Hand the campaign over to an assistant first."))
        vacate_seat(game, seat)


def vacate_seat(game: Game, seat: Seat) -> None:
    """Empties a seat, and tells the arbiters unless the campaign is over."""
    character = seat.character or seat.key
    change_hands(game, seat, None, "")
    if game.campaign.phase != Phase.ENDED:
        notify(SeatEmptied(game, character))


def change_hands(game: Game, seat: Seat, person: Person | None, name: str) -> None:
    """Gives a seat to another person, or to nobody.

    Nothing of the last holder's acts for the new one: no order, token, draft or held mail.
    """
    session, before = game.session, player_entry(game, seat)
    if seat.occupant and not seat.arbitrates:
        # Someone who never took the seat leaves the drafts that came with it.
        if seat.accepted:
            shelve_draft(game, seat)
        if game.campaign.phase == Phase.ORDERS:
            standing = game.standing
            game.carry_out(Vacate(seat.key))
            return_as_drafts(game, keep_displaced(game, standing), game.status.turn)
    give_up_ahead(game, seat)
    quiet.forget_turn(seat)
    for table in (Ballot, Proposal):
        session.execute(delete(table).filter_by(seat_id=seat.id))
    for channel in channels_of(game.site):
        channel.forget_seat(game, seat)
    if seat.reopened_until:
        clock.close_seats(game, [seat])
    if person and seat.occupant and not seat.accepted and name == seat.name:
        # A mistyped address is being mended, so the name is the newcomer's to erase.
        which = {"campaign_id": game.campaign.id, "id": before.name, "author_id": seat.person_id}
        session.execute(update(StoredText).filter_by(**which).values(author_id=person.id))
    seat.occupant, seat.name, seat.accepted = person, name, False
    seat.ready_turn = seat.present_turn = 0
    seat.missed_turns, seat.last_written_at = [], None
    seat.away_from = seat.away_until = seat.stand_in = None
    for other in game.players:
        if other.stand_in == seat.key:
            other.stand_in = None
    session.flush()
    seat.invitation = None if person or seat.arbitrates else new_token()
    game.add_to_journal("seat", seat=seat.key, vacant=person is None)
    record_recast(game, before, seat)
    # An emptied seat must not close the turn before the arbiter can fill it.
    if person or game.campaign.phase in REVIEWING:
        lifecycle.follow_up(game)


def offer_for_token(site: Site, token: str) -> Offer:
    """Returns what the invitation link with this token offers."""
    with site.reading() as transaction:
        game, seat = _invited(transaction, token)
        campaign, team = game.campaign, game.team_names.get(seat.team or "", "")
        return Offer(
            campaign.title,
            campaign.briefing,
            game.arbiter.name,
            team,
            seat.character,
            campaign.public,
        )


def join(site: Site, person_id: int, token: str, name: str) -> str:
    """Gives the person the seat that a link offers. Returns the campaign's slug."""
    with site.writing() as transaction:
        game, seat = _invited(transaction, token)
        seat_newcomer(game, seat, person_id, name)
        return game.campaign.slug


def seat_newcomer(game: Game, seat: Seat, person_id: int, name: str) -> None:
    """Gives an empty seat to a person who has asked for it, and so accepts it."""
    if any(other.person_id == person_id for other in game.everyone):
        raise RefusedError(_("That person already has a seat in this campaign."))
    person = game.session.get_one(Person, person_id)
    change_hands(game, seat, person, checked_unused_name(game, name, seat))
    invitations.take_seat(game, seat)
    _welcome(game, seat)


def recast(
    site: Site, person_id: int, slug: str, key: str, character: str, objectives: str
) -> None:
    """Changes a seat's character and objectives on an arbiter's word, and tells its player."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        seat = game.player(key)
        name, text = checked_name(character), checked_prose(objectives, required=False)
        if character.strip() and name is None:
            raise RefusedError(_("Give a name of up to 120 characters."), field="character")
        if (name, text) == (seat.character, seat.objectives):
            return
        before = player_entry(game, seat)
        follow_recast(game, seat, name)
        seat.character, seat.objectives = name, text
        record_recast(game, before, seat)
        now = "\n\n".join(filter(None, [name, text]))
        notify(CharacterChanged(game, seat, text=now))


def hand_over(site: Site, person_id: int, slug: str) -> None:
    """Makes the arbiter and the assistant change places, on the record."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug, in_chief=True)
        chief, assistant = game.arbiter, game.seats.get(ASSISTANT)
        if assistant is None or not assistant.accepted:
            raise RefusedError(_("It takes an assistant who has accepted."))
        swapped = [(chief, assistant.person, assistant.name), (assistant, chief.person, chief.name)]
        entries = [player_entry(game, seat) for seat, _person, _name in swapped]
        for (seat, person, name), before in zip(swapped, entries, strict=True):
            seat.occupant, seat.name = person, name
            transaction.session.flush()
            record_recast(game, before, seat)
        notify(ArbiterChanged(game))


def checked_newcomer(game: Game, seat: Seat, name: str, email: str) -> tuple[str, str]:
    """Returns the name and address of someone who could be given the seat, or refuses them."""
    if game.campaign.phase == Phase.ENDED:
        raise RefusedError(_("The campaign is over, so nobody can be replaced."))
    try:
        address = checked_address(email)
    except ValueError as error:
        raise RefusedError(_("The new address %(fault)s.", fault=error), field="email") from error
    if any(other.person.email == address for other in game.everyone):
        raise RefusedError(_("That person already has a seat in this campaign."), field="email")
    return checked_unused_name(game, name, seat), address


def _welcome(game: Game, seat: Seat) -> None:
    is_first_in_team = [other for other in game.everyone if other.team == seat.team] == [seat]
    if is_first_in_team and not seat.arbitrates and game.campaign.phase == Phase.ORDERS:
        amendments.pass_on_empty_leads(game)
    invitations.invite(game, seat, starting=game.campaign.phase != Phase.LOBBY)
    lifecycle.call(game, seat)


def _invited(transaction: Transaction, token: str) -> tuple[Game, Seat]:
    campaign_id = transaction.session.scalar(select(Seat.campaign_id).filter_by(invitation=token))
    game = Game.load(transaction, campaign_id or 0)
    seat = next((seat for seat in game.players if seat.invitation == token), None)
    if seat is None or game.campaign.phase == Phase.ENDED:
        raise NotFoundError
    return game, seat
