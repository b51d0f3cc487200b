"""The arbiter steps in: with a question, a note on the record, or a change to the position."""

from pbem.db.tables import Phase
from pbem.engine.durations import Duration
from pbem.engine.orders import Order
from pbem.engine.protocol import Amend
from pbem.i18n import _
from pbem.record.entries import Amended, Noted
from pbem.services import turns
from pbem.services.ballots import erase_ballots
from pbem.services.drafts import keep_displaced, shelve_drafts
from pbem.services.forums.dispatches import broadcast
from pbem.services.game import Game, arbitrated, checked_prose, seated
from pbem.services.intake.proposals import forget_proposals
from pbem.services.post import mail_seat, write_to_seat
from pbem.services.site import NotFoundError, RefusedError, Site, Work
from pbem.services.table.notes import seat_audience, write_note


def length_of(typed: str) -> Duration:
    try:
        return Duration.parse(typed)
    except ValueError as error:
        raise RefusedError(_("The length of time: %(fault)s.", fault=error)) from error


def send_back(site: Site, person_id: int, slug: str, number: int, typed: str, length: str) -> None:
    """Reopens the author's seat, and no other, until they are ready or the time is up."""
    with site.writing() as work:
        game = arbitrated(work, person_id, slug)
        author = next((p.author for p in game.standing if 0 < p.number == number), None)
        if author is None or game.campaign.phase == Phase.ORDERS or not game.seats[author].occupant:
            raise RefusedError(_("That order cannot be sent back now."))
        seat, question = game.seats[author], checked_prose(typed)
        turns.unfreeze_orders(game)
        seat.reopened_until = length_of(length).after(work.now, game.campaign.timezone)
        seat.ready_turn = 0
        game.note("sent_back", number=number)
        turns.follow_up(game)
        asker = seated(work, person_id, slug)[1]
        write_note(game, asker, seat_audience(seat), f"#{number}: {question}", mailed=False)
        write_to_seat(
            game, seat, "sent_back", audience=seat_audience(seat), number=number, question=question
        )


def stop_waiting(site: Site, person_id: int, slug: str) -> None:
    with site.writing() as work:
        game = arbitrated(work, person_id, slug)
        if game.campaign.phase == Phase.REVIEW:
            waited_for = game.awaited
            game.enter(Phase.REVIEW)
            for seat in waited_for:
                mail_seat(game, seat, "closed", proposed=None)


def amend(site: Site, person_id: int, slug: str, seen: str, order: Order, typed: str) -> None:
    with site.writing() as work:
        game = at_record(work, person_id, slug, seen)
        reason = checked_prose(typed, required=order.kind != "lead")
        entry = apply_amendment(game, order, game.store(reason))
        if game.status.over:
            finish(game)
        for seat in game.everyone if game.campaign.phase != Phase.LOBBY else ():
            mail_seat(game, seat, "verdict" if game.status.over else "on_record", entry=entry)


def apply_amendment(game: Game, order: Order, reason: str | None, call: bool = True) -> Amended:
    campaign = game.campaign
    if campaign.correcting or campaign.phase == Phase.ROLLING:
        raise RefusedError(_("Publish the turn under review first."))
    if campaign.phase == Phase.LOBBY and order.kind != "lead":
        raise RefusedError(_("No orders are open just now."))
    if any(a.changes_orders and a.kind == order.kind for a in game.ruleset.amendments):
        turns.unfreeze_orders(game)
    before = game.standing
    decision = game.insist(Amend(order))
    keep_displaced(game, before)
    if order.kind == "lead":
        team = game.status.teams[game.seats[order.name or ""].team or ""]
        campaign.carried = [
            c for c in campaign.carried if c["change"] != "lead" or c["name"] not in team
        ]
    entry = Amended(
        turn=game.status.turn,
        change=order.kind,
        target=order.target,
        name=order.name,
        by=int(order.details.get("by", 0)),
        reason=reason,
        dropped_secret=campaign.secret if game.status.over else None,
    )
    game.record(entry)
    for key in decision.calls if call else ():
        turns.call(game, game.seats[key])
    if call and not game.status.over:
        turns.follow_up(game)
    return entry


def finish(game: Game) -> None:
    """By verdict or concession, after which nothing is corrected."""
    shelve_drafts(game)
    erase_ballots(game)
    forget_proposals(game)
    game.enter(Phase.ENDED)
    campaign = game.campaign
    campaign.remind_at = campaign.paused_at = campaign.secret = campaign.last_rolled = None
    broadcast(game, "ended")


def annotate(site: Site, person_id: int, slug: str, seen: str, turn: int, typed: str) -> None:
    """An older turn is never recomputed; it takes a note."""
    with site.writing() as work:
        game = at_record(work, person_id, slug, seen)
        if not 1 <= turn <= game.campaign.turns_published:
            raise NotFoundError
        entry = Noted(turn=turn, text=game.store(checked_prose(typed)) or "")
        game.record(entry)
        for seat in game.everyone:
            mail_seat(game, seat, "on_record", entry=entry)


def at_record(work: Work, person_id: int, slug: str, seen: str) -> Game:
    """`seen` is the record's length on the page, so that no tap goes on it twice."""
    game = arbitrated(work, person_id, slug)
    if seen != str(game.campaign.record_length):
        raise RefusedError(
            _("The record has changed since this page was drawn. It may be done already.")
        )
    return game
