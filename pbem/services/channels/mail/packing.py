"""Compressing the mail that has come and gone, and erasing in it, outside the write lock."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby

from sqlalchemy import ColumnElement, bindparam, exists, func, select, update
from sqlalchemy.orm import undefer

from pbem.db.mail_tables import IS_ERASING, IS_LOOSE, IS_UNPACKED, IncomingMail, OutgoingMail
from pbem.db.mailing_tables import Bundle
from pbem.db.packed import packed
from pbem.db.tables import Seat
from pbem.mail.erased_mail import erased
from pbem.services.channels.mail import bundles
from pbem.services.core.site import Site, Transaction

# So that a burst of orders is over before its mail is packed.
SETTLING = timedelta(minutes=15)
# Each run does this much, and leaves the rest to the next, so that no deadline waits long.
_OUTGOING_A_RUN = 200
_INCOMING_A_RUN = 20
_BYTES_A_RUN = 2_000_000
# The letters of a bundle's mails. A reply to any of them has it opened.
_BUNDLE_LENGTH = 300_000

_TO_ERASE = IS_ERASING & OutgoingMail.mailing_id.is_(None)
_TO_BUNDLE = IS_LOOSE & (OutgoingMail.sent_at < bindparam("settled"))
_TO_PACK = IS_UNPACKED & (IncomingMail.received_at < bindparam("settled"))
_TO_PACK &= IncomingMail.status != "new"
_IS_DUE = select(
    exists().where(_TO_ERASE)
    | exists().where(_TO_BUNDLE)
    | exists().where(_TO_PACK)
    | exists().where(Bundle.is_passing, bundles.UNUSED)
)


def packing_is_due(transaction: Transaction) -> bool:
    """Says whether there is mail to pack or to erase, or a bundle whose mails have all left."""
    return bool(transaction.connection.scalar(_IS_DUE, {"settled": transaction.now - SETTLING}))


def pack_mail(site: Site) -> None:
    """Finishes every erasure, and packs some of the mail that has settled."""
    while _bundle_some(site, _TO_ERASE):
        pass
    _bundle_some(site, _TO_BUNDLE)
    _pack_incoming(site)
    with site.writing() as transaction:
        bundles.drop_unused(transaction.session, Bundle.is_passing.expression)


def _bundle_some(site: Site, which: ColumnElement[bool]) -> bool:
    """Stores some mails anew, each campaign's apart. Returns whether there were any."""
    with site.reading() as transaction:
        query = select(OutgoingMail, Seat.campaign_id).outerjoin(Seat).where(which)
        query = query.options(undefer(OutgoingMail.html)).limit(_OUTGOING_A_RUN)
        rows = transaction.session.execute(query, {"settled": transaction.now - SETTLING}).all()
        # An erasure must reach all the mails of a bundle, so those of no one campaign go alone.
        homes = {
            mail: -mail.id if campaign_id is None or mail.kind == "digest" else campaign_id
            for mail, campaign_id in rows
        }
        bodies, made = bundles.Bodies(transaction.session), []
        for _home, mails in groupby(sorted(homes, key=homes.__getitem__), homes.__getitem__):
            made += _bundlings(list(mails), bodies)
    with site.writing() as transaction:
        for mails_read, bundling in made:
            _store(transaction, mails_read, bundling)
    return bool(rows)


def _bundlings(
    mails: Sequence[OutgoingMail], bodies: bundles.Bodies
) -> list[tuple[list[OutgoingMail], bundles.Bundling]]:
    made, length = [], _BUNDLE_LENGTH
    for mail in mails:
        # Unsent mails stay together, since they may share megabytes.
        if length >= _BUNDLE_LENGTH:
            made.append((list[OutgoingMail](), bundles.Bundling()))
            length = 0
        members, bundling = made[-1]
        members.append(mail)
        text = bodies.text(mail)
        if mail.sent_at:
            bundling.add(mail, erased(text) if mail.erasures else text)
            length += len(text)
        else:
            bundling.add(mail, text, bodies.html(mail), bodies.whole(mail))
    for _members, bundling in made:
        bundling.compress()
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
        bundles.fill(mail, columns[mail.token] | {"erasures": 0})
    bundles.drop_unused(transaction.session, earlier)


def _version(mail: OutgoingMail) -> tuple[object, ...]:
    return mail.token, mail.erasures, mail.sent_at, mail.text_bundle_id, mail.text_lines


def _pack_incoming(site: Site) -> None:
    made, size = [], 0
    with site.reading() as transaction:
        session, due = transaction.session, select(IncomingMail.id).where(_TO_PACK)
        settled = {"settled": transaction.now - SETTLING}
        for mail_id in session.scalars(due.limit(_INCOMING_A_RUN), settled).all():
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
            same = update(IncomingMail).filter_by(id=mail_id, received_at=received_at)
            unchanged = same.where(func.length(IncomingMail.raw) == length)
            transaction.connection.execute(unchanged.values(raw=content))
            transaction.connection.execute(same.values(is_packed=True))
