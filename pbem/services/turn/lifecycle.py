"""The turn's life cycle: every change of phase, each with its guard. No way in has another."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext

from pbem.db.tables import REVIEWING, Phase, Seat
from pbem.dice import commitment
from pbem.engine.orders import Order
from pbem.engine.protocol import Conclude, Publish, Rewind, Roll
from pbem.engine.texts import TextId
from pbem.engine.values import SeatId
from pbem.i18n import _
from pbem.record.entries import Hurried, Opened, Reported, Resized, Verdict
from pbem.reports.reach import mail_only
from pbem.services.core.channel import calls_to_the_awaited, channels_of, notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.notices import campaign as notices
from pbem.services.notices.announcements import BallotSkipped, ToldPrivately
from pbem.services.story.facts import establish_facts
from pbem.services.story.pictures import publish_pictures
from pbem.services.texts.ahead import give_up_ahead
from pbem.services.texts.drafts import shelve_drafts, shelve_field_drafts
from pbem.services.texts.proposals import forget_proposals
from pbem.services.turn import amendments, clock, corrections, lateness, quiet, secrets, sent_ahead
from pbem.services.turn.ballots import cannot_be_held, count_ballots, erase_ballots
from pbem.services.views.obstacles import awaited_answers, report_ends_campaign


def start(game: Game, teams_need_players: bool = True) -> None:
    """Opens the first turn. Nobody waits for a seat that is still open, and its link stays good."""
    if game.campaign.phase != Phase.LOBBY:
        raise RefusedError(_("This campaign has already started."))
    for team, name in game.campaign.team_names.items() if teams_need_players else ():
        if not any(seat.team == team for seat in game.everyone):
            raise RefusedError(
                _(
                    "Nobody plays for %(team)s yet. Give one of its seats to someone first.",
                    team=name,
                )
                if game.team_names
                else _("Nobody plays yet. Give a seat to someone first.")
            )
    if empty := tuple(seat.key for seat in game.players if not seat.occupant):
        game.add_to_record(Hurried(turn=game.status.turn, how="start", seats=empty))
    amendments.pass_on_empty_leads(game)
    _open_orders(game)
    with sent_ahead.played(game):
        notify(notices.ReviewDue(game) if _skip_ballot(game) else notices.TurnOpened(game))
        notify(notices.CampaignStarted(game))


def call(game: Game, seat: Seat) -> None:
    """Asks a seat to act again, since it has gained something to decide."""
    if game.campaign.phase == Phase.ORDERS and seat.key in game.status.awaited:
        seat.ready_turn, seat.has_sent = 0, False
        quiet.review_quiet_time(game)
        notify(notices.SeatCalled(game, seat))


def follow_up(game: Game) -> None:
    """Acts on a change in who is awaited: orders, or a second chance, may be over."""
    if game.campaign.phase == Phase.ORDERS:
        clock.await_players(game)
    elif game.campaign.phase in REVIEWING:
        _end_second_chances(game, [s for s in game.awaited if s.ready_turn == game.status.turn])


def close_when_due(game: Game) -> None:
    """Closes the orders, or the second chances, whose time is up.

    An order counts by when it reached us, so nothing closes over input that is still unread.
    """
    campaign, due_at = game.campaign, game.campaign.due_at
    if campaign.phase not in (Phase.ORDERS, Phase.REVIEW, Phase.NARRATION) or due_at is None:
        return
    backlogs = {channel.backlog(game, due_at) for channel in channels_of(game.site)}
    if "stored" in backlogs:
        return
    if backlogs - {"none"} and not campaign.closing_anyway:
        if "failing" in backlogs and not campaign.stalled:
            campaign.stalled = True
            notify(notices.ClosingStalled(game))
    elif campaign.phase != Phase.ORDERS:
        if over := clock.second_chances_over(game, due_at):
            _end_second_chances(game, over)
    elif not (clock.prolong_if_owed(game, game.now) or quiet.prolong_quiet_time(game)):
        if campaign.quiet_until == due_at:
            game.add_to_journal("deadline", deadline=due_at.isoformat(), quiet=True)
        _close_orders(game)


@contextmanager
def changing_orders(game: Game) -> Iterator[None]:
    """Lets the turn's orders be changed, which they can be until a die has depended on them.

    A turn with nothing to rate has skipped its roll. It goes back before that, and skips it again
    if there is still nothing to rate.
    """
    if not game.may_change_orders:
        raise RefusedError(_("The orders of this turn can no longer change."))
    if game.campaign.phase == Phase.NARRATION:
        game.carry_out(Rewind(None))
    yield
    if game.campaign.phase in REVIEWING:
        _skip_roll_if_needless(game)


def request_roll(game: Game) -> None:
    """Locks the ratings, and leaves the roll to a worker."""
    _require_review(game, Phase.REVIEW)
    if refusals := game.ruleset.decide(game.position, Roll(secrets.dice_of(game))).refusals:
        raise RefusedError(*map(game.explain, refusals), fields=[r.at_fault for r in refusals])
    _enter(game, Phase.ROLLING)


def roll(game: Game) -> None:
    """Rolls the turn's dice, after which it can be narrated."""
    _require_review(game, Phase.REVIEW, Phase.ROLLING)
    game.carry_out(secrets.real_roll(game))
    _enter(game, Phase.NARRATION)


def publish(game: Game, may_end: bool = False) -> None:
    """Puts the report on the record, and opens whatever comes next.

    An ending reveals what no correction can hide again, so it takes the arbiter's `may_end`.
    """
    _require_review(game, Phase.NARRATION)
    if report_ends_campaign(game) and not may_end:
        raise RefusedError(
            _(
                "Not published: this report ends the campaign, and everyone's objectives are then "
                "revealed. If you mean that, reply PUBLISH AND END."
            )
            if mail_only()
            else _(
                "Not published: this report ends the campaign, and everyone's objectives are then "
                "revealed. If you mean that, send PUBLISH AND END, or confirm it in the preview."
            )
        )
    campaign, turn = game.campaign, game.status.turn
    report, rolled = game.ruleset.report(game.position), game.position.as_json()
    shelve_field_drafts(game)
    game.carry_out(Publish())
    game.add_to_record(Reported(turn=turn, secret=campaign.secret or "", report=report.as_json()))
    campaign.secret, campaign.last_rolled, campaign.correcting = None, rolled, False
    forget_proposals(game)
    publish_pictures(game, turn)
    secrets.note_erased(game, report)
    establish_facts(game, turn, game.ruleset.index(report))
    status = game.status
    if status.acting:
        _open_orders(game)
    else:
        _enter(game, Phase.VERDICT if status.needs_verdict else Phase.ENDED)
    if campaign.phase != Phase.ENDED:
        amendments.restore(game)
        _go_on_if_lengthened(game)
    if campaign.phase == Phase.ORDERS:
        amendments.pass_on_empty_leads(game)
    with sent_ahead.played(game):
        status, has_skipped = game.status, _skip_ballot(game)
        notify(notices.ReportPublished(game))
        for key in status.to_tell:
            notify(ToldPrivately(game, game.seats[key]))
        if has_skipped:
            notify(notices.ReviewDue(game))
        elif status.acting:
            notify(notices.TurnOpened(game, follows_report=True))
        elif status.needs_verdict:
            notify(notices.VerdictDue(game))


def conclude(game: Game, winner: str, reason: str) -> None:
    """Ends the campaign with the arbiter's verdict, which the rules take only when it is due."""
    game.carry_out(Conclude(winner))
    game.add_to_record(Verdict(winner=winner, reason=game.store(reason)))
    _end(game)


def amend(game: Game, order: Order, reason: TextId | None) -> None:
    """Changes the position outside a report, on the record. A concession ends the campaign."""
    campaign = game.campaign
    if campaign.correcting or campaign.phase == Phase.ROLLING:
        raise RefusedError(_("Publish the turn under review first."))
    if campaign.phase == Phase.LOBBY and order.kind != game.ruleset.amendment_to("lead"):
        raise RefusedError(_("No orders are open just now."))
    if any(a.changes_orders and a.kind == order.kind for a in game.ruleset.amendments):
        with changing_orders(game):
            entry, calls = amendments.make(game, order, reason)
    else:
        entry, calls = amendments.make(game, order, reason)
    if game.status.over:
        _end(game)
        return
    _call_each(game, calls)
    follow_up(game)
    if campaign.phase != Phase.LOBBY:
        notify(notices.PutOnRecord(game, entry))


def check_resizing(game: Game, entry: Resized) -> None:
    """Refuses a change of seats or rounds that cannot be made now, and changes nothing."""
    campaign = game.campaign
    if campaign.phase == Phase.ENDED:
        raise RefusedError(_("The campaign is over."))
    # The rules cannot judge it while a correction holds back an earlier change of the kind.
    if campaign.correcting or any(carried["kind"] == entry.kind for carried in campaign.carried):
        raise RefusedError(_("Publish the turn that is being corrected first."))
    if campaign.phase == Phase.ROLLING or (entry.change != "rounds" and game.has_thrown_dice):
        raise RefusedError(_("The dice of this turn are thrown. Publish its report first."))
    amendments.check_resizing(game, entry)


def resize(game: Game, entry: Resized) -> None:
    """Makes a change that `check_resizing` has passed. More rounds put off a due verdict."""
    campaign = game.campaign
    displaces = entry.change != "rounds" and campaign.phase in REVIEWING
    with changing_orders(game) if displaces else nullcontext():
        # The lead goes first, so that what the seat leaves behind goes to someone who is there.
        may_lose_leader = entry.change == "retire_seat" and campaign.phase != Phase.LOBBY
        calls = amendments.pass_on_empty_leads(game) if may_lose_leader else []
        calls += amendments.resize(game, entry)
    goes_on = _go_on_if_lengthened(game)
    if campaign.phase != Phase.LOBBY:
        notify(notices.PutOnRecord(game, entry))
    if goes_on:
        with sent_ahead.played(game):
            notify(notices.TurnOpened(game))
    else:
        _call_each(game, calls)
        follow_up(game)


def go_back(game: Game, reopen: bool, reason: TextId) -> None:
    """Returns to the last published turn: to its review, or with new dice to its orders."""
    if not game.may_correct:
        raise RefusedError(
            _("Only the last published turn can be corrected, before the next is rolled.")
        )
    _drop_what_is_unsent(game)
    sent_ahead.hold_again(game)
    entry, secret = corrections.undo_last_report(game, reopen, reason)
    # Whatever the phase was, this is a fresh start for the clock.
    game.campaign.phase = Phase.ENDED
    if reopen:
        _open_orders(game)
    else:
        game.campaign.secret, game.campaign.correcting = secret, True
        _begin_review(game)
    notify(notices.TurnRewound(game, entry))
    notify(notices.TurnOpened(game) if reopen else notices.ReviewDue(game))


def _call_each(game: Game, keys: Iterable[SeatId]) -> None:
    for key in dict.fromkeys(keys):
        call(game, game.seats[key])


def _go_on_if_lengthened(game: Game) -> bool:
    """Opens a turn in place of the verdict, if there is one to play. Returns whether it did."""
    goes_on = game.campaign.phase == Phase.VERDICT and bool(game.status.acting)
    if goes_on:
        _open_orders(game)
    return goes_on


def _require_review(game: Game, *phases: Phase) -> None:
    """Refuses unless the campaign is in one of these phases and nothing is unsettled.

    Nothing is rolled or published while something that may change the turn is unsettled.
    """
    if game.campaign.phase not in phases:
        raise RefusedError(_("No turn awaits your review just now."))
    if waiting := awaited_answers(game):
        raise RefusedError(*waiting)


def _enter(game: Game, phase: Phase, **facts: object) -> None:
    previous, game.campaign.phase = game.campaign.phase, phase
    if phase != Phase.NARRATION:
        game.campaign.dice_thrown = False
    game.add_to_journal("phase", phase=phase, **facts)
    clock.start_phase(game, previous)
    lateness.start_phase(game, previous)


def _open_orders(game: Game) -> None:
    secret = secrets.draw(game)
    for seat in game.players:
        seat.ready_turn = 0 if seat.key in game.status.acting else seat.ready_turn
    _enter(game, Phase.ORDERS, secret=secret)
    game.add_to_record(Opened(turn=game.status.turn, commitment=commitment(secret)))


def _close_orders(game: Game) -> None:
    campaign, unready, turn = game.campaign, game.awaited, game.status.turn
    halfway = campaign.phase_since + (game.now - campaign.phase_since) / 2
    called_late = [call.seat for call in calls_to_the_awaited(game) if call.written_at > halfway]
    for seat in unready:
        bounced_at = seat.person.bounced_at
        was_unreachable = bounced_at is not None and bounced_at >= campaign.phase_since
        # A missed ballot would tell who has voted.
        is_excused = seat.is_away(game.now) or was_unreachable or seat.key in game.status.ballot
        if seat.present_turn != turn and not is_excused and seat not in called_late:
            seat.missed_turns = sorted({*seat.missed_turns, turn})
    shelve_drafts(game)
    count_ballots(game)
    _begin_review(game)
    notify(notices.OrdersClosed(game, unready))
    notify(notices.ReviewDue(game))


def _skip_ballot(game: Game) -> bool:
    """Goes straight to the review of a ballot that cannot be held. Returns whether it did."""
    if not cannot_be_held(game):
        return False
    count_ballots(game)
    _begin_review(game)
    notify(BallotSkipped(game))
    return True


def _begin_review(game: Game) -> None:
    _enter(game, Phase.REVIEW)
    _skip_roll_if_needless(game)


def _skip_roll_if_needless(game: Game) -> None:
    """Goes on to the narration if there is nothing to rate, and otherwise to the review."""
    trial = (
        None
        if game.status.needs_rating
        else game.ruleset.decide(game.position, Roll(secrets.dice_of(game)))
    )
    # A game may roll with no rating, and that would freeze texts that are still unsettled.
    if trial and not trial.refusals and not (_would_throw(game) and _texts_may_yet_change(game)):
        game.carry_out(secrets.real_roll(game))
        phase = Phase.NARRATION
    else:
        phase = Phase.REVIEW
    if game.campaign.phase != phase:
        _enter(game, phase)


def _texts_may_yet_change(game: Game) -> bool:
    return bool(awaited_answers(game)) or any(c.held(game) for c in channels_of(game.site))


def _would_throw(game: Game) -> bool:
    thrown: list[int] = []

    def any_die(number: int, _text: TextId, _nth: int) -> int:
        thrown.append(number)
        return 1

    game.ruleset.decide(game.position, Roll(any_die))
    return bool(thrown)


def _end_second_chances(game: Game, seats: list[Seat]) -> None:
    clock.close_seats(game, seats)
    if seats and not game.awaited:
        notify(notices.ReviewDue(game))


def _drop_what_is_unsent(game: Game) -> None:
    shelve_drafts(game)
    erase_ballots(game)
    forget_proposals(game)


def _end(game: Game) -> None:
    """Ends the campaign by verdict or concession, after which nothing is corrected."""
    _drop_what_is_unsent(game)
    shelve_field_drafts(game)
    for seat in game.players:
        give_up_ahead(game, seat)
    _enter(game, Phase.ENDED)
    game.campaign.secret = game.campaign.last_rolled = None
    notify(notices.CampaignEnded(game))
