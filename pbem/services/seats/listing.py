"""The campaigns that their arbiters have listed, and taking one of their open seats."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from pbem.db.chain_tables import StoredText
from pbem.db.tables import Campaign, Person, Phase, Seat
from pbem.db.world_tables import Attachment, Purpose
from pbem.engine.protocol import Ruleset
from pbem.engine.schedule import Schedule
from pbem.engine.values import ARBITER
from pbem.i18n import _
from pbem.rulesets import ruleset_named
from pbem.services.core.channel import notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game, is_playable
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site, Transaction
from pbem.services.notices.listing import ListedSeatTaken
from pbem.services.seats.roster import seat_newcomer

MAX_LISTED = 50
SEATS_FOR_ONE_PERSON = RateLimit("listed seats taken", 3, timedelta(days=1))
SEATS_AT_ONE_TABLE = RateLimit("listed seats retaken", 1, timedelta(days=1))
SEATS_OF_ONE_CAMPAIGN = RateLimit("listed seats given", 20, timedelta(days=1))
LINKS_FOR_ONE_CAMPAIGN = RateLimit("links to listed seats", 30)


@dataclass(frozen=True)
class OpenSeat:
    """Holds what a stranger may know of an empty seat, which is never its objectives."""

    key: str
    team: str
    character: str | None


@dataclass(frozen=True)
class Listing:
    """Holds all that listing a campaign shows to strangers."""

    slug: str
    title: str
    briefing: str
    ruleset: Ruleset[Any]
    language: str
    arbiter: str
    phase: str
    turn_length: timedelta
    public: bool
    cover_id: int | None
    open_seats: Sequence[OpenSeat]
    # Whether the person who looks has a seat in it.
    is_mine: bool


def listed_campaigns(site: Site, person_id: int | None) -> list[Listing]:
    """Returns the listed campaigns: those with a seat open, then those in play, newest first."""
    is_over = Campaign.phase == Phase.ENDED
    has_room = Campaign.seats.any(Seat.invitation.is_not(None))
    query = select(Campaign).filter_by(listed=True).options(selectinload(Campaign.seats))
    query = query.order_by(is_over, has_room.desc(), Campaign.id.desc()).limit(MAX_LISTED)
    with site.reading() as transaction:
        campaigns = [c for c in transaction.session.scalars(query) if is_playable(c.ruleset)]
        covers = select(Attachment.campaign_id, Attachment.id).filter_by(purpose=Purpose.COVER)
        covers = covers.where(Attachment.campaign_id.in_([each.id for each in campaigns]))
        cover_ids = {row.campaign_id: row.id for row in transaction.session.execute(covers)}
        return [_listing(each, person_id, cover_ids.get(each.id)) for each in campaigns]


def listing_of(site: Site, person_id: int | None, slug: str) -> Listing:
    """Returns what one listed campaign shows to strangers."""
    with site.reading() as transaction:
        return _listing(_load_listed(transaction, slug).campaign, person_id)


def count_link_request(site: Site, slug: str) -> None:
    """Counts a stranger's request for a sign-in link, or refuses it.

    Listing lets anyone have us mail any address, so each campaign has a limit.
    """
    with site.writing() as transaction:
        campaign = _load_listed(transaction, slug).campaign
        if not campaign.listed_seats:
            raise RefusedError(_("This campaign has no open seat just now."))
        if not LINKS_FOR_ONE_CAMPAIGN.take(transaction, campaign.id):
            raise RefusedError(_("Many people have just asked for a seat. Try again in an hour."))


def take_listed_seat(site: Site, person_id: int, slug: str, key: str, name: str) -> None:
    """Gives the person an open seat of a listed campaign, and tells its arbiters."""
    with site.writing() as transaction:
        game = _load_listed(transaction, slug)
        seat = next((seat for seat in game.campaign.listed_seats if seat.key == key), None)
        if seat is None:
            raise RefusedError(_("That seat is no longer open."))
        _admit(game, person_id)
        seat_newcomer(game, seat, person_id, name)
        notify(ListedSeatTaken(game, seat))


def _admit(game: Game, person_id: int) -> None:
    transaction, campaign_id = game.transaction, game.campaign.id
    # The lock makes the count hold across campaigns.
    transaction.session.get_one(Person, person_id, with_for_update={"key_share": True})
    # Or one could read every seat's objectives in turn, and come back after being removed.
    signed = select(StoredText.id).filter_by(campaign_id=campaign_id, author_id=person_id)
    # A name that is also another text has no author, so the limit stands behind the search.
    if transaction.session.scalar(signed.limit(1)) or not SEATS_AT_ONE_TABLE.take(
        transaction, person_id, campaign_id
    ):
        raise RefusedError(
            _("You have had a seat in this campaign before, so only its arbiter can give you one.")
        )
    if not SEATS_FOR_ONE_PERSON.take(transaction, person_id):
        most = SEATS_FOR_ONE_PERSON.most
        raise RefusedError(_("You can take %(limit)s open seats a day.", limit=most))
    if not SEATS_OF_ONE_CAMPAIGN.take(transaction, campaign_id):
        raise RefusedError(_("Many people have joined this campaign today. Try again tomorrow."))


def _load_listed(transaction: Transaction, slug: str) -> Game:
    game = Game.load(transaction, slug)
    if not game.campaign.listed:
        raise NotFoundError
    return game


def _listing(campaign: Campaign, person_id: int | None, cover_id: int | None = None) -> Listing:
    length = Schedule.model_validate(campaign.schedule).turn_length
    ruleset = ruleset_named(campaign.ruleset)
    teams = campaign.team_names if ruleset.manner.has_teams else {}
    return Listing(
        slug=campaign.slug,
        title=campaign.title,
        briefing=campaign.briefing,
        ruleset=ruleset,
        language=campaign.language,
        arbiter=next(seat.name for seat in campaign.seats if seat.key == ARBITER),
        phase=campaign.phase,
        turn_length=timedelta(length.days, length.seconds),
        public=campaign.public,
        cover_id=cover_id,
        open_seats=[
            OpenSeat(seat.key, teams.get(seat.team or "", ""), seat.character)
            for seat in campaign.listed_seats
        ],
        is_mine=any(seat.occupant and seat.person_id == person_id for seat in campaign.seats),
    )
