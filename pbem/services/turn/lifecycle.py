"""Opening a turn, closing it and rolling."""

from datetime import UTC, datetime

from sqlalchemy import exists, select

from pbem.db.database import Lock
from pbem.db.forum_tables import Thread
from pbem.db.mail_tables import IncomingMail, MailSource, OutgoingMail
from pbem.db.tables import Phase, Seat
from pbem.dice import commitment, new_secret
from pbem.engine.protocol import Dice, Rewind, Roll
from pbem.i18n import _
from pbem.record.entries import Opened
from pbem.record.turn_dice import turn_dice
from pbem.services.channels.forums.dispatches import broadcast
from pbem.services.channels.forums.freshness import threads_behind
from pbem.services.channels.mail.outbox import mail_seat, write_to_seat
from pbem.services.channels.mail.polling import sources_behind
from pbem.services.core.game import Game
from pbem.services.core.site import Job, RefusedError, Site
from pbem.services.texts.drafts import shelve_drafts
from pbem.services.texts.proposals import awaiting_a_yes
from pbem.services.turn.ballots import count_ballots
from pbem.services.turn.clock import close_soon, extend_if_silent, set_deadline
from pbem.services.views.seat_view import RECAP_TURNS, held_mail


def open_first_turn(game: Game, everyone_must_accept: bool = True) -> None:
    if game.campaign.phase != Phase.LOBBY:
        raise RefusedError(_("This campaign has already started."))
    if everyone_must_accept and not all(seat.accepted for seat in game.players):
        raise RefusedError(
            _("Every seat must be accepted first. You can offer a seat to someone else.")
        )
    begin_turn(game)
    call_players(game)


def begin_turn(game: Game) -> None:
    campaign = game.campaign
    campaign.secret = new_secret()
    campaign.extended = campaign.closed_early = False
    game.enter(Phase.ORDERS, secret=campaign.secret)
    set_deadline(game, game.one_turn_later())
    game.add_to_record(Opened(turn=game.status.turn, commitment=commitment(campaign.secret)))


def call_players(game: Game) -> None:
    for key in game.status.acting:
        call(game, game.seats[key])
    if game.campaign.phase == Phase.ORDERS:
        broadcast(game, "call")


def call(game: Game, seat: Seat) -> None:
    if game.campaign.phase == Phase.ORDERS and seat.key in game.status.acting:
        seat.ready_turn = 0
        mail_seat(game, seat, "call", reports=RECAP_TURNS)


def follow_up(game: Game) -> None:
    """After any change in who is awaited: close at the deadline, or now if nobody is."""
    campaign = game.campaign
    if campaign.phase == Phase.REVIEW:
        _end_reopenings(game, [s for s in game.awaited if s.ready_turn == game.status.turn])
    elif campaign.phase == Phase.ORDERS and not campaign.paused_at:
        if game.awaited:
            campaign.due_at = campaign.closes_at
        else:
            close_soon(game)


def end_orders(game: Game) -> str | None:
    """The arbiter brings the deadline forward to now. Returns why not, if it must wait."""
    campaign = game.campaign
    if uncalled := _release_calls(game):
        return _(
            "The call to %(names)s was waiting for a digest, and has only just been sent. "
            "Close again to close even so.",
            names=", ".join(seat.name for seat in uncalled),
        )
    if campaign.paused_at:
        return _("Resume the campaign first.")
    campaign.extended = campaign.closed_early = True
    campaign.remind_at, campaign.closing_anyway = None, campaign.stalled
    campaign.deadline = campaign.closes_at = min(campaign.closes_at or game.now, game.now)
    game.add_to_journal("deadline", deadline=campaign.deadline.isoformat(), anyway=campaign.stalled)
    close_soon(game)
    return None


def close_orders(site: Site, campaign_id: int) -> None:
    """The whole team's, or in a review those of seats that were given a second chance."""
    asked_at = datetime.now(UTC)
    site.database.wait_for_holders(Lock.ARRIVAL)
    with site.writing() as transaction:
        game = Game.load(transaction, campaign_id)
        campaign, due_at = game.campaign, game.campaign.due_at
        if campaign.phase not in (Phase.ORDERS, Phase.REVIEW) or not due_at or due_at > asked_at:
            return
        # An order counts by when it reached us, so unread mail is read first.
        unread = exists().where(IncomingMail.status == "new", IncomingMail.received_at <= due_at)
        if transaction.session.scalar(select(unread)):
            transaction.jobs.add(Job("read_mail"))
        elif not campaign.closing_anyway and (behind := _sources_behind(game, due_at)):
            if any(source.failing_since for source in behind) and not campaign.stalled:
                campaign.stalled = True
                for arbiter in game.arbiters:
                    write_to_seat(game, arbiter, "stalled")
        elif campaign.phase == Phase.REVIEW:
            _end_reopenings(game, [s for s in game.awaited if s.reopened_until == due_at])
        elif not extend_if_silent(game, transaction.now):
            _close(game)


def roll(site: Site, campaign_id: int) -> None:
    with site.writing() as transaction:
        game = Game.load(transaction, campaign_id)
        if game.campaign.phase == Phase.ROLLING:
            roll_now(game)


def dice_of(game: Game) -> Dice:
    return turn_dice(game.campaign.slug, game.status.turn, game.campaign.secret)


def roll_now(game: Game) -> None:
    game.carry_out(Roll(dice_of(game)))
    game.enter(Phase.NARRATION)


def begin_review(game: Game) -> None:
    game.enter(Phase.REVIEW)
    game.campaign.remind_at = None if game.campaign.paused_at else game.one_turn_later()
    # Held mail may yet bring a parry.
    if not game.status.needs_rating and not held_mail(game):
        roll_now(game)


def unfreeze_orders(game: Game) -> None:
    """A turn with nothing to roll for skips its roll, and can go back before it."""
    if not game.may_change_orders:
        raise RefusedError(_("The orders of this turn can no longer change."))
    if game.campaign.phase == Phase.NARRATION:
        game.carry_out(Rewind(None))
        game.enter(Phase.REVIEW)


def _sources_behind(game: Game, instant: datetime) -> list[MailSource | Thread]:
    return [*sources_behind(game.transaction, instant), *threads_behind(game, instant)]


def _release_calls(game: Game) -> list[Seat]:
    awaited = {seat.id: seat for seat in game.awaited}
    held = select(OutgoingMail).where(
        OutgoingMail.seat_id.in_(awaited), OutgoingMail.digest_at.is_not(None)
    )
    uncalled = {}
    for mail in game.session.scalars(held.filter_by(kind="call")).all():
        game.session.delete(mail)
        uncalled[mail.seat_id] = awaited[mail.seat_id or 0]
    for seat in uncalled.values():
        write_to_seat(game, seat, "call", reports=RECAP_TURNS)
    return list(uncalled.values())


def _close(game: Game) -> None:
    unready, turn = game.awaited, game.status.turn
    for seat in unready:
        excused = game.campaign.closed_early or seat.is_away(game.now)
        if seat.present_turn != turn and not excused:
            seat.missed_turns = sorted({*seat.missed_turns, turn})
    shelve_drafts(game)
    count_ballots(game)
    begin_review(game)
    broadcast(game, "closed")
    for seat in unready:
        mail_seat(game, seat, "closed", proposed=awaiting_a_yes(game, seat))
    for arbiter in game.arbiters:
        mail_seat(game, arbiter, "review")


def _end_reopenings(game: Game, seats: list[Seat]) -> None:
    for seat in seats:
        seat.reopened_until = None
    still = [seat.reopened_until for seat in game.players if seat.reopened_until]
    game.campaign.due_at = None if game.campaign.paused_at else min(still, default=None)
    game.campaign.stalled = False
    if seats and not still:
        for arbiter in game.arbiters:
            mail_seat(game, arbiter, "review")
