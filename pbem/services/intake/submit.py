"""The one function by which orders and commands enter a campaign."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.db.tables import Seat
from pbem.engine.orders import Order
from pbem.i18n import _, in_terms, speaking
from pbem.orders.parser import Problem, Reading, parse
from pbem.orders.reply_keywords import REPLY_KINDS, WRITE_FOR
from pbem.orders.scrubbing import scrub
from pbem.orders.talk import is_courtesy
from pbem.orders.vocabulary import REQUESTS
from pbem.orders.world_keywords import WORLD_KINDS
from pbem.reports.receipts import Answer, Receipt
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.links import for_mail_readers
from pbem.services.core.names import names_at
from pbem.services.core.preferences import language_of
from pbem.services.intake import requests, standing_in, talking
from pbem.services.intake.about_time import note_what_was_sent, take_answer_about_time
from pbem.services.intake.arbiter_commands import take_from_arbiter
from pbem.services.intake.exposure import guard_confidences
from pbem.services.intake.from_players import find_example, take_from_player, take_short_reply
from pbem.services.intake.rating_answers import take_answer_about_rating
from pbem.services.intake.settling import ask_what_is_open
from pbem.services.intake.submission import Intake, Policy, Submission
from pbem.services.intake.world_orders import (
    take_world_orders,
    tell_of_unused_pictures,
    without_covering_note,
)
from pbem.services.notices.campaign import SubmissionAnswered
from pbem.services.turn import clock


def submit(
    game: Game, seat: Seat, submission: Submission, policy: Policy, receipt: Receipt | None = None
) -> Receipt:
    """Reads what a seat has sent, carries it out, keeps the rest and mails the receipt.

    A channel that has something of its own to tell starts the `receipt`.
    """
    intake = Intake(game, seat, submission, policy, receipt or Receipt())
    intake.receipt.scribe = submission.scribe.key if submission.scribe else None
    game.actor = seat if seat.arbitrates else game.actor
    # More time may be due, and the worker a moment behind.
    clock.prolong_if_owed(game, intake.received_at)
    if seat.arbitrates and policy.mails == "always":
        game.gets_receipt = seat
    language = submission.language or language_of(intake.author)
    with speaking(language), in_terms(game.ruleset.terms), for_mail_readers(game.site):
        reading, before = _reading_of(intake), game.standing
        if not _take_as_answer(intake, reading):
            _take(intake, reading)
        talking.choose_reply_audience(intake)
        if _understands_prose(intake):
            ask_what_is_open(intake)
        if policy.proposes and not seat.arbitrates:
            find_example(intake)
        if not seat.arbitrates:
            guard_confidences(intake, before)
    if _has_played(intake.receipt) and not intake.overtaken:
        # The arbiters share one review, so an older mail from either must not overwrite it.
        for writer in game.arbiters if seat.arbitrates else [seat]:
            writer.last_written_at = intake.written_at
    note_what_was_sent(intake)
    _send_receipt(intake)
    return intake.receipt


def read(game: Game, text: str, arbiter: bool = False) -> Reading:
    """Returns how `submit` would divide a text, and changes nothing."""
    return read_scrubbed(game, scrub(text), arbiter)


def read_scrubbed(game: Game, text: str, arbiter: bool) -> Reading:
    """Returns the same for a text that has been scrubbed already, as a screened mail's has."""
    return parse(text, arbiter, game.ruleset.name, names_at(game))


def _reading_of(intake: Intake) -> Reading:
    game, seat, submission = intake.game, intake.seat, intake.submission
    reading = Reading(tuple(submission.orders), (), "")
    if submission.text or submission.revise:
        reading = submission.reading or read(game, submission.text, seat.arbitrates)
        reading = standing_in.with_others_orders_apart(intake, reading, read)
    if intake.policy.prose == "refuse" and submission.text:
        reading = _with_prose_refused(reading)
    return reading


def _understands_prose(intake: Intake) -> bool:
    return intake.policy.prose == "understand" and not intake.seat.arbitrates


def _take_as_answer(intake: Intake, reading: Reading) -> bool:
    """Takes the whole submission as a short answer to our question, if it is one."""
    if any(order.kind in REPLY_KINDS for order in reading.orders):
        return False
    if intake.seat.arbitrates and (
        take_answer_about_time(intake) or take_answer_about_rating(intake, reading)
    ):
        return True
    was_asked = intake.policy.prose == "overhear" and intake.submission.answered is not None
    return (
        (_understands_prose(intake) or was_asked)
        and not talking.leaves_no_short_reply(intake, reading)
        and take_short_reply(intake)
    )


def _take(intake: Intake, reading: Reading) -> None:
    """Gives each order to the module for its kind. What is left at the end is the game's."""
    seat, submission = intake.seat, intake.submission
    orders: Sequence[Order] = submission.revise(reading) if submission.revise else reading.orders
    reading = talking.take_talk(intake, reading, orders)
    orders = [order for order in orders if not talking.is_talk(order)]
    asked = [order for order in orders if _is_request(order)]
    has_page_work = any(order.kind in REPLY_KINDS for order in asked)
    if has_page_work and reading.loose and is_courtesy(reading.loose, intake.names):
        intake.receipt.left_out.append(reading.loose)
        reading = replace(reading, loose="")
    # A preview shows what the rest of its mail has done. The others must come before a roll.
    previews = [order for order in asked if order.kind == "reply_preview"]
    _answer_requests(intake, [order for order in asked if order not in previews])
    orders = take_world_orders(intake, [order for order in orders if not _is_request(order)])
    reading = without_covering_note(intake, reading)
    (take_from_arbiter if seat.arbitrates else take_from_player)(intake, reading, orders)
    tell_of_unused_pictures(intake)
    _answer_requests(intake, previews[:1])


def _is_request(order: Order) -> bool:
    """Says whether it is asked of the server, and not of the game."""
    return order.kind in REQUESTS or order.kind in REPLY_KINDS


def _answer_requests(intake: Intake, orders: Sequence[Order]) -> None:
    answers = intake.receipt.answers
    for order in orders:
        try:
            if not intake.policy.answers_requests:
                raise RefusedError(_("This keyword works only by mail."))
            if order.kind == WRITE_FOR.kind:
                answers += standing_in.write_for(intake, order, read, submit)
            else:
                # An order above it may have changed the language.
                with speaking(language_of(intake.author)):
                    answers.append(Answer(requests.grant(intake, order)))
        except RefusedError as refusal:
            kept_id = intake.keep("refused", order.text)
            answers.append(Answer(order, " ".join(refusal.args), kept_id=kept_id))


def _has_played(receipt: Receipt) -> bool:
    return any(
        not (answer.is_talk or _is_request(answer.order) or answer.order.kind in WORLD_KINDS)
        for answer in receipt.recorded
    )


def _with_prose_refused(reading: Reading) -> Reading:
    if not reading.loose and (reading.orders or reading.problems):
        return reading
    problem = Problem(0, _("Put each text under its keyword."), reading.loose)
    return replace(reading, problems=(*reading.problems, problem), loose="")


def _send_receipt(intake: Intake) -> None:
    seat, receipt, mails = intake.seat, intake.receipt, intake.policy.mails
    if mails == "recorded":
        receipt = Receipt(receipt.recorded if not seat.arbitrates else [], scribe=receipt.scribe)
    if requests.needs_no_receipt(receipt):
        return
    is_news = receipt.faults or receipt.question or not all(a.repeated for a in receipt.answers)
    if seat.occupant and mails != "never" and (mails == "always" or is_news):
        notify(SubmissionAnswered(intake.game, seat, receipt, intake.submission.reply_to))
