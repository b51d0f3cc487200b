"""Compressing the mail that has come and gone, and erasing in it, outside the write lock."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Update, bindparam, exists, func, select, update
from sqlalchemy.orm import undefer

from pbem.db.mail_tables import IS_ERASING, IS_LOOSE, IS_UNPACKED, IncomingMail, OutgoingMail
from pbem.db.mailing_tables import Bundle
from pbem.db.packed import packed
from pbem.db.tables import Seat
from pbem.mail.erased_mail import erased
from pbem.services.channels.mail import bundles
from pbem.services.core.site import Site, Transaction

# So that a burst of orders is over before its mail is packed.
INCOMING_WAIT = timedelta(minutes=15)
# So that a text's receipt, its review and its report end in one bundle.
OUTGOING_WAIT = timedelta(days=7)
# Each run does this much, and leaves the rest to the next, so that no deadline waits long.
_OUTGOING_A_RUN = 200
_INCOMING_A_RUN = 20
_BYTES_A_RUN = 2_000_000
# A reply to any of a bundle's mails has it opened, so it takes no more past this size.
_BUNDLE_BYTES = 400_000

_TO_ERASE = IS_ERASING & OutgoingMail.mailing_id.is_(None)
_TO_BUNDLE = IS_LOOSE & (OutgoingMail.sent_at < bindparam("sent_before"))
_TO_PACK = IS_UNPACKED & (IncomingMail.received_at < bindparam("received_before"))
_TO_PACK &= IncomingMail.status != "new"
_IS_DUE = select(
    exists().where(_TO_ERASE)
    | exists().where(_TO_BUNDLE)
    | exists().where(_TO_PACK)
    | exists().where(Bundle.is_passing, bundles.UNUSED)
)


def packing_is_due(transaction: Transaction) -> bool:
    """Says whether there is mail to pack or to erase, or a bundle whose mails have all left."""
    return bool(transaction.connection.scalar(_IS_DUE, _ages(transaction)))


def pack_mail(site: Site) -> None:
    """Finishes every erasure, and packs some of the mail that has waited its time."""
    while _bundle_some(site, _TO_ERASE):
        pass
    with site.reading() as transaction:
        old = select(Seat.campaign_id).select_from(OutgoingMail).outerjoin(Seat).where(_TO_BUNDLE)
        found = transaction.session.scalars(old.limit(_OUTGOING_A_RUN), _ages(transaction)).all()
    if found:
        seats = select(Seat.id).where(Seat.campaign_id.in_(set(found) - {None})).correlate(None)
        _bundle_some(site, _TO_BUNDLE | (IS_LOOSE & OutgoingMail.seat_id.in_(seats)))
    _pack_incoming(site)
    with site.writing() as transaction:
        bundles.drop_unused(transaction.session, Bundle.is_passing.expression)


def _ages(transaction: Transaction) -> dict[str, datetime]:
    now = transaction.now
    return {"sent_before": now - OUTGOING_WAIT, "received_before": now - INCOMING_WAIT}


def _bundle_some(site: Site, which: ColumnElement[bool]) -> bool:
    """Stores some mails anew, each campaign's apart. Returns whether there were any."""
    with site.reading() as transaction:
        query = select(OutgoingMail, Seat.campaign_id).outerjoin(Seat).where(which)
        query = query.options(undefer(OutgoingMail.html)).limit(_OUTGOING_A_RUN)
        homes: dict[object, list[OutgoingMail]] = {}
        for mail, campaign_id in transaction.session.execute(query, _ages(transaction)):
            # An erasure must reach all of a bundle's mails, so those of no one campaign go alone.
            is_alone = campaign_id is None or mail.kind == "digest"
            homes.setdefault(mail if is_alone else campaign_id, []).append(mail)
        bodies = bundles.Bodies(transaction.session)
        made = [each for mails in homes.values() for each in _bundlings(mails, bodies)]
    for read, bundling in made:
        bundling.compress()
        with site.writing() as transaction:
            _store(transaction, read, bundling)
    return bool(made)


def _bundlings(
    mails: Sequence[OutgoingMail], bodies: bundles.Bodies
) -> list[tuple[list[OutgoingMail], bundles.Bundling]]:
    made: list[tuple[list[OutgoingMail], bundles.Bundling]] = []
    for mail in sorted(mails, key=lambda mail: mail.id):
        if not made or made[-1][1].kept_bytes > _BUNDLE_BYTES:
            made.append(([], bundles.Bundling()))
        members, bundling = made[-1]
        members.append(mail)
        text = bodies.text(mail)
        if mail.sent_at:
            bundling.add(mail, erased(text) if mail.erasures else text)
        else:
            bundling.add(mail, text, bodies.html(mail), bodies.whole(mail))
    return made


def _store(
    transaction: Transaction, read: Sequence[OutgoingMail], bundling: bundles.Bundling
) -> None:
    """Stores the bundling, unless one of its mails has changed since it was read."""
    same = select(OutgoingMail).where(OutgoingMail.id.in_([mail.id for mail in read]))
    mails = transaction.session.scalars(same.order_by(OutgoingMail.id).with_for_update()).all()
    if set(map(_version, mails)) != set(map(_version, read)):
        return
    earlier, columns = bundles.bundles_of(mails), bundling.store(transaction.session)
    for mail in mails:
        values = columns[mail.token] | {"erasures": 0, "is_packed": mail.sent_at is not None}
        transaction.connection.execute(_rewriting(OutgoingMail, mail.id), values)
    bundles.drop_unused(transaction.session, earlier)


def _rewriting(table: type[IncomingMail | OutgoingMail], mail_id: int) -> Update:
    """Returns the update of a row that shrinks. Only if its id is set does SQLite merge pages."""
    return update(table).filter_by(id=mail_id).values(id=table.id)


def _version(mail: OutgoingMail) -> tuple[object, ...]:
    return mail.token, mail.erasures, mail.sent_at, mail.text_bundle_id, mail.text_lines


def _pack_incoming(site: Site) -> None:
    made, size = [], 0
    with site.reading() as transaction:
        session, due = transaction.session, select(IncomingMail.id).where(_TO_PACK)
        for mail_id in session.scalars(due.limit(_INCOMING_A_RUN), _ages(transaction)).all():
            query = select(IncomingMail.received_at, IncomingMail.raw).filter_by(id=mail_id)
            received_at, raw = session.execute(query).one()
            made.append((mail_id, received_at, len(raw), packed(raw) if raw else raw))
            if (size := size + len(raw)) > _BYTES_A_RUN:
                break
    if not made:
        return
    with site.writing() as transaction:
        for mail_id, received_at, length, content in made:
            # An erasure may have emptied it meanwhile.
            same = _rewriting(IncomingMail, mail_id).filter_by(received_at=received_at)
            unchanged = same.where(func.length(IncomingMail.raw) == length)
            transaction.connection.execute(unchanged.values(raw=content))
            transaction.connection.execute(same.values(is_packed=True))
