"""Asking which campaign a reply is for, when our mail was about several or none."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import select

from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.db.tables import Campaign, Person, Seat
from pbem.i18n import speaking
from pbem.orders.names import NO_NAMES
from pbem.orders.parser import Reading, parse
from pbem.orders.replies import read_reply
from pbem.reports.receipts import UnusedText
from pbem.services.channels.mail.giving_back import UNCOUNTED_NOTICES, as_written
from pbem.services.channels.mail.in_hand import TakenMail
from pbem.services.channels.mail.mailed_orders import take_mail
from pbem.services.channels.mail.outbox import write_to_person
from pbem.services.channels.mail.screening import Screened, screen_again
from pbem.services.core.access import active_seats
from pbem.services.core.game import Game
from pbem.services.core.keeping import keep
from pbem.services.core.preferences import language_of
from pbem.services.core.site import Transaction
from pbem.services.intake.submission import Cut
from pbem.services.intake.submit import read


def campaign_meant(transaction: Transaction, screened: Screened) -> int | None:
    """Returns the id of the campaign that a mail will go to, if any. It changes nothing."""
    if screened.campaign_id or not (screened.counts and screened.addressee_id):
        return screened.campaign_id
    _waiting, campaigns = _asked_about(transaction, screened)
    if chosen := _named(as_written(screened.words).partition("\n")[0], campaigns):
        return chosen.id
    seats = active_seats(transaction, screened.addressee_id)
    return seats[0].campaign_id if seats and _only_sets_digest(parse(screened.words)) else None


def ask_which_campaign(transaction: Transaction, mail: TakenMail, screened: Screened) -> str:
    """Keeps a genuine mail's words, asks where they should go, and returns its new status."""
    person = transaction.session.get_one(Person, screened.person_id)
    seats, reading = active_seats(transaction, person.id), parse(screened.words)
    has_heading = bool(reading.orders or reading.problems)
    if _only_sets_digest(reading):
        # How mail is delivered is the same in every campaign.
        _take(transaction, seats[0], mail.received_at, screened)
        return "read"
    for cut in screened.cuts:
        keep(transaction, person, None, "loose", "" if cut.is_stock else cut.text)
    waiting: IncomingMail | TakenMail | None = _asked_about(transaction, screened)[0]
    if has_heading or not (waiting and waiting.unplaced_words):
        waiting, mail.unplaced_words = mail, screened.words
    else:
        # It is an answer that we do not understand, so the question stands.
        keep(transaction, person, None, "loose", as_written(screened.words))
    text = as_written(waiting.unplaced_words or "")
    aside = UnusedText(text, keep(transaction, person, None, "uncounted", text))
    if UNCOUNTED_NOTICES.take(transaction, person.id):
        titles = [seat.campaign.title for seat in seats]
        question = _write(transaction, person, screened, titles=titles, aside=aside)
        ids = [waiting.id, *(seat.campaign_id for seat in seats)]
        question.question = f"campaign {' '.join(map(str, ids))}"
    return "uncounted"


def take_choice_of_campaign(transaction: Transaction, screened: Screened) -> bool:
    """Submits the waiting words to the campaign that a genuine mail names, if it names one."""
    waiting, campaigns = _asked_about(transaction, screened)
    first_line, _break, rest = as_written(screened.words).partition("\n")
    chosen = _named(first_line, campaigns)
    if waiting is None or chosen is None:
        return False
    person = transaction.session.get_one(Person, screened.person_id)
    seat = next((s for s in active_seats(transaction, person.id) if s.campaign is chosen), None)
    if seat is None:
        return False
    words, waiting.unplaced_words = waiting.unplaced_words, None
    if words is None:
        keep(transaction, person, None, "loose", rest)
        if UNCOUNTED_NOTICES.take(transaction, person.id):
            _write(transaction, person, screened, titles=[], aside=None)
        return True
    original, answer = screen_again(transaction, waiting, words), screened.envelope
    # The receipt answers the choice, but the words count as of when they were written.
    envelope = replace(
        original.envelope, message_id=answer.message_id, references=answer.references
    )
    # With no line to have stood after, it is shown and kept, and joins no argument.
    cuts = [Cut(rest.strip(), -1, is_stock=False)] if rest.strip() else []
    _take(transaction, seat, waiting.received_at, replace(original, envelope=envelope, cuts=cuts))
    waiting.status = "read"
    return True


def _only_sets_digest(reading: Reading) -> bool:
    kinds = {order.kind for order in reading.orders}
    return kinds == {"digest"} and not (reading.problems or reading.loose)


def _write(
    transaction: Transaction, person: Person, screened: Screened, **told: object
) -> OutgoingMail:
    return write_to_person(
        transaction, person, "which_campaign", answering=screened.envelope, **told
    )


def _asked_about(
    transaction: Transaction, screened: Screened
) -> tuple[IncomingMail | None, list[Campaign | None]]:
    """Returns the mail that the answered question was about, and the campaigns that it listed."""
    question = (screened.answered.question if screened.answered else None) or ""
    topic, *ids = question.split(" ")
    if topic != "campaign":
        return None, []
    session = transaction.session
    return session.get(IncomingMail, int(ids[0])), [session.get(Campaign, int(n)) for n in ids[1:]]


def _named(line: str, campaigns: Sequence[Campaign | None]) -> Campaign | None:
    """Returns the one campaign whose number or title the line is; a yes will do for a lone one."""
    if len(campaigns) == 1 and (reply := read_reply(line, (), NO_NAMES)) and reply.verdict == "yes":
        return campaigns[0]
    said = _plain(line)
    fitting = [
        campaign
        for number, campaign in enumerate(campaigns, 1)
        if campaign
        and said in (str(number), _plain(campaign.title), _plain(f"{number} {campaign.title}"))
    ]
    return fitting[0] if said and len(fitting) == 1 else None


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _take(transaction: Transaction, seat: Seat, arrived_at: datetime, screened: Screened) -> None:
    """Submits the words as of where that campaign stood when our mail was written."""
    if answered := screened.answered:
        earlier = select(OutgoingMail).filter_by(seat_id=seat.id, person_id=seat.person_id)
        earlier = earlier.where(OutgoingMail.written_at <= answered.written_at)
        if then := transaction.session.scalar(earlier.order_by(OutgoingMail.id.desc()).limit(1)):
            answered = replace(answered, turn=then.turn, phase=then.phase)
        screened = replace(screened, answered=replace(answered, question=None))
    game = Game.load(transaction, seat.campaign_id)
    with speaking(language_of(seat)):
        take_mail(game, seat, arrived_at, screened, read(game, screened.words, seat.arbitrates))
