"""What a post holds that is meant for the game, whether we fetched it or it was pasted."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace

from pbem.db.order_tables import AWAITING_A_YES
from pbem.db.tables import Seat
from pbem.engine.orders import Order
from pbem.engine.texts import text_id
from pbem.forums.html_words import Words
from pbem.i18n import _, speaking
from pbem.orders.parser import QUOTATION, Problem, Reading
from pbem.orders.privacy import aside_warning
from pbem.orders.replies import read_reply
from pbem.orders.reply_keywords import EVERY_REPLY
from pbem.orders.talk import is_courtesy
from pbem.orders.vocabulary import REQUESTS
from pbem.reports.forum_posts import OWN_MARK
from pbem.reports.receipts import Receipt
from pbem.services.channels.forums.quoted_calls import typed_in_the_call
from pbem.services.core.game import Game
from pbem.services.core.preferences import language_of
from pbem.services.intake.overhearing import Sign, sign_of_prose
from pbem.services.intake.submission import Answered, Intake, Policy, Submission
from pbem.services.intake.submit import read
from pbem.services.texts.proposals import proposals_of
from pbem.services.texts.readings import nearest_reading, try_orders

# Most of a thread is banter, and everything in it is read by the opponents.
POSTS = Policy(prose="overhear", proposes=True, is_public=True, mails="always")

_CODE = re.compile(r"\bpbem-[0-9a-f]{12}\b", re.I)
_FOR_MAIL = (*REQUESTS, *(keyword.kind for keyword in EVERY_REPLY if keyword.alone))


@dataclass(frozen=True)
class Heard:
    """Holds a post as the intake would get it, and whether that is worth doing."""

    submission: Submission
    reading: Reading
    sign: Sign
    # The words to show an arbiter who must confirm it.
    shown: str
    # It only answers our question about an earlier post.
    is_reply: bool = False
    remark: str = ""

    def receipt(self) -> Receipt:
        """Returns the start of the post's receipt."""
        return Receipt(remarks=[self.remark] if self.remark else [])


def post_text(words: str) -> str:
    """Returns a post's words without its author's code, or the joiners that our own posts have."""
    return _CODE.sub("", words.replace("\u2060", ""))


def read_post(game: Game, words: str) -> Reading:
    """Returns a post's headed orders and faults. "AYUDA" or a "PD:" alone is neither."""
    return _headed(read(game, post_text(words)))


def hear_post(
    game: Game, seat: Seat | None, words: Words, sent: Submission, asked: Container[str | None]
) -> Heard:
    """Returns what a post would be as a submission, and changes nothing.

    `sent` says when it came and who enters it. `asked` has the hashes of the texts from this
    thread about which we have asked: a yes here settles no other.
    """
    with speaking(sent.language or (language_of(seat) if seat else game.campaign.language)):
        text = post_text(words.own)
        reading = read(game, text)
        sent = replace(sent, text=text, reading=reading)
        headed = _headed(reading)
        heard = Heard(
            sent, reading, "clear" if headed.orders or headed.problems else None, words.own
        )
        if seat is None:
            return heard
        intake = Intake(game, seat, sent, POSTS)
        if reply := _as_reply(intake, words, asked):
            return replace(heard, submission=reply, sign="clear", is_reply=True)
        if words.quoted and seat in game.awaited and not any(o.text for o in reading.orders):
            heard = _with_quoted_order(intake, heard, words)
        return replace(heard, sign=heard.sign or sign_of_prose(intake, heard.reading))


def _headed(reading: Reading) -> Reading:
    orders = tuple(order for order in reading.orders if order.kind not in _FOR_MAIL)
    problems = tuple(problem for problem in reading.problems if problem.message != aside_warning())
    return replace(reading, orders=orders, problems=problems)


def _as_reply(intake: Intake, words: Words, asked: Container[str | None]) -> Submission | None:
    """Returns the post as an answer to our question, if it is no more than a yes, no or keyword."""
    game, said = intake.game, intake.submission.text.replace(QUOTATION, "").strip()
    rows = [row for row in proposals_of(game, intake.seat) if row.state in AWAITING_A_YES]
    row = next((row for row in reversed(rows) if text_id(row.text) in asked), None)
    reply = row and read_reply(said, list(intake.keywords.values()), intake.names)
    if not (row and reply) or "pass" in reply.kinds:
        return None
    # "¡Bien!", "Listo" and a bare number are said all day in a thread.
    is_plain = reply.verdict and (words.quoted or not is_courtesy(said, intake.names))
    if not (is_plain or set(reply.kinds) - {"ready"}):
        return None
    # Below somebody else's words, it answers them. Of our summary, they may quote their line alone.
    their_line = re.compile(rf"\W*{re.escape(intake.seat.name)}, \w+ \d+: ")
    if not all(OWN_MARK in t or row.text[:40] in t or their_line.match(t) for t in words.quoted):
        return None
    answered = Answered("receipt", game.status.turn, None, game.now, question=f"proposal {row.id}")
    return replace(intake.submission, text=said, answered=answered)


def _is_hopeless(intake: Intake, order: Order) -> bool:
    game, seat = intake.game, intake.seat
    is_refused = order.text and order.target and try_orders(game, seat, order).refusal
    return bool(is_refused) and nearest_reading(game, seat, order) is None


def _with_quoted_order(intake: Intake, heard: Heard, words: Words) -> Heard:
    """Adds what was typed inside a quotation of the call, to be asked about and not taken."""
    typed = post_text(typed_in_the_call(intake.game, words.quoted))
    inside = read(intake.game, typed)
    remark = _("You wrote inside the quotation of the call. Next time, write below it.")
    secret = set(filter(intake.is_exposed, intake.keywords))
    # There is nothing to ask about these, so the rules are left to say why they cannot count.
    hopeless = [o for o in inside.orders if o.kind not in secret and _is_hopeless(intake, o)]
    doubts = [
        Problem(order.line, remark, order.text, replace(order, text=""), order.kind in secret)
        for order in inside.orders
        if order.text or order.kind in ("ready", "pass")
        if order not in hopeless
    ]
    # A READY that came with an argument is no fault of its own.
    doubts = [doubt for doubt in doubts if doubt.text] or ([] if hopeless else doubts)
    doubts += [problem for problem in inside.problems if problem.meant and problem.text]
    if doubts or hopeless:
        orders, problems = (*heard.reading.orders, *hopeless), (*heard.reading.problems, *doubts)
        reading = replace(heard.reading, orders=orders, problems=problems)
    elif sign_of_prose(intake, inside) and not sign_of_prose(intake, heard.reading):
        reading = replace(heard.reading, loose=inside.loose)
    else:
        return heard
    return Heard(
        replace(heard.submission, reading=reading),
        reading,
        "clear" if doubts or hopeless else heard.sign,
        shown=f"{typed}\n{words.own}",
        remark=remark if all(doubt.text for doubt in doubts) else "",
    )
