"""Drawing the mails that campaigns owe, outside the write lock and as things stood then."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, select, update
from sqlalchemy.exc import OperationalError

from pbem.db.mail_tables import OutgoingMail
from pbem.db.mailing_tables import Mailing
from pbem.db.tables import Campaign, Seat
from pbem.i18n import speaking
from pbem.record.entries import ENTRY
from pbem.reports.mail_blocks import Shared, together
from pbem.services.channels.mail.bundles import Bundling, fill
from pbem.services.channels.mail.enclosures import ENCLOSING, MAX_ENCLOSED_BYTES, enclosures_of
from pbem.services.channels.mail.outbox import draw_for_seat
from pbem.services.channels.mail.receipts import stored_receipt
from pbem.services.channels.mail.talk_mail import talk_context
from pbem.services.core.backoff import Backoff
from pbem.services.core.game import Game
from pbem.services.core.moments import game_at
from pbem.services.core.pieces import Pieces
from pbem.services.core.site import Job, Site, Transaction
from pbem.services.texts.proposals import awaiting_a_yes

log = logging.getLogger(__name__)

# Each wait is also the lease. Whoever outlasts it only has their work done twice.
_BACKOFF = Backoff(first=timedelta(seconds=30), longest=timedelta(minutes=15))
# A mailing that has seen this many workers die may be what kills them.
_SUSPECT_AFTER = 2
_DRAWN_COLUMNS = ("subject", "thread", "question", "unsubscribe_url")


@dataclass
class _Drawing:
    """Holds what was made of one mailing. Its mails are known by their tokens."""

    # What it was made from: the length of the record, and each mail's erasures.
    record_length: int
    erasures: dict[str, int]
    bundling: Bundling = field(default_factory=Bundling)
    drawn: dict[str, dict[str, Any]] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    # By the id of each seat that is brought a map.
    maps: dict[int, str | None] = field(default_factory=dict)


def draw_owed_mail(site: Site, meanwhile: Callable[[], None] | None = None) -> None:
    """Draws each mailing that is due, oldest first, and calls `meanwhile` between pieces."""
    pieces = Pieces(meanwhile)
    with site.writing() as transaction:
        mailing = _claim(transaction)
    while mailing:
        drawing = _draw(site, mailing, pieces)
        drawing.bundling.compress()
        with site.writing() as transaction:
            _store(transaction, mailing, drawing)
            mailing = _claim(transaction)


def _claim(transaction: Transaction) -> Mailing | None:
    due = select(Mailing).where(Mailing.draw_at <= transaction.now).order_by(Mailing.id).limit(1)
    mailing = transaction.session.scalar(due.with_for_update(key_share=True, skip_locked=True))
    if mailing:
        if mailing.attempts >= _SUSPECT_AFTER:
            silent = update(OutgoingMail).filter_by(mailing_id=mailing.id, error=None)
            transaction.session.execute(silent.values(error="could not be drawn (workers die)"))
        mailing.attempts += 1
        mailing.draw_at = transaction.now + _BACKOFF.after_attempts(mailing.attempts)
    return mailing


def _owed_by(mailing: Mailing) -> Select[OutgoingMail]:
    return select(OutgoingMail).filter_by(mailing_id=mailing.id).order_by(OutgoingMail.id)


def _draw(site: Site, mailing: Mailing, pieces: Pieces) -> _Drawing:
    with site.reading() as reading:
        mails = deque(reading.session.scalars(_owed_by(mailing)))
        length = select(Campaign.record_length).filter_by(id=mailing.campaign_id)
        erasures = {mail.token: mail.erasures for mail in mails}
        drawing, shared = _Drawing(reading.session.scalar(length) or 0, erasures), Shared()
    while mails:
        with site.reading() as reading, together(shared):
            _draw_piece(reading, mailing, mails, drawing, pieces)
        pieces.pause_if_time()
    return drawing


def _draw_piece(
    reading: Transaction,
    mailing: Mailing,
    mails: deque[OutgoingMail],
    drawing: _Drawing,
    pieces: Pieces,
) -> None:
    """Takes mails and draws them, until none is left or it is time to pause."""
    game = None
    while mails:
        mail = mails.popleft()
        try:
            game = game or game_at(reading, mailing.campaign_id, mailing.moment)
            _draw_one(game, mail, drawing)
        except OperationalError:
            # The database's fault, not the mail's: the sweep will bring us back.
            raise
        except Exception as error:
            if not drawing.failed:
                log.exception("mail %s could not be drawn", mail.id)
            # Its own message could quote a player.
            drawing.failed[mail.token] = f"could not be drawn ({type(error).__name__})"
        if pieces.is_time_to_pause:
            return


def _draw_one(game: Game, mail: OutgoingMail, drawing: _Drawing) -> None:
    """Draws a mail, unless its reader has lost the seat or all that it was to bring is erased."""
    seat = game.session.get_one(Seat, mail.seat_id)
    if seat.person_id != mail.person_id:
        return
    with speaking(mail.language):
        context = _context(game, seat, mail)
    if context.get("notes") == []:
        return
    had_map = seat.map_mailed
    drawn = draw_for_seat(game, seat, mail, context)
    drawing.bundling.add(mail, drawn.text, drawn.html, drawn.whole)
    drawing.drawn[mail.token] = {name: getattr(mail, name) for name in _DRAWN_COLUMNS}
    if seat.map_mailed != had_map:
        drawing.maps[seat.id] = seat.map_mailed


def _context(game: Game, seat: Seat, mail: OutgoingMail) -> dict[str, Any]:
    """Returns what a mail's template needs, from what `owe` was told."""
    told = dict(mail.told or {})
    if "entry" in told:
        entry, arbiter = ENTRY.validate_python(told["entry"]), told.pop("signed_by")
        told["entry"] = entry.but(arbiter=arbiter) if arbiter else entry
    if told.get("proposed"):
        told["proposed"] = awaiting_a_yes(game, seat)
    if "receipt" in told:
        told["receipt"] = stored_receipt(told["receipt"])
    if "note_ids" in told:
        told |= talk_context(game, seat, told["audience"], told["note_ids"])
    if mail.kind in ENCLOSING:
        told["fits"] = bool(enclosures_of(game, seat, mail.kind))
        told["megabytes"] = MAX_ENCLOSED_BYTES // 1_000_000
    return told | {"in_digest": mail.digest_at is not None}


def _store(transaction: Transaction, claimed: Mailing, drawing: _Drawing) -> None:
    """Stores what was drawn, unless something has been erased or blanked meanwhile."""
    session = transaction.session
    length = select(Campaign.record_length).filter_by(id=claimed.campaign_id)
    record_length = session.scalar(length.with_for_update(key_share=True))
    mailing = session.get(Mailing, claimed.id)
    if mailing is None:
        return
    mails = session.scalars(_owed_by(mailing).with_for_update()).all()
    if record_length != drawing.record_length or any(
        mail.erasures != drawing.erasures.get(mail.token) for mail in mails
    ):
        mailing.draw_at, mailing.attempts = transaction.now, 0
        return
    is_needed = any(mail.token in drawing.drawn for mail in mails)
    bodies = drawing.bundling.store(session) if is_needed else {}
    for mail in mails:
        if mail.token in drawing.drawn:
            fill(mail, drawing.drawn[mail.token] | bodies[mail.token])
            mail.mailing_id, mail.error, mail.erasures = None, None, 0
        elif mail.token in drawing.failed:
            mail.error = drawing.failed[mail.token]
        else:
            session.delete(mail)
    for seat_id, mailed in drawing.maps.items():
        session.execute(update(Seat).filter_by(id=seat_id).values(map_mailed=mailed))
    session.flush()
    if not any(mail.token in drawing.failed for mail in mails):
        session.delete(mailing)
    transaction.jobs.add(Job("send_mail"))
