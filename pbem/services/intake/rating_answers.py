"""The arbiter's plain reply to a player's question. An answer is public, so it takes a yes."""

from dataclasses import replace

from pbem.db.order_tables import KeptText
from pbem.engine.orders import Order
from pbem.i18n import _
from pbem.orders.parser import Reading
from pbem.orders.replies import read_reply
from pbem.orders.talk import is_courtesy, split_courtesies
from pbem.reports.receipts import Answer, UnconfirmedAnswer
from pbem.services.core.errors import RefusedError
from pbem.services.intake import requests
from pbem.services.intake.submission import Intake


def take_answer_about_rating(intake: Intake, reading: Reading) -> bool:
    """Shows such a reply back, or takes the yes or no to that. Returns whether it was either."""
    answered = intake.submission.answered
    topic, *about = ((answered and answered.question) or "").split(" ")
    if topic != "rating" or reading.orders or reading.problems:
        return False
    number, asker, *shown = about
    said, courtesies = split_courtesies(reading.loose, intake.names)
    reply = read_reply(said, (), intake.names)
    if shown and reply and reply.verdict:
        _settle(intake, Order("reply_answer", int(number), name=asker), shown[0], reply.verdict)
        return True
    if not said or (is_courtesy(said, intake.names) and not (reply and reply.verdict)):
        return False
    question = f"rating {number} {asker} {intake.keep('loose', said)}"
    intake.receipt.unconfirmed_answer = UnconfirmedAnswer(int(number), said, question)
    intake.receipt.left_out += [*courtesies, *(cut.text for cut in intake.submission.cuts)]
    return True


def _settle(intake: Intake, order: Order, kept_id: str, verdict: str) -> None:
    kept = intake.game.session.get(KeptText, int(kept_id))
    if verdict != "yes" or kept is None or kept.person_id != intake.seat.person_id:
        intake.receipt.remarks.append(_("Nothing has changed."))
        return
    order = Order(order.kind, order.target, name=order.name, text=kept.text)
    try:
        answer = Answer(requests.grant(intake, order))
    except RefusedError as refusal:
        answer = Answer(order, " ".join(refusal.args))
    asker = intake.game.seats[order.name or ""]
    intake.receipt.answers.append(replace(answer, order=replace(answer.order, name=asker.name)))
