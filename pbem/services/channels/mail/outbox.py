"""Putting mail into the outbox, in the transaction of whatever it tells of.

A short mail for one reader is written at once. Any other is only owed, and `mailings.py` draws it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session, make_transient_to_detached

from pbem.db.mail_tables import HAS_BODY, OutgoingMail, goes_alone
from pbem.db.mailing_tables import Mailing
from pbem.db.tables import Delivery, Person, Seat
from pbem.i18n import in_terms, speaking
from pbem.mail.envelope import Envelope
from pbem.marks import BOTTOM_MARK, PREVIEW_MARK, TOP_MARK, new_token
from pbem.reports.abridging import Drawn, draw_mail
from pbem.services.channels.mail.bundles import Bundling, fill
from pbem.services.channels.mail.digest_hours import halfway_to_act, next_digest
from pbem.services.channels.mail.inline_pictures import note_map_mailed
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.game import Game
from pbem.services.core.links import Links, for_mail_readers, is_mail_only
from pbem.services.core.moments import present_moment
from pbem.services.core.preferences import language_of, usual_language, zone_of
from pbem.services.core.site import Job, Site, Transaction
from pbem.services.texts.readings import likeliest_order
from pbem.services.views.seat_view import view_for

CALLS_TO_ACT = ("call", "review", "verdict_due")
_NEWS = ("report", "extension", "team", "verdict", "on_record")
# What one click can switch off, and the switch that it throws.
_OPTIONAL = {
    **dict.fromkeys(("report", "extension", "closed", "digest"), "news"),
    **dict.fromkeys(("reminder", "overdue"), "reminders"),
}
# What goes to the registered address only when asked for, so that its links are proof.
_ON_REQUEST = ("sign_in", "other_address")
# What only someone at the site's pages can cause, who can therefore open its link.
_FROM_A_PAGE = ("sign_in", "new_address", "address_changed")
# A yes to it is proof, so no other mail may name it as the start of its thread.
CONFIRMATION = "confirmation"
_MAX_REFERENCES = 10

_INSERT = insert(OutgoingMail).returning(OutgoingMail.id)
_FIRST_OF_TURN = (
    select(OutgoingMail.token)
    .filter_by(seat_id=bindparam("seat"), turn=bindparam("turn"), person_id=bindparam("person"))
    .where(HAS_BODY, goes_alone(OutgoingMail))
    .where(OutgoingMail.kind != CONFIRMATION)
    .order_by(OutgoingMail.id)
    .limit(1)
)


def owe_as_preferred(game: Game, seat: Seat, kind: str, **told: Any) -> None:
    """Owes a seat's mail for now, for the next digest or not at all, as its holder prefers."""
    person = seat.occupant
    if person is None:
        return
    if _OPTIONAL.get(kind) == "news" and not takes_news(person):
        return
    digest_at = next_digest(game.transaction, person)
    if kind in CALLS_TO_ACT and call_can_wait(game, seat):
        # The digest draws the call afresh, so this row only remembers that one is owed.
        reply_slot(game, seat, kind).digest_at = digest_at
        return
    mail = owe(game, seat, kind, **told)
    if digest_at and kind in _NEWS:
        mail.digest_at, mail.due_at = digest_at, None


def owe(
    game: Game, seat: Seat, kind: str, *, answering: Envelope | None = None, **told: Any
) -> OutgoingMail:
    """Puts in the outbox a seat's mail that is drawn after the commit, as things stand now.

    What its template is `told` must be JSON.
    """
    mailing_id = _mailing_id(game)
    mail = reply_slot(game, seat, kind)
    mail.mailing_id, mail.due_at, mail.audience = mailing_id, game.now, told.get("audience")
    mail.told = told | _answer(mail, answering)
    return mail


@contextmanager
def in_words_for(game: Game, seat: Seat) -> Iterator[None]:
    """Has sentences come out meanwhile as they would in the seat's mail."""
    with speaking(language_of(seat)), in_terms(game.ruleset.terms), for_mail_readers(game.site):
        yield


def _mailing_id(game: Game) -> int:
    """Returns the id of the mailing of this moment, which all its mails share."""
    session, moment, key = game.session, present_moment(game), (Mailing, game.campaign.id)
    last_moment, mailing = session.info.get(key, (None, None))
    if moment != last_moment or mailing not in session:
        mailing = Mailing(campaign_id=game.campaign.id, moment=moment.as_json(), draw_at=game.now)
        session.add(mailing)
        session.flush()
        session.info[key] = moment, mailing
        game.transaction.jobs.add(Job("draw_mail"))
    return int(mailing.id)


def takes_news(person: Person) -> bool:
    """Says whether a person wants reports by mail, and the like that asks nothing of them."""
    return person.delivery != Delivery.NEEDED


def call_can_wait(game: Game, seat: Seat) -> bool:
    """Says whether the seat's holder has a digest coming that leaves them time to act."""
    digest_at = next_digest(game.transaction, seat.person)
    return digest_at is not None and digest_at <= halfway_to_act(game)


def write_to_seat(
    game: Game, seat: Seat, kind: str, *, answering: Envelope | None = None, **context: Any
) -> OutgoingMail:
    """Draws a seat's mail and puts it in the outbox now, whatever the person has chosen."""
    mail = new_mail_for(game, seat, kind)
    mail.audience = context.get("audience")
    drawn = draw_for_seat(game, seat, mail, context | _answer(mail, answering))
    return _post(game.transaction, mail, drawn)


def write_to_person(
    transaction: Transaction,
    person: Person,
    kind: str,
    language: str | None = None,
    /,
    *,
    answering: Envelope | None = None,
    **context: Any,
) -> OutgoingMail:
    """Puts in the outbox a mail that belongs to no one campaign."""
    mail = new_mail(transaction, person, kind, language or usual_language(transaction, person))
    drawn = draw(transaction.site, person, mail, context | _answer(mail, answering))
    return _post(transaction, mail, drawn)


def reply_slot(game: Game, seat: Seat, kind: str) -> OutgoingMail:
    """Returns a new outbox row that is not sent, but whose token takes answers for this seat."""
    mail = new_mail_for(game, seat, kind)
    game.session.add(mail)
    return mail


def is_new_occasion(transaction: Transaction, occasion: str) -> bool:
    """Says whether no mail has yet been written for this occasion."""
    return transaction.session.scalar(select(OutgoingMail.id).filter_by(occasion=occasion)) is None


def new_mail(transaction: Transaction, person: Person, kind: str, language: str) -> OutgoingMail:
    """Returns an empty mail that is not yet in the outbox."""
    return OutgoingMail(
        token=new_token(),
        person_id=person.id,
        kind=kind,
        recipient=person.email,
        sender_name="pbem",
        language=language,
        subject="",
        text="",
        html="",
        written_at=transaction.now,
    )


def new_mail_for(game: Game, seat: Seat, kind: str) -> OutgoingMail:
    """Returns an empty mail for a seat that is not yet in the outbox."""
    mail = new_mail(game.transaction, seat.person, kind, language_of(seat))
    mail.seat_id, mail.turn, mail.phase = seat.id, game.status.turn, game.campaign.phase
    mail.sender_name, mail.list_name = game.campaign.title, game.campaign.slug
    return mail


def draw_for_seat(game: Game, seat: Seat, mail: OutgoingMail, context: dict[str, Any]) -> Drawn:
    """Returns a mail drawn from the seat's view, and sets the headers that follow from it."""
    reports, entry = context.get("reports", 0), context.get("entry")
    with speaking(mail.language):
        view = view_for(game, seat, reports, entry=entry, drawn_at_once=True)
    context |= {"view": view, "zone": zone_of(seat)}
    if mail.kind == "call":
        context["likeliest"] = partial(likeliest_order, game, seat)
    if "reply_subject" not in context:
        whose = {"seat": seat.id, "turn": game.status.turn, "person": seat.person_id}
        first = game.session.scalar(_FIRST_OF_TURN, whose)
        mail.thread = None if first == mail.token else first
    if proposed := context.get("proposed"):
        mail.question = f"proposal {proposed.id}"
    drawn = draw(game.site, seat.person, mail, context)
    note_map_mailed(seat, view, drawn.html)
    return drawn


def draw(site: Site, person: Person, mail: OutgoingMail, context: dict[str, Any]) -> Drawn:
    """Returns a mail drawn for a person, and sets its subject and its link to unsubscribe."""
    links = Links(site, person, on_request=mail.kind in _ON_REQUEST)
    switch = _OPTIONAL.get(mail.kind)
    frame = {
        "links": links,
        "mailto": partial(mail_setup(site).address.mailto, mail.token),
        "preview_mark": PREVIEW_MARK,
        "top_mark": TOP_MARK,
        "bottom_mark": BOTTOM_MARK,
        "optional": switch,
        "in_digest": False,
        "with_report": False,
        "reply_subject": None,
    }
    reach = nullcontext() if mail.kind in _FROM_A_PAGE else for_mail_readers(site)
    with speaking(mail.language), reach:
        drawn = draw_mail(mail.kind, frame | context)
    mail.subject = drawn.subject
    if switch and not is_mail_only(site):
        mail.unsubscribe_url = links.stopping(switch)
    return drawn


def _post(transaction: Transaction, mail: OutgoingMail, drawn: Drawn) -> OutgoingMail:
    """Puts a mail that has been drawn in the outbox, to leave now."""
    if drawn.whole:
        bundling = Bundling()
        bundling.add(mail, drawn.text, drawn.html, drawn.whole)
        fill(mail, bundling.store(transaction.session)[mail.token])
    else:
        mail.text, mail.html = drawn.text, drawn.html
    mail.due_at = transaction.now
    _insert(transaction.session, mail)
    transaction.jobs.add(Job("send_mail"))
    return mail


def _insert(session: Session, mail: OutgoingMail) -> None:
    """Does what `session.add` and a flush would, in half the time. The mail can still change."""
    if session.new:
        # A person's mails leave in the order of their ids.
        session.flush()
    columns = {name: value for name, value in vars(mail).items() if not name.startswith("_")}
    mail.id = session.connection().execute(_INSERT, columns).scalar_one()
    make_transient_to_detached(mail)
    session.add(mail)


def _answer(mail: OutgoingMail, answering: Envelope | None) -> dict[str, Any]:
    """Makes a mail the answer to another, if any, and returns what its template must know."""
    if answering and answering.message_id:
        mail.answers = [*answering.references[:_MAX_REFERENCES][::-1], answering.message_id]
    return {"reply_subject": answering.reply_subject} if answering else {}
