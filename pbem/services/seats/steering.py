"""The forms with which an arbiter keeps a game moving, each in a transaction of its own."""

from dataclasses import dataclass

from pbem.i18n import _
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.site import Site, Transaction
from pbem.services.seats import resizing
from pbem.services.turn import nudges, pacing
from pbem.services.turn.interventions import load_unchanged
from pbem.services.turn.review import length_of


@dataclass(frozen=True)
class Asker:
    """Says which arbiter asks, in which campaign, and how long the record was on their page."""

    person_id: int
    slug: str
    seen: str

    def load(self, transaction: Transaction) -> Game:
        """Loads the campaign, or refuses if its record has changed since."""
        return load_unchanged(transaction, self.person_id, self.slug, self.seen)


def nudge(site: Site, asker: Asker, key: str, typed: str) -> list[str]:
    """Reminds that seat, or with no key whoever is awaited. Returns their names."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, asker.person_id, asker.slug)
        return [seat.name for seat in nudges.nudge(game, [game.player(key)] if key else [], typed)]


def shorten(site: Site, asker: Asker, length: str) -> None:
    """Moves the deadline earlier."""
    with site.writing() as transaction:
        pacing.shorten(asker.load(transaction), length_of(length))


def add_seat(site: Site, asker: Asker, team: str, reason: str) -> None:
    """Adds an empty seat to a team."""
    with site.writing() as transaction:
        resizing.add_seat(asker.load(transaction), team, reason)


def retire_seat(site: Site, asker: Asker, key: str, reason: str) -> None:
    """Takes a seat out of the game."""
    with site.writing() as transaction:
        game = asker.load(transaction)
        if not key:
            raise RefusedError(_("Choose the seat to retire."), field="seat")
        resizing.retire_seat(game, game.player(key), reason)


def set_rounds(site: Site, asker: Asker, rounds: int, reason: str) -> None:
    """Changes how many rounds the campaign lasts."""
    with site.writing() as transaction:
        resizing.set_rounds(asker.load(transaction), rounds, reason)
