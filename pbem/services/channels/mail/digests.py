"""One mail for all of a person's campaigns: what they owe first, then what happened."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from markupsafe import Markup
from sqlalchemy import bindparam, select, update

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Person, Seat
from pbem.engine.orders import Order
from pbem.i18n import speaking
from pbem.reports.mail_blocks import as_block, together
from pbem.reports.views import SeatView
from pbem.services.channels.mail.bundles import Bodies, Bundling, fill
from pbem.services.channels.mail.outbox import CALLS_TO_ACT, draw, new_mail, new_mail_for
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.access import active_seats
from pbem.services.core.game import Game, is_playable
from pbem.services.core.pieces import Pieces
from pbem.services.core.preferences import usual_language, zone_of
from pbem.services.core.site import Job, Site, Transaction
from pbem.services.texts.readings import likeliest_order
from pbem.services.views.seat_view import view_for

log = logging.getLogger(__name__)

# More than this goes into a second mail. The length is of HTML, which must fit an attached file.
MAX_ITEMS = 30
_MAX_LENGTH = 3_000_000
_AFTER_FAILURE = timedelta(minutes=15)

_IS_OWED = OutgoingMail.mailing_id.is_not(None)
_AWAITS_DRAWING = select(OutgoingMail.person_id).where(_IS_OWED, OutgoingMail.error.is_(None))
_NEXT_READER = (
    select(OutgoingMail.person_id)
    .where(OutgoingMail.digest_at <= bindparam("now"), ~_IS_OWED)
    .where(OutgoingMail.person_id.not_in(_AWAITS_DRAWING))
    .limit(1)
)


@dataclass(frozen=True)
class Owed:
    """Holds what a person owes in one campaign, for their digest to ask for."""

    view: SeatView
    zone: str
    # Whether the call to act waited for this digest, which must then give it in full.
    called: bool
    slot: OutgoingMail
    mailto: Callable[..., str]
    # What its example answer suggests.
    likeliest: Callable[[], Order | None]


@dataclass(frozen=True)
class _Digest:
    """Holds a digest that is drawn but not stored."""

    # The held rows that it uses up.
    used: Sequence[OutgoingMail]
    # Itself and the slots of its links, or nothing if all that was held is out of date.
    rows: Sequence[OutgoingMail] = ()
    bundling: Bundling = field(default_factory=Bundling)


def digest_is_due(transaction: Transaction) -> bool:
    """Says whether someone's hour has come."""
    return _next_reader(transaction) is not None


def send_due_digests(site: Site, meanwhile: Callable[[], None] | None = None) -> None:
    """Draws and stores each digest whose hour has come, and calls `meanwhile` between pieces."""
    pieces = Pieces(meanwhile)
    while True:
        pieces.pause_if_time()
        with site.reading() as transaction:
            if (person_id := _next_reader(transaction)) is None:
                return
            try:
                digest, failure = _draw(transaction, person_id), ""
            except Exception as error:
                log.exception("the digest of person %s could not be drawn", person_id)
                digest, failure = None, f"could not be drawn ({type(error).__name__})"
        with site.writing() as transaction:
            if digest:
                _store(transaction, digest)
            else:
                held = update(OutgoingMail).filter_by(person_id=person_id)
                held = held.where(OutgoingMail.digest_at <= transaction.now)
                later = transaction.now + _AFTER_FAILURE
                transaction.session.execute(held.values(digest_at=later, error=failure))


def _next_reader(transaction: Transaction) -> int | None:
    """Returns someone whose digest is due, and none of whose mail is about to be drawn."""
    return transaction.connection.scalar(_NEXT_READER, {"now": transaction.now})


def _draw(reading: Transaction, person_id: int) -> _Digest:
    person = reading.session.get_one(Person, person_id)
    waiting = select(OutgoingMail).filter_by(person_id=person_id, mailing_id=None)
    query = waiting.where(OutgoingMail.digest_at <= reading.now).order_by(OutgoingMail.id)
    held = reading.session.scalars(query).all()
    calls = [mail for mail in held if mail.kind in CALLS_TO_ACT]
    parts = _parts(Bodies(reading.session), [m for m in held if m.kind not in CALLS_TO_ACT])
    news, language = list(parts), usual_language(reading, person)
    with speaking(language):
        owed = _owed(reading, person, {call.seat_id for call in calls})
        story = _latest_story(reading, news)
    if not (news or any(duty.called for duty in owed)):
        return _Digest(calls)
    # Each tells its seat, and where that campaign stood; the last is the latest.
    slots = [duty.slot for duty in owed]
    about = [*news, *slots]
    several = len({mail.seat_id for mail in about}) > 1
    mail = new_mail(reading, person, "digest", language)
    told = {"owed": owed, "news": list(parts.values()), "several": several, "story": story}
    with together():
        drawn = draw(reading.site, person, mail, told)
    mail.occasion = f"digest {person_id} {min(used.token for used in calls + news)}"
    mail.audience = next((part.audience for part in news if part.kind == "team"), None)
    mail.due_at = reading.now
    if not several:
        mail.seat_id, mail.turn, mail.phase = about[-1].seat_id, about[-1].turn, about[-1].phase
    digest = _Digest(calls + news, [*slots, mail])
    digest.bundling.add(mail, drawn.text, drawn.html, drawn.whole)
    digest.bundling.compress()
    return digest


def _parts(bodies: Bodies, news: Sequence[OutgoingMail]) -> dict[OutgoingMail, dict[str, str]]:
    """Returns the text and HTML of as many of these as one digest takes."""
    parts: dict[OutgoingMail, dict[str, str]] = {}
    length = 0
    for mail in news[:MAX_ITEMS]:
        text, html = bodies.text(mail), bodies.html(mail)
        if (length := length + len(html)) > _MAX_LENGTH and parts:
            break
        # Stored parts were escaped when they were rendered.
        parts[mail] = {"text": as_block(text), "html": Markup(as_block(html))}
    return parts


def _store(transaction: Transaction, digest: _Digest) -> None:
    """Swaps the held rows for their digest, unless one has gone or been erased in meanwhile."""
    session, read = transaction.session, {mail.token: mail.erasures for mail in digest.used}
    same = select(OutgoingMail).where(OutgoingMail.token.in_(read)).order_by(OutgoingMail.id)
    held = session.scalars(same.with_for_update()).all()
    if {mail.token: mail.erasures for mail in held} != read:
        return
    columns = digest.bundling.store(session)
    for mail in digest.rows:
        fill(mail, columns.get(mail.token, {}))
        session.add(mail)
    for mail in held:
        session.delete(mail)
    transaction.jobs.add(Job("send_mail"))


def _owed(transaction: Transaction, person: Person, called: set[int | None]) -> list[Owed]:
    owed = []
    for seat in active_seats(transaction, person.id):
        game = Game(transaction, seat.campaign)
        view = view_for(game, seat)
        if view.awaits_me:
            slot = new_mail_for(game, seat, "digest")
            mailto = partial(mail_setup(transaction.site).address.mailto, slot.token)
            likeliest = partial(likeliest_order, game, seat)
            owed.append(Owed(view, zone_of(seat), seat.id in called, slot, mailto, likeliest))
    return sorted(owed, key=lambda duty: duty.view.deadline or transaction.now)


def _latest_story(transaction: Transaction, news: Sequence[OutgoingMail]) -> SeatView | None:
    """Returns a view of the campaign whose report is the newest here, for the inbox's preview."""
    reported = [mail.seat_id for mail in news if mail.kind == "report"]
    seat = transaction.session.get(Seat, reported[-1]) if reported else None
    if seat is None or not is_playable(seat.campaign.ruleset):
        return None
    return view_for(Game(transaction, seat.campaign), seat, reports=1)
