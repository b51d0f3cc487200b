"""What a player says about their own time: that they need more, are away, or are back."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

from pbem.db.tables import Phase
from pbem.engine.lengths import LENGTH, days_and_seconds, spelt
from pbem.engine.orders import Order
from pbem.engine.texts import fold
from pbem.i18n import _
from pbem.orders.absences import absence_in
from pbem.orders.dates import STAND_IN, read_days
from pbem.orders.replies import read_reply
from pbem.orders.talk import is_courtesy, split_courtesies
from pbem.orders.vocabulary import ABOUT_TIME
from pbem.reports.receipts import Answer
from pbem.services.core.errors import RefusedError
from pbem.services.core.names import seat_named
from pbem.services.core.preferences import language_of, zone_of
from pbem.services.intake.player_orders import why_not_in_time
from pbem.services.intake.sending_ahead import take_ahead, withdraw_ahead
from pbem.services.intake.submission import Intake
from pbem.services.seats.absences import set_absence
from pbem.services.texts.ahead import change_ahead
from pbem.services.turn import more_time, quiet
from pbem.services.turn.review import length_of

KINDS = tuple(keyword.kind for keyword in ABOUT_TIME)
_LONGEST_REMARK = 200
# In the first person singular only, since a story's "we need more time" is an argument.
_NEEDS_TIME = re.compile(
    r"\W*(?:(?:voy a necesitar|necesito|necesitaria|pido|me (?:das|dais|dan|puedes dar)"
    r"|i(?: will|.ll)? need|(?:can|could|may) i have) "
    rf"(?:(?:un poco |algo |a bit |a little |some )?(?:mas tiempo|more time)"
    rf"|({LENGTH}) (?:mas|more)))\b"
)
_FIRST_CLAUSE = re.compile(r"[.,;:!\n]")
_CONDITION = re.compile(rf"\b(?:pero|solo|aunque|but|only|problema?|{LENGTH})\b")


def take_about_time(intake: Intake, orders: Sequence[Order]) -> list[Order]:
    """Answers the orders that are about the player's time, and returns the others."""
    orders = take_ahead(intake, orders)
    for order in orders:
        if order.kind in KINDS:
            try:
                intake.receipt.answers.append(Answer(_carry_out(intake, order)))
            except RefusedError as refusal:
                kept_id = intake.keep("refused", order.text)
                intake.receipt.answers.append(
                    Answer(order, " ".join(refusal.args), kept_id=kept_id)
                )
    return [order for order in orders if order.kind not in KINDS]


def order_in_prose(intake: Intake, text: str) -> tuple[Order | None, str]:
    """Returns the order that a remark such as "Necesito más tiempo" is, and the text left over."""
    answered = intake.submission.answered
    is_talk = answered is not None and answered.audience is not None
    if intake.policy.prose not in ("understand", "overhear") or is_talk or not text:
        return None, text
    said, _courtesies = split_courtesies(text, intake.names)
    needed = _NEEDS_TIME.match(fold(said)) if len(text) <= _LONGEST_REMARK else None
    if needed and intake.seat.key in intake.game.status.acting:
        details = {"duration": spelt(*days_and_seconds(needed[1]))} if needed[1] else {}
        return Order("more_time", text=said, details=details), ""
    # In the middle of a story, it is a character who speaks.
    paragraphs = said.split("\n\n")
    for paragraph in dict.fromkeys([paragraphs[0], paragraphs[-1]]):
        told = absence_in(paragraph, intake.names)
        if told and told.is_sure:
            if told.says_more:
                intake.receipt.remarks.append(
                    _("Only the days of your absence were taken from “%(text)s”.", text=paragraph)
                )
            rest = "\n\n".join(other for other in paragraphs if other != paragraph).strip()
            details = {"told": paragraph} if told.says_more else {}
            return Order("away", text=told.days, details=details), rest
        if told and intake.policy.prose == "understand":
            line = f"{_('AWAY')} {told.days}"
            intake.receipt.remarks.append(
                _("If you mean that you yourself will be away, reply “%(line)s”.", line=line)
            )
    return None, text


def take_answer_about_time(intake: Intake) -> bool:
    """Takes an arbiter's yes or no to a request for time. Returns whether the mail was one."""
    game, answered = intake.game, intake.submission.answered
    topic, _space, key = (answered.question or "" if answered else "").partition(" ")
    if topic != "time" or answered is None:
        return False
    said, _courtesies = split_courtesies(intake.submission.text, intake.names)
    first, *rest = _FIRST_CLAUSE.split(said, maxsplit=1)
    reply, words = read_reply(first, (), intake.names), "".join(rest).strip()
    is_plain = not _CONDITION.search(fold(words)) or (
        reply and reply.verdict == "no" and len(words.split()) > 2
    )
    reading = intake.submission.reading
    if reading and (reading.orders or reading.problems):
        return False
    if not (reply and reply.verdict and is_plain):
        intake.receipt.remarks.append(
            _("To answer the request, reply just “yes” or “no”, or a length such as EXTEND 12h.")
        )
        return False
    order = Order("grant_time" if reply.verdict == "yes" else "decline_time", name=key)
    try:
        if answered.written_at < game.campaign.phase_since:
            raise RefusedError(_("Those orders have closed, so there is nothing to answer."))
        more_time.answer(game, game.seats[key], reply.verdict == "yes", words)
        intake.receipt.answers.append(Answer(order))
    except RefusedError as refusal:
        intake.receipt.answers.append(Answer(order, " ".join(refusal.args)))
    if reply.verdict == "yes" and not is_courtesy(words, intake.names):
        intake.receipt.left_out.append(words)
    return True


def note_what_was_sent(intake: Intake) -> None:
    """Lets the quiet time follow a player's submission, before its receipt is written.

    A secret order has no part in it, or the clock would tell who had sent one and when.
    """
    game, seat, receipt = intake.game, intake.seat, intake.receipt
    if game.campaign.phase != Phase.ORDERS or seat.key not in game.status.acting:
        return
    public = {keyword.kind for keyword in game.ruleset.players_keywords if not keyword.secret}
    answers = [answer for answer in receipt.answers if answer.order.kind in public]
    recorded = [answer for answer in answers if not answer.refusal]
    if recorded:
        only_withdraws = all(answer.order.kind == "withdraw" for answer in recorded)
        seat.has_sent = not only_withdraws or any(p.author == seat.key for p in game.standing)
        change_ahead(seat, played=None, offered=None)
    # A refused order needs as long to mend as a new one does to be read.
    has_changed = any(not answer.repeated for answer in answers)
    is_told = receipt.answers or intake.policy.mails == "always"
    quiet.review_quiet_time(game, restart=has_changed, told=[seat] if is_told else [])


def _carry_out(intake: Intake, order: Order) -> Order:
    """Does what the order says, and returns it as it was understood."""
    game, seat = intake.game, intake.seat
    if order.kind == "withdraw_ahead":
        withdraw_ahead(intake)
    elif order.kind == "back":
        set_absence(game, seat, "", "", "")
    elif order.kind == "away":
        return _declare_absence(intake, order)
    else:
        if game.campaign.phase == Phase.ORDERS and why_not_in_time(intake):
            raise RefusedError(_("You can ask for more time only while your turn is open."))
        typed = order.details.get("duration")
        request = more_time.ask(game, seat, length_of(str(typed)) if typed else None, order.text)
        return replace(order, details={"duration": str(request.length)})
    return order


def _declare_absence(intake: Intake, order: Order) -> Order:
    game, seat = intake.game, intake.seat
    named = STAND_IN.search(order.text)
    dates, *below = STAND_IN.sub("", order.text).strip().split("\n")
    days = _days(intake, dates) or _days(intake, re.split(r"[,;(]|\. ", dates)[0])
    if days is None:
        example = intake.keywords["away"].example
        raise RefusedError(
            _("I could not read those days. Write them like this: %(example)s", example=example)
        )
    stand_in = None
    if named:
        teammates = game.teammates(seat)
        stand_in = seat_named(named["after"] or named["before"], teammates)
        if stand_in is None:
            raise RefusedError(_("Only a teammate can stand in for you."))
    first, last = (day.isoformat() for day in days)
    set_absence(game, seat, first, last, stand_in or "")
    intake.keep("loose", str(order.details.get("told", "")))
    intake.receipt.left_out += filter(None, ["\n".join(below).strip()])
    return Order("away", name=stand_in, details={"first": first, "last": last}, line=order.line)


def _days(intake: Intake, text: str) -> tuple[date, date] | None:
    seat, zone = intake.seat, zone_of(intake.seat)
    month_first = language_of(seat) == "en" and zone.startswith(("America/", "US/"))
    return read_days(text, intake.written_at.astimezone(ZoneInfo(zone)).date(), month_first)
