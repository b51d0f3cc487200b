"""Erasing a person from the mail that has come and gone."""

from sqlalchemy import case, delete, select, update

from pbem.db.mail_tables import HAS_BODY, HeldMail, IncomingMail, OtherAddress, OutgoingMail
from pbem.db.tables import Person, Seat
from pbem.mailbox_names import mailbox_of
from pbem.services.accounts.registry import former_addresses
from pbem.services.channels.mail import talk_mail
from pbem.services.channels.mail.bundles import drop_unused
from pbem.services.channels.mail.other_addresses import other_addresses
from pbem.services.channels.mail.outbox import CONFIRMATION
from pbem.services.channels.mail.screening import route
from pbem.services.core.site import Job, Transaction
from pbem.services.talk.audiences import is_private_to


def erase_mail(transaction: Transaction, person: Person, seats: list[int]) -> None:
    """Deletes a person's own mail, and takes them out of what went to these and earlier tables."""
    session = transaction.session
    sat_at = select(Seat.campaign_id).join(OutgoingMail).where(OutgoingMail.person_id == person.id)
    seats = [*seats, *session.scalars(select(Seat.id).where(Seat.campaign_id.in_(sat_at)))]
    _delete_unread(transaction, person)
    _empty_answers_to(transaction, person)
    _delete_unsent_notes(transaction, person, seats)
    _erase_sent(transaction, person, seats)
    theirs = select(IncomingMail.id).filter_by(person_id=person.id)
    session.execute(delete(HeldMail).where(HeldMail.inbox_id.in_(theirs)))
    for table in (IncomingMail, OutgoingMail, OtherAddress):
        session.execute(delete(table).filter_by(person_id=person.id))
    drop_unused(session)


def _delete_unread(transaction: Transaction, person: Person) -> None:
    """Deletes what of theirs is not yet known to be anyone's."""
    session = transaction.session
    addresses = [
        person.email,
        *former_addresses(transaction, person.id),
        *other_addresses(transaction, person.id),
    ]
    for mail_id in session.scalars(select(IncomingMail.id).filter_by(person_id=None)).all():
        mail = session.get(IncomingMail, mail_id)
        if mail and _is_theirs(transaction, mail, person, addresses):
            session.delete(mail)
    session.flush()


def _is_theirs(
    transaction: Transaction, mail: IncomingMail, person: Person, addresses: list[str]
) -> bool:
    mailboxes = set(map(mailbox_of, addresses))
    try:
        routed = route(transaction, mail)
    except Exception:
        # A mail that breaks the reader must not stop an erasure.
        return mailbox_of(mail.envelope_sender or "") in mailboxes
    if routed.person_id:
        return routed.person_id == person.id
    if routed.envelope.kind == "bounce":
        return any(address.encode() in mail.raw.lower() for address in addresses)
    return mailbox_of(routed.envelope.sender) in mailboxes


def _empty_answers_to(transaction: Transaction, person: Person) -> None:
    """Empties the arbiters' answers to their private messages, which quote those."""
    session = transaction.session
    private = select(OutgoingMail.person_id, OutgoingMail.token).where(
        is_private_to(OutgoingMail.audience, person.id),
        OutgoingMail.person_id != person.id,
    )
    carried = session.execute(private).all()
    answers = select(IncomingMail.id, IncomingMail.raw).where(
        IncomingMail.person_id.in_({reader for reader, _token in carried}),
        IncomingMail.status.in_(("read", "copy")),
    )
    tokens = [token.encode() for _reader, token in carried]
    for mail_id, raw in session.execute(answers).all():
        if any(map(raw.lower().__contains__, tokens)):
            emptied = update(IncomingMail).values(raw=b"", ending=None, gist=None)
            session.execute(emptied.filter_by(id=mail_id))


def _delete_unsent_notes(transaction: Transaction, person: Person, seats: list[int]) -> None:
    """Takes their notes, and messages to them, out of the mail that has yet to reach others."""
    session = transaction.session
    unsent = (
        OutgoingMail.seat_id.in_(seats),
        OutgoingMail.sent_at.is_(None),
        OutgoingMail.kind.in_(talk_mail.KINDS),
    )
    copies = OutgoingMail.kind == "talk"
    session.execute(delete(OutgoingMail).where(*unsent[:2], copies))
    is_private = is_private_to(OutgoingMail.audience, person.id)
    session.execute(delete(OutgoingMail).where(*unsent, is_private))
    for mail in session.scalars(select(OutgoingMail).where(*unsent)).all():
        talk_mail.leave_out_notes_by(transaction, person.id, mail)
    session.flush()


def _erase_sent(transaction: Transaction, person: Person, seats: list[int]) -> None:
    """Has the text erased of what others were sent. The rows stay, since they hold reply tokens.

    That takes long, so `packing.py` does it after the commit. It also stores the unsent mails anew,
    since their bundles hold the lines of those that are deleted here.
    """
    session = transaction.session
    readers = select(OutgoingMail.person_id).where(OutgoingMail.seat_id.in_(seats))
    is_digest = (OutgoingMail.kind == "digest") & OutgoingMail.person_id.in_(readers)
    # The mails of a campaign that was called off have no seat, but may share a bundle with theirs.
    theirs = select(OutgoingMail.text_bundle_id).filter_by(person_id=person.id)
    is_about_them = OutgoingMail.seat_id.in_(seats) | OutgoingMail.text_bundle_id.in_(theirs)
    reached = update(OutgoingMail).where(is_about_them | is_digest, HAS_BODY)
    subject = case((OutgoingMail.sent_at.is_(None), OutgoingMail.subject), else_="")
    session.flush()
    transaction.connection.execute(
        reached.values(erasures=OutgoingMail.erasures + 1, subject=subject)
    )
    transaction.jobs.add(Job("pack_mail"))
    # A question about a seat holds its newcomer's name and address.
    asked = update(OutgoingMail).where(OutgoingMail.seat_id.in_(seats))
    session.execute(asked.filter_by(kind=CONFIRMATION).values(question="answered"))
