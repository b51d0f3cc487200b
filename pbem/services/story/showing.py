"""The page that one would show a friend: who may see it, and all that it holds."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.db.tables import Campaign
from pbem.i18n import _
from pbem.reports.story import Picture, PublishedTurn
from pbem.reports.views import Profile, SeatView
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.errors import NotFoundError
from pbem.services.core.game import Game
from pbem.services.core.site import Site, Transaction
from pbem.services.story import pictures
from pbem.services.story.redrawing import shrunk
from pbem.services.views.seat_view import view_for

_TURNS_TOLD = 8


@dataclass(frozen=True)
class Chapter:
    """Holds what was told of one turn."""

    turn: int
    text: str
    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Showcase:
    """Holds all that the page shows. It has no place for an objective, a message or an address."""

    slug: str
    title: str
    game: str
    phase: str
    turn: int
    premise: str
    cover: Picture | None
    map: Picture | None
    pictures: Sequence[Picture]
    # By the name of each team.
    teams: Sequence[tuple[str, Sequence[Profile]]]
    others: Sequence[Profile]
    chapters: Sequence[Chapter]
    # Whether this visitor can open the campaign's other pages.
    may_read_on: bool
    has_open_seats: bool


def is_shown_to_strangers(campaign: Campaign) -> bool:
    """Says whether the page opens for anyone, with no seat and no key."""
    return campaign.public or campaign.listed


def showcase(site: Site, person_id: int | None, slug: str, key: str) -> Showcase:
    """Returns the page's content for a visitor, who may bring the key of the arbiter's link."""
    with site.reading() as transaction:
        game, may_read_on = _load(transaction, person_id, slug, key)
        view = view_for(game, None, _TURNS_TOLD)
        has_open_seats = bool(game.campaign.listed_seats)
    # Only the players of a public campaign have been told that their names are.
    teams = [
        (name, [_shown(view.profile(member), may_read_on) for member in view.players(team)])
        for team, name in view.team_names.items()
    ]
    chapters = [_chapter(view, turn) for turn in view.reports]
    return Showcase(
        slug=view.slug,
        title=view.title,
        game=view.ruleset.title,
        phase=view.phase,
        turn=view.turn,
        premise=view.briefing,
        cover=view.world.cover,
        map=view.world.map,
        pictures=view.pictures,
        teams=teams,
        others=view.world.others,
        chapters=[chapter for chapter in chapters if chapter.text or chapter.pictures],
        may_read_on=may_read_on,
        has_open_seats=has_open_seats,
    )


def shown_picture(
    site: Site, person_id: int | None, slug: str, key: str, picture_id: int, small: bool
) -> bytes:
    """Returns a published picture to whoever may see the page: as stored, or as a small JPEG."""
    with site.reading() as transaction:
        content = pictures.content_of(_load(transaction, person_id, slug, key)[0], picture_id)
    return shrunk(content).content if small else content


def link_to_show(game: Game) -> str | None:
    """Returns the address at which a friend can see the page, if there is one."""
    campaign = game.campaign
    address = f"{game.site.base_url}/c/{campaign.slug}/about"
    if campaign.showing_key:
        return f"{address}?key={campaign.showing_key}"
    return address if is_shown_to_strangers(campaign) else None


def share(game: Game, shared: bool) -> None:
    """Gives the page a link if it has none, or revokes its link for good."""
    if not shared:
        game.campaign.showing_key = None
    elif link_to_show(game) is None:
        game.campaign.showing_key = secrets.token_urlsafe(16)


def change_sharing(site: Site, person_id: int, slug: str, shared: bool) -> None:
    """Makes or revokes the page's link on an arbiter's word."""
    with site.writing() as transaction:
        share(load_as_arbiter(transaction, person_id, slug), shared)


def sharing(site: Site, person_id: int, slug: str) -> tuple[str | None, bool]:
    """Returns to an arbiter the page's link, and whether it opens without one."""
    with site.reading() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        return link_to_show(game), is_shown_to_strangers(game.campaign)


def _load(
    transaction: Transaction, person_id: int | None, slug: str, key: str
) -> tuple[Game, bool]:
    game = Game.load(transaction, slug)
    campaign, own_key = game.campaign, game.campaign.showing_key
    is_seated = any(seat.person_id == person_id for seat in game.everyone)
    has_key = own_key and secrets.compare_digest(own_key.encode(), key.encode(errors="replace"))
    if not (is_seated or has_key or is_shown_to_strangers(campaign)):
        raise NotFoundError
    return game, is_seated or campaign.public


def _shown(profile: Profile, with_player: bool) -> Profile:
    if with_player or not profile.player:
        return profile
    is_nameless = profile.name == profile.player
    return replace(profile, player="", name=_("A character") if is_nameless else profile.name)


def _chapter(view: SeatView, turn: PublishedTurn) -> Chapter:
    facts = "\n\n".join(fact.text for fact in view.facts if fact.turn == turn.turn)
    return Chapter(turn.turn, view.text(turn.index.narration) or facts, turn.pictures)
