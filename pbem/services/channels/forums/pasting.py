"""Posts that the arbiter copies from a forum which we cannot read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlalchemy import select

from pbem.db.forum_tables import ForumAccount
from pbem.engine.texts import fold
from pbem.engine.values import SeatId
from pbem.forums.pasted import split_pasted
from pbem.i18n import _
from pbem.orders.markup import MARKUPS
from pbem.orders.parser import MAX_LENGTH, Reading
from pbem.reports.forum_posts import OWN_MARK
from pbem.services.channels.forums.posted_orders import POSTS, post_text, read_post
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.intake.submission import Submission
from pbem.services.intake.submit import submit

MAX_PASTED_POSTS = 100


@dataclass(frozen=True)
class Pasted:
    """Holds one post of a pasted thread, with the seat that it seems to be from and its orders."""

    author: str
    seat: SeatId | None
    words: str
    reading: Reading


def preview_paste(site: Site, person_id: int, slug: str, text: str, markup: str) -> list[Pasted]:
    """Returns how a pasted thread would be divided into posts and read, and changes nothing."""
    with site.reading() as transaction:
        return _posts(load_as_arbiter(transaction, person_id, slug), text, markup)


def take_paste(
    site: Site, person_id: int, slug: str, text: str, markup: str, choices: Mapping[str, str]
) -> list[str]:
    """Submits pasted posts, and returns the names of those whose post was not wholly recorded.

    `choices` has the turn, and `seat.N` for each post.
    """
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        if choices.get("turn") != str(game.status.turn) or not game.may_change_orders:
            raise RefusedError(_("The orders of this turn can no longer change."))
        flawed = []
        for index, post in enumerate(_posts(game, text, markup)):
            key = choices.get(f"seat.{index}")
            if key and game.player(key).occupant and not _take(game, key, post.words):
                flawed.append(game.seats[key].name)
        return flawed


def _posts(game: Game, text: str, markup: str) -> list[Pasted]:
    if markup not in MARKUPS:
        raise RefusedError(_("Choose from the lists."))
    spelled = _seats_by_name(game)
    seats = {fold(name): key for name, key in spelled.items()}
    names = [*spelled, *(arbiter.name for arbiter in game.arbiters)]
    pieces = split_pasted(text, names, markup) if len(text) <= MAX_LENGTH else None
    if pieces is None or len(pieces) > MAX_PASTED_POSTS:
        raise RefusedError(
            _("Paste at most %(limit)s posts at once.", limit=MAX_PASTED_POSTS), field="text"
        )
    posts = [
        Pasted(author, seats.get(fold(author)), words, read_post(game, words))
        for author, words in pieces
        if words.strip()
    ]
    nothing = Reading((), (), "")
    return [replace(post, reading=nothing) if OWN_MARK in post.words else post for post in posts]


def _seats_by_name(game: Game) -> dict[str, SeatId]:
    players = {seat.id: seat for seat in game.players if seat.occupant}
    ties = game.session.scalars(select(ForumAccount).where(ForumAccount.seat_id.in_(players)))
    return {
        **{seat.character: seat.key for seat in players.values() if seat.character},
        **{seat.name: seat.key for seat in players.values()},
        **{tie.name: players[tie.seat_id].key for tie in ties if tie.name},
    }


def _take(game: Game, key: SeatId, words: str) -> bool:
    """Returns whether all of the post was recorded."""
    if OWN_MARK in words:
        return True
    submission = Submission(text=post_text(words), scribe=game.acting_arbiter)
    # A paste may hold posts that an earlier one brought.
    receipt = submit(game, game.seats[key], submission, replace(POSTS, mails="changes"))
    return not (receipt.flawed or receipt.question)
