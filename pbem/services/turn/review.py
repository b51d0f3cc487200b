"""What the arbiter does from the desk with the turn in play."""

from dataclasses import dataclass
from functools import reduce

from pbem.db.tables import Phase
from pbem.engine.durations import Duration
from pbem.engine.protocol import Review
from pbem.engine.values import Fields
from pbem.i18n import _
from pbem.reports.views import SeatView
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.prose import checked_prose, scrub_fields
from pbem.services.core.site import Site, Transaction
from pbem.services.notices.campaign import SentBack
from pbem.services.talk.audiences import seat_audience
from pbem.services.talk.notes import store_note
from pbem.services.turn import lifecycle, pacing
from pbem.services.views.seat_view import version_for, view_for


@dataclass(frozen=True)
class Desk:
    """Says which arbiter acts on which campaign, and what their page showed."""

    person_id: int
    slug: str
    version: str


def length_of(typed: str) -> Duration:
    """Returns the length of time that was typed, or refuses it with the cause."""
    try:
        return Duration.parse(typed)
    except ValueError as error:
        raise RefusedError(
            _("The length of time: %(fault)s.", fault=error), field="length", typed=typed
        ) from error


def save_review(site: Site, desk: Desk, fields: Fields) -> str:
    """Keeps a review however unfinished it is. Returns the version that it leaves."""
    with site.writing() as transaction:
        game = _load_unchanged(transaction, desk, Phase.REVIEW, Phase.NARRATION)
        game.carry_out(Review(scrub_fields(fields), game.players_by_name))
        # They share one review, so an older mail from either must not overwrite it.
        for arbiter in game.arbiters:
            arbiter.last_written_at = transaction.now.replace(microsecond=0)
        return version_for(game, game.arbiter)


def try_review(site: Site, desk: Desk, fields: Fields) -> SeatView:
    """Returns the arbiter's view as saving this review would leave it, and stores nothing."""
    with site.reading() as transaction:
        game = _load_unchanged(transaction, desk, Phase.REVIEW)
        decision = game.ruleset.decide(game.position, Review(fields, game.players_by_name))
        if decision.refusals:
            raise RefusedError(*map(game.explain, decision.refusals))
        game.position = reduce(game.ruleset.apply, decision.events, game.position)
        return view_for(game, game.acting_arbiter)


def request_roll(site: Site, desk: Desk) -> None:
    """Locks the ratings that the page showed, and has the dice rolled."""
    with site.writing() as transaction:
        lifecycle.request_roll(_load_unchanged(transaction, desk, Phase.REVIEW))


def publish_report(site: Site, desk: Desk, may_end: bool = False) -> int:
    """Publishes the report that the page showed. Returns its turn."""
    with site.writing() as transaction:
        game = _load_unchanged(transaction, desk, Phase.NARRATION)
        turn = game.status.turn
        lifecycle.publish(game, may_end)
        return turn


def give_verdict(site: Site, desk: Desk, winner: str, reason: str) -> None:
    """Ends the campaign with a winner, or a draw."""
    with site.writing() as transaction:
        game = _load_unchanged(transaction, desk, Phase.VERDICT)
        lifecycle.conclude(game, winner, checked_prose(reason, required=False))


def extend_deadline(site: Site, desk: Desk, length: str) -> None:
    """Moves the deadline that the page showed later."""
    with site.writing() as transaction:
        pacing.extend(_load_unchanged(transaction, desk, Phase.ORDERS), length_of(length))


def close_now(site: Site, desk: Desk) -> None:
    """Closes orders ahead of their deadline."""
    with site.writing() as transaction:
        why_not = pacing.close_early(_load_unchanged(transaction, desk, Phase.ORDERS))
    # Outside the transaction, so that the calls that were released do leave.
    if why_not:
        raise RefusedError(why_not)


def set_paused(site: Site, person_id: int, slug: str, paused: bool) -> None:
    """Pauses or resumes the campaign."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        (pacing.pause if paused else pacing.resume)(game)


def send_back(site: Site, person_id: int, slug: str, number: int, typed: str, length: str) -> None:
    """Asks an argument's author a question, and gives them time to change their orders."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        return_argument(game, number, typed, length)


def return_argument(game: Game, number: int, typed: str, length: str) -> None:
    """Sends an argument back with a question, in a campaign that an arbiter has loaded."""
    author = next((p.author for p in game.standing if 0 < p.number == number), None)
    if author is None:
        raise RefusedError(_("That order cannot be sent back now."))
    seat, question = game.seats[author], checked_prose(typed)
    pacing.send_back(game, seat, length_of(length))
    game.add_to_journal("sent_back", number=number)
    store_note(game, game.acting_arbiter, seat_audience(seat), f"#{number}: {question}")
    notify(SentBack(game, seat, number, question, seat_audience(seat)))


def stop_waiting(site: Site, person_id: int, slug: str) -> None:
    """Goes on without the answers to what was sent back."""
    with site.writing() as transaction:
        pacing.stop_waiting(load_as_arbiter(transaction, person_id, slug))


def _load_unchanged(transaction: Transaction, desk: Desk, *phases: Phase) -> Game:
    """Loads the campaign, unless it has changed since the arbiter's page was drawn."""
    game = load_as_arbiter(transaction, desk.person_id, desk.slug)
    if game.campaign.phase not in phases or desk.version != version_for(game, game.arbiter):
        raise RefusedError(
            _("The turn has changed since you opened this page. Look it over and send it again.")
        )
    return game
