"""MESSAGE and MUTE, which players and arbiters write alike, and asking whom a message is for."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select

from pbem.db.order_tables import KeptText
from pbem.engine.orders import Order
from pbem.engine.texts import canonical, text_id
from pbem.i18n import _
from pbem.orders.addressing import (
    MESSAGE,
    MUTE,
    UNMUTE,
    group_named,
    is_labelled_private,
    split_off_for_arbiter,
)
from pbem.orders.parser import Reading
from pbem.orders.privacy import aside_warning
from pbem.orders.talk import is_courtesy
from pbem.reports.reach import mail_only
from pbem.reports.receipts import Answer
from pbem.services.core.errors import RefusedError
from pbem.services.intake.player_orders import send_note
from pbem.services.intake.submission import UNADDRESSED, Intake
from pbem.services.talk.addressees import UnclearAddresseeError, addressee_names, audiences_meant
from pbem.services.talk.audiences import is_open, kind_of, team_audience
from pbem.services.talk.unread import set_muted

# An answer to "Who is it for?" that is no longer than this is a try at a name.
_WORDS_OF_A_NAME = 4


def is_talk(order: Order) -> bool:
    """Says whether an order is one that `take_talk` takes."""
    is_message = order.kind == MESSAGE.kind and "to" in order.details
    return is_message or order.kind in (MUTE.kind, UNMUTE.kind)


def leaves_no_short_reply(intake: Intake, reading: Reading) -> bool:
    """Says whether words such as "MENSAJE Berta: sí" are talk, and answer no other question."""
    if _waiting_text(intake) and (_bare_name(intake, reading) or any(map(is_talk, reading.orders))):
        return True
    # With no text, "mensaje para el árbitro" does say what a proposal is.
    return any(
        order.text or group_named(str(order.details.get("to") or "arbiter")) != "arbiter"
        for order in filter(is_talk, reading.orders)
    )


def take_talk(intake: Intake, reading: Reading, orders: Sequence[Order]) -> Reading:
    """Delivers the messages among the orders, and returns the reading that is left for the game."""
    talk = [order for order in orders if is_talk(order)]
    if _answers_talk(intake):
        reading = _with_asides_joined(reading)
        loose, for_arbiter = split_off_for_arbiter(reading.loose)
        if for_arbiter:
            reading = replace(reading, loose=loose)
            _send(intake, Order(MESSAGE.kind, text=for_arbiter, details={"to": "arbiter"}))
    if not talk and _waiting_text(intake) and (name := _bare_name(intake, reading)):
        talk, reading = [Order(MESSAGE.kind, details={"to": name})], replace(reading, loose="")
    for order in talk:
        if intake.policy.is_public:
            reason = (
                _("Others can read it there, so it was not taken. Send it by mail.")
                if mail_only()
                else _(
                    "Others can read it there, so it was not taken. Send it by mail or on the web."
                )
            )
            _refuse(intake, order, reason)
        elif order.kind == MESSAGE.kind:
            _send(intake, order)
        else:
            _mute(intake, order.kind == MUTE.kind)
    if talk and reading.loose and is_courtesy(reading.loose, intake.names):
        intake.receipt.left_out.append(reading.loose)
        return replace(reading, loose="")
    return reading


def ask_for_addressee(intake: Intake, text: str) -> None:
    """Keeps a text with no heading that may not be for the arbiter, and asks whom it is for."""
    _send(intake, Order(MESSAGE.kind, text=text, details={"to": ""}))


def choose_reply_audience(intake: Intake) -> None:
    """Decides where a plain answer to the receipt goes, if there is more than one place.

    What follows up an argument must not reach the table, nor a word for a rival the team.
    """
    receipt = intake.receipt
    if kind_of(receipt.audience) == UNADDRESSED:
        return
    sent = {str(a.order.details.get("audience", "")) for a in receipt.answers}
    if len(sent) < 2 and not (receipt.question or receipt.flawed):
        return
    if any(kind_of(audience) == "pair" for audience in sent):
        receipt.audience = UNADDRESSED
    elif is_open(receipt.audience or "") or (intake.seat.arbitrates and len(sent - {""}) > 1):
        receipt.audience = None


def _answers_talk(intake: Intake) -> bool:
    """Says whether a player's text with no heading is bound for the table or another player."""
    answered = intake.submission.answered
    audience = (answered and answered.audience) or ""
    return not intake.seat.arbitrates and (is_open(audience) or kind_of(audience) == "pair")


def _with_asides_joined(reading: Reading) -> Reading:
    """Returns the reading with "Chicos, …" or a postscript as part of the answer that it is in."""
    first_order = min((order.line for order in reading.orders if order.text), default=None)
    asides = [
        problem
        for problem in reading.problems
        if problem.message == aside_warning()
        and not is_labelled_private(problem.text)
        and (first_order is None or problem.line < first_order)
    ]
    loose = "\n\n".join(filter(None, [reading.loose, *(aside.text for aside in asides)]))
    others = tuple(problem for problem in reading.problems if problem not in asides)
    return replace(reading, loose=loose, problems=others)


def _send(intake: Intake, order: Order) -> None:
    game, seat, receipt = intake.game, intake.seat, intake.receipt
    kept = None if order.text else _waiting_text(intake)
    order = replace(order, text=kept.text) if kept else order
    if not order.text:
        reason = _(
            "%(keyword)s has no text. Write the text below it and send it again.",
            keyword=MESSAGE.name,
        )
        _refuse(intake, order, reason)
        return
    try:
        audiences = audiences_meant(game, seat, str(order.details["to"]))
    except UnclearAddresseeError as doubt:
        _ask(intake, order, doubt)
        return
    for audience in audiences:
        kind = "team" if audience == team_audience(seat) else MESSAGE.kind
        answer = send_note(intake, replace(order, kind=kind), audience, announce=True)
        if answer.refusal:
            answer = replace(answer, kept_id=intake.keep("refused", order.text))
        receipt.answers.append(answer)
    if kept and not any(answer.refusal for answer in receipt.answers[-len(audiences) :]):
        game.session.delete(kept)


def _ask(intake: Intake, order: Order, doubt: RefusedError) -> None:
    """Refuses a message whose readers are in doubt. A name alone can then send it."""
    receipt = intake.receipt
    names = ", ".join(addressee_names(intake.game, intake.seat))
    if intake.policy.proposes and kind_of(receipt.audience) != UNADDRESSED:
        receipt.audience = f"{UNADDRESSED} {text_id(canonical(order.text))}"
        remedy = _("Who is it for? Reply with just one of these: %(names)s.", names=names)
    else:
        remedy = _("Send it again to one of these: %(names)s.", names=names)
    _refuse(intake, order, " ".join([*doubt.args, remedy]))


def _refuse(intake: Intake, order: Order, reason: str) -> None:
    title = _("Message") if order.kind == MESSAGE.kind else MUTE.name
    named = Order(MESSAGE.kind, text=order.text, details={"title": title}, line=order.line)
    intake.receipt.answers.append(Answer(named, reason, kept_id=intake.keep("refused", order.text)))


def _mute(intake: Intake, muted: bool) -> None:
    set_muted(intake.game, intake.seat, muted)
    intake.receipt.remarks.append(
        _(
            "You have muted the table: its talk and the comments on reports are no longer mailed "
            "to you. You still get the arbiter's announcements, your team's and private messages, "
            "and the game's own mail. To undo it, reply UNMUTE."
        )
        if muted
        else _("The table's talk will be mailed to you again.")
    )


def _waiting_text(intake: Intake) -> KeptText | None:
    """Returns the message whose addressee the answered receipt asked for, unless it has gone."""
    answered, seat = intake.submission.answered, intake.seat
    kind, _space, wanted = ((answered and answered.audience) or "").partition(" ")
    if kind != UNADDRESSED:
        return None
    theirs = select(KeptText).filter_by(person_id=seat.person_id, seat_id=seat.id, why="refused")
    rows = intake.game.session.scalars(theirs).all()
    return next((row for row in rows if text_id(row.text) == wanted), None)


def _bare_name(intake: Intake, reading: Reading) -> str | None:
    """Returns the name, if a reply is only such as "Para Berta" and a farewell."""
    first, _break, rest = reading.loose.partition("\n")
    words = first.strip(" .:!").split()
    if words and words[0].lower() in ("para", "a", "al", "for", "to"):
        words = words[1:]
    name, answered = " ".join(words), intake.submission.answered
    if (
        reading.orders
        or not 0 < len(words) <= _WORDS_OF_A_NAME
        or not is_courtesy(rest, intake.names)
    ):
        return None
    is_known = group_named(name) or intake.names.knows(name) or intake.names.is_arbiter(name)
    # If the receipt asked about an argument too, "sí" answers that.
    return name if is_known or not (answered and answered.question) else None
