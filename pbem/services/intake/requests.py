"""What a mail asks of the server: status, copies, settings, questions and the arbiter's buttons."""

import re
from dataclasses import replace
from datetime import timedelta

from pbem.db.tables import REVIEWING, Delivery, Phase
from pbem.engine.orders import Order
from pbem.engine.values import ARBITER
from pbem.engine.zones import zone_name, zone_named
from pbem.i18n import _, speaking
from pbem.orders.vocabulary import REQUESTS
from pbem.reports.receipts import Receipt
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.preferences import language_of
from pbem.services.core.rate_limits import RateLimit
from pbem.services.intake import intervening
from pbem.services.intake.steering_commands import named_seat
from pbem.services.intake.submission import Intake
from pbem.services.notices.campaign import ReportRequested
from pbem.services.notices.delivery import choose_delivery
from pbem.services.notices.requests import CopyRequested, HandoverRequested
from pbem.services.seats import roster
from pbem.services.talk import questions
from pbem.services.turn import pacing, review
from pbem.services.views.obstacles import obstacles

# Those that are answered by a mail of their own.
_COPIES = ("rules", "texts", "talk", "pictures", "chronicle", "record", "preview")
_HANDOVERS = ("leave", "give_seat")
EXTRA_MAILS = RateLimit("mails on request", 20, timedelta(hours=1))
_TIME_TO_ANSWER = "24h"
_ADDRESS = re.compile(r"(?:mailto:)?([^\s<>,;:()\[\]]+@[^\s<>,;:()\[\]]+)")


def grant(intake: Intake, order: Order) -> Order:
    """Does what one of these keywords asks, and returns it with the words for its receipt."""
    if order.kind in REQUESTS:
        _grant_in_receipt(intake, order)
        return order
    kind = order.kind.removeprefix("reply_")
    if kind in (*_COPIES, *_HANDOVERS):
        said = (
            _send_copy(intake, kind, order) if kind in _COPIES else _ask_to_confirm(intake, order)
        )
    elif kind in ("language", "zone", "reminders", "news"):
        said = _change_setting(intake, kind, order)
    elif kind in intervening.KINDS:
        said = intervening.intervene(intake, kind, order)
    elif kind == "ask":
        questions.ask_about(intake.game, intake.seat, order.target or 0, order.text)
        said = _("The arbiter has your question. The whole table can read it once it is answered.")
    else:
        said = _arbitrate(intake, kind, order)
    return replace(order, details={"said": said})


def needs_no_receipt(receipt: Receipt) -> bool:
    """Says whether all that was asked for has its own mail, and there is nothing else to tell."""
    kinds = {answer.order.kind.removeprefix("reply_") for answer in receipt.answers}
    is_news = receipt.flawed or receipt.loose or receipt.question or receipt.remarks
    has_own_mail = all(answer.order.kind.startswith("reply_") for answer in receipt.answers)
    return bool(kinds) and has_own_mail and kinds <= {*_COPIES, *_HANDOVERS} and not is_news


def _grant_in_receipt(intake: Intake, order: Order) -> None:
    """Sets the digest, or has the report sent. The receipt itself holds the status and the help."""
    game, seat = intake.game, intake.seat
    if order.kind == "digest":
        choose_delivery(game.transaction, seat.person, **order.details)
    elif order.kind == "report" and not game.campaign.turns_published:
        raise RefusedError(_("No report has been published yet."))
    elif order.kind == "report" and not intake.receipt.asks_for("report"):
        notify(ReportRequested(game, seat))


def _count_extra_mail(intake: Intake) -> None:
    if not EXTRA_MAILS.take(intake.game.transaction, intake.seat.person.id):
        raise RefusedError(_("That is too many for one hour. Try again later."))


def _send_copy(intake: Intake, what: str, order: Order) -> str:
    game = intake.game
    if what == "preview" and game.campaign.phase not in REVIEWING:
        raise RefusedError(_("No turn awaits your review just now."))
    if what == "preview" and game.campaign.phase != Phase.NARRATION:
        raise RefusedError(_("There is no report to see until the dice are rolled. Reply ROLL."))
    if what == "preview" and obstacles(game):
        raise RefusedError(_("Held back until you give what is listed below as missing."))
    _count_extra_mail(intake)
    page = int(order.details.get("page", 1))
    notify(CopyRequested(game, intake.seat, what, page, intake.submission.reply_to))
    return _("It comes in a mail of its own.")


def _ask_to_confirm(intake: Intake, order: Order) -> str:
    """Has the registered address asked, since whoever was forwarded a mail can answer it."""
    game, seat = intake.game, intake.seat
    if order.kind == "reply_leave":
        if seat.key == ARBITER:
            raise RefusedError(_("Hand the campaign over to an assistant first."))
        notice = HandoverRequested(game, seat, seat.key)
    else:
        given, found = named_seat(game, order.name or ""), _ADDRESS.search(order.text)
        name = order.text[: found.start()].strip(" \n,;:<([-") if found else ""
        if not (found and name):
            raise RefusedError(
                _("After the colon, give the new player's name and then their address.")
            )
        name, address = roster.checked_newcomer(game, given, name, found[1].rstrip("."))
        notice = HandoverRequested(game, seat, given.key, name, address)
    _count_extra_mail(intake)
    notify(notice)
    return _("Nothing has changed yet. Another mail asks you to confirm it.")


def _change_setting(intake: Intake, kind: str, order: Order) -> str:
    person, wanted = intake.seat.person, bool(order.details.get("wanted"))
    if kind == "language":
        person.language = str(order.details["language"])
        with speaking(language_of(intake.seat)):
            return _("Your mail now comes in English.")
    if kind == "zone":
        if (zone := zone_named(order.name or "")) is None:
            raise RefusedError(
                _("That city is not on the list. Try your capital, such as Madrid or Bogotá.")
            )
        person.timezone = zone
        return _("Your mail now gives every hour in %(zone)s.", zone=zone_name(zone))
    if kind == "reminders":
        person.reminders = wanted
        if wanted:
            return _("You will be reminded before a deadline.")
        return _("You will get no more reminders. To undo it, reply REMINDERS on.")
    if not wanted:
        choose_delivery(intake.game.transaction, person, Delivery.NEEDED)
        return _("You will get only the mail that needs your answer. To undo it, reply NEWS on.")
    if person.delivery == Delivery.NEEDED:
        choose_delivery(intake.game.transaction, person, Delivery.INSTANT)
    return _("You will get the reports and other news.")


def _arbitrate(intake: Intake, kind: str, order: Order) -> str:
    game = intake.game
    if kind == "answer":
        asker = named_seat(game, order.name) if order.name else None
        questions.answer_about(game, order.target or 0, asker, order.text)
        return _("Your answer is on its way to the player who asked.")
    if kind == "send_back":
        length = str(order.details.get("duration", _TIME_TO_ANSWER))
        review.return_argument(game, order.target or 0, order.text, length)
        return _("The turn now waits for its author. To go on without them, reply STOP WAITING.")
    if kind == "stop_waiting":
        if not (game.campaign.phase in REVIEWING and game.awaited):
            raise RefusedError(_("The turn is not waiting for an argument that you sent back."))
        pacing.stop_waiting(game)
        return _("The turn no longer waits for the arguments that you sent back.")
    if game.campaign.phase in (Phase.LOBBY, Phase.ENDED):
        raise RefusedError(_("The game is not in play, so no clock is running."))
    if kind == "pause":
        pacing.pause(game)
        return _("The clock is stopped. To start it again, reply RESUME.")
    pacing.resume(game)
    return _("The clock is running.")
