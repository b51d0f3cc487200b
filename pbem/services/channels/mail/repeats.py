"""Noticing a responder that does not say it is one, so that we and it do not talk for ever."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from sqlalchemy import bindparam, or_, select

from pbem.db.mail_tables import IncomingMail
from pbem.services.core.site import Transaction
from pbem.services.intake.submission import Answered

MAX_ANSWERS = 3
# People ask and chat by answering our receipts, so mails that differ get more.
MAX_ANSWERS_IN_A_ROW = 12
# The status of a mail that got no answer for this reason.
UNANSWERED = "unanswered"
_REMEMBERED = 40
# People say "ok" or "gracias" many times, but seldom three times running.
_WORDS_OF_A_HABIT = 5
_GIST_LENGTH = 400
# The mails that we send only because one came.
_OUR_ANSWERS = ("receipt", "folded_receipt", "uncounted", "which_campaign")

_EARLIER = (
    select(IncomingMail.status, IncomingMail.ending, IncomingMail.gist, IncomingMail.idle_run)
    .filter_by(person_id=bindparam("person"))
    .where(or_(*(IncomingMail.status == s for s in ("read", "held", "uncounted", UNANSWERED))))
    .order_by(IncomingMail.id.desc())
    .limit(_REMEMBERED)
)


class EarlierMail(NamedTuple):
    """Holds what we remember of a person's earlier mail, to notice repeats."""

    status: str
    ending: str | None
    gist: str | None
    idle_run: int | None


@dataclass(frozen=True)
class Repetition:
    """Tells how a mail with no order stands to those before it."""

    gist: str
    # How many have come in a row, each answering our answer to the last; how many of those were
    # much alike; and how many mails have said the very same. All three count this one.
    run: int
    alike: int
    copies: int
    # An earlier one has already gone unanswered.
    is_known: bool

    @property
    def answers_left(self) -> int:
        """Returns how many more such mails get an answer; negative if this one gets none."""
        return min(MAX_ANSWERS - max(self.alike, self.copies), MAX_ANSWERS_IN_A_ROW - self.run)

    @property
    def says_nothing_new(self) -> bool:
        """Says whether the very same words have come more often than we answer them."""
        return self.copies > MAX_ANSWERS


def earlier_mail(transaction: Transaction, person_id: int) -> list[EarlierMail]:
    """Returns what we remember of a person's latest mails, newest first."""
    return [
        EarlierMail(*row) for row in transaction.connection.execute(_EARLIER, {"person": person_id})
    ]


def letters_of(text: str) -> str:
    """Returns a text's words without the dates and ticket numbers that a responder varies."""
    return " ".join(word for word in re.findall(r"\w+", text.casefold()) if word.isalpha())


def repetition(words: str, answered: Answered | None, earlier: Sequence[EarlierMail]) -> Repetition:
    """Compares a mail that holds no order with the person's earlier ones."""
    gist = letters_of(words[: 100 * _GIST_LENGTH])[:_GIST_LENGTH]
    compared = earlier
    if gist.count(" ") < _WORDS_OF_A_HABIT:
        compared = list(takewhile(lambda mail: mail.gist == gist, earlier))
    goes_on = bool(earlier) and (answered is None or answered.kind in _OUR_ANSWERS)
    run = earlier[: earlier[0].idle_run or 0] if goes_on else []
    return Repetition(
        gist,
        run=1 + len(run),
        alike=1 + len(list(takewhile(lambda mail: _are_alike(gist, mail.gist or ""), run))),
        copies=1 + sum(mail.gist == gist for mail in compared),
        is_known=any(mail.status == UNANSWERED for mail in earlier),
    )


def _are_alike(first: str, second: str) -> bool:
    ours, theirs = set(first.split()), set(second.split())
    return 2 * len(ours & theirs) >= len(ours | theirs)
