"""The arbiter's part: rating, asking for the roll, publishing and the verdict."""

from dataclasses import dataclass

from sqlalchemy import update

from pbem.db.tables import Attachment, Phase
from pbem.engine.protocol import Conclude, Publish, Review, Roll
from pbem.engine.values import Fields
from pbem.i18n import _
from pbem.record.entries import Reported, Verdict
from pbem.services.channels.forums.dispatches import broadcast
from pbem.services.channels.mail.outbox import mail_seat
from pbem.services.core.game import Game, checked_prose, load_as_arbiter, scrub_fields
from pbem.services.core.site import Job, RefusedError, Site, Transaction
from pbem.services.story.facts import establish
from pbem.services.texts.proposals import forget_proposals
from pbem.services.turn import clock, lifecycle
from pbem.services.turn.corrections import restore_amendments
from pbem.services.turn.interventions import finish, length_of
from pbem.services.views.seat_view import version_for


@dataclass(frozen=True)
class Desk:
    """Which arbiter acts on which campaign, and what their page showed."""

    person_id: int
    slug: str
    version: str


def save_review(site: Site, desk: Desk, fields: Fields) -> str:
    """Keeps a review however unfinished it is. Returns the version that it leaves."""
    with site.writing() as transaction:
        game = _at_desk(transaction, desk, Phase.REVIEW, Phase.NARRATION)
        game.carry_out(Review(scrub_fields(fields)))
        game.arbiter.last_written_at = transaction.now.replace(microsecond=0)
        return version_for(game, game.arbiter)


def request_roll(site: Site, desk: Desk) -> None:
    with site.writing() as transaction:
        game = _at_desk(transaction, desk, Phase.REVIEW)
        if waiting := game.waiting_for_answers():
            raise RefusedError(*waiting)
        # Only asked, not carried out: the worker rolls.
        if refusals := game.ruleset.decide(game.position, Roll(lifecycle.dice_of(game))).refusals:
            raise RefusedError(*map(game.explain, refusals))
        game.enter(Phase.ROLLING)
        game.campaign.due_at = transaction.now
        transaction.jobs.add(Job("roll", game.campaign.id))


def publish_report(site: Site, desk: Desk) -> int:
    """Returns the turn that was published."""
    with site.writing() as transaction:
        game = _at_desk(transaction, desk, Phase.NARRATION)
        turn = game.status.turn
        publish(game)
        return turn


def publish(game: Game) -> None:
    campaign, turn = game.campaign, game.status.turn
    if waiting := game.waiting_for_answers():
        raise RefusedError(*waiting)
    forget_proposals(game)
    report, rolled = game.ruleset.report(game.position), game.position.as_json()
    game.carry_out(Publish())
    game.add_to_record(Reported(turn=turn, secret=campaign.secret or "", report=report.as_json()))
    campaign.secret, campaign.last_rolled, campaign.correcting = None, rolled, False
    pictures = update(Attachment).filter_by(campaign_id=campaign.id, turn=turn)
    game.session.execute(pictures.values(published=True))
    establish(game, turn, game.ruleset.index(report))

    status = game.status
    if status.acting:
        lifecycle.begin_turn(game)
    else:
        game.enter(Phase.VERDICT if status.needs_verdict else Phase.ENDED)
        campaign.remind_at = game.one_turn_later() if status.needs_verdict else None
        campaign.paused_at = None
    restore_amendments(game)
    for seat in game.everyone:
        mail_seat(game, seat, "report", reports=1)
    broadcast(game, "report")
    lifecycle.call_players(game)
    for arbiter in game.arbiters if status.needs_verdict else ():
        mail_seat(game, arbiter, "verdict_due")


def give_verdict(site: Site, desk: Desk, winner: str, reason: str) -> None:
    with site.writing() as transaction:
        conclude(_at_desk(transaction, desk, Phase.VERDICT), winner, reason)


def conclude(game: Game, winner: str, reason: str) -> None:
    reason = checked_prose(reason, required=False)
    game.carry_out(Conclude(winner))
    game.add_to_record(Verdict(winner=winner, reason=game.store(reason)))
    finish(game)
    for seat in game.everyone:
        mail_seat(game, seat, "verdict")


def extend_deadline(site: Site, desk: Desk, length: str) -> None:
    with site.writing() as transaction:
        clock.extend(_at_desk(transaction, desk, Phase.ORDERS), length_of(length))


def close_now(site: Site, desk: Desk) -> None:
    with site.writing() as transaction:
        why_not = lifecycle.end_orders(_at_desk(transaction, desk, Phase.ORDERS))
    if why_not:
        raise RefusedError(why_not)


def _at_desk(transaction: Transaction, desk: Desk, *phases: Phase) -> Game:
    game = load_as_arbiter(transaction, desk.person_id, desk.slug)
    if game.campaign.phase not in phases or desk.version != version_for(game, game.arbiter):
        raise RefusedError(
            _("The turn has changed since this page was drawn. Look it over and send it again.")
        )
    return game
