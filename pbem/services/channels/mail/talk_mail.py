"""Mailing talk: a conversation's first note at once, and the rest of a burst in one mail."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Select, delete, select, update

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Delivery, Seat
from pbem.db.talk_tables import Note, UnreadNote
from pbem.mail.sent_mail import letters
from pbem.services.channels.mail.bundles import Bodies
from pbem.services.channels.mail.digest_hours import next_digest
from pbem.services.channels.mail.outbox import owe
from pbem.services.core.errors import CampaignStoppedError
from pbem.services.core.game import Game
from pbem.services.core.site import Site, Transaction
from pbem.services.talk.audiences import is_open, kind_of
from pbem.services.talk.conversations import shown
from pbem.services.talk.unread import READERS_SEAT
from pbem.services.talk.wording import describe

KINDS = ("team", "message")
# After a mail of a conversation, its next notes wait this long for one another.
BURST = timedelta(minutes=10)
# Earlier notes are left to the web, and to TALK.
NOTES_A_MAIL = 30


def mail_note(game: Game, seat: Seat, note: Note) -> None:
    """Mails a note to one reader: now, with its burst, in their digest or not at all."""
    is_banter = is_open(note.audience) and not note.is_announcement
    if is_banter and seat.person.delivery == Delivery.NEEDED:
        return
    digest_at = next_digest(game.transaction, seat.person)
    if digest_at and (is_banter or kind_of(note.audience) == "team"):
        _add_to_digest(game, seat, note, digest_at)
        return
    mail_at = _end_of_burst(game, seat, note.audience)
    theirs = update(UnreadNote).filter_by(person_id=seat.person_id, note_id=note.id)
    game.session.execute(theirs.values(mail_at=mail_at))
    if mail_at <= game.now:
        _mail_waiting(game, seat, note.audience)


def send_folded_talk(site: Site) -> None:
    """Mails each burst whose time has come, in a transaction for each campaign."""
    while True:
        with site.writing() as transaction:
            due = select(Note.campaign_id).join(UnreadNote)
            due = due.where(UnreadNote.mail_at <= transaction.now)
            campaign_id = transaction.session.scalar(due.limit(1))
            if campaign_id is None:
                return
            _mail_bursts(transaction, campaign_id)


def talk_context(game: Game, seat: Seat, audience: str, note_ids: Sequence[int]) -> dict[str, Any]:
    """Returns what the template of a mail of talk needs, less the notes that have been erased."""
    query = select(Note).filter_by(campaign_id=game.campaign.id, audience=audience)
    notes = game.session.scalars(query.where(Note.id.in_(note_ids)).order_by(Note.id)).all()
    listed = [n for n in notes[:-NOTES_A_MAIL] if n.is_announcement] + [*notes[-NOTES_A_MAIL:]]
    if not (written := shown(game, seat, listed)):
        return {"notes": []}
    conversation = describe(game, seat, audience, written[-1].other_party)
    return {"conversation": conversation, "notes": written, "left_out": len(notes) - len(listed)}


def leave_out_notes_by(transaction: Transaction, person_id: int, mail: OutgoingMail) -> None:
    """Owes an unsent mail of talk anew without a person's notes, or drops it if that is all."""
    session = transaction.session
    seat = session.get_one(Seat, mail.seat_id)
    written = select(Note).filter_by(campaign_id=seat.campaign_id, audience=mail.audience)
    if mail.told:
        notes = session.scalars(written.where(Note.id.in_(mail.told["note_ids"]))).all()
    else:
        notes = _notes_found_in(mail, Bodies(session).text(mail), session.scalars(written).all())
    if not any(note.person_id == person_id for note in notes):
        return
    session.delete(mail)
    left = [note.id for note in notes if note.person_id != person_id]
    if left and seat.person_id == mail.person_id:
        again = _owe(Game.load(transaction, seat.campaign_id), seat, mail.audience or "", left)
        again.written_at, again.digest_at = mail.written_at, mail.digest_at
        again.due_at = None if mail.digest_at else mail.due_at or transaction.now


def _notes_found_in(mail: OutgoingMail, text: str, notes: Sequence[Note]) -> list[Note]:
    """Returns the notes of a mail that 0.1.0 wrote, which are its indented part."""
    said = "".join(letters(line) for line in text.split("\n") if line.startswith("    "))
    since = mail.written_at if mail.digest_at else mail.written_at - 2 * BURST
    return [
        note
        for note in notes
        if note.person_id != mail.person_id
        and since <= note.written_at <= (mail.digest_at or mail.written_at)
        and letters(note.text) in said
    ]


def _mail_bursts(transaction: Transaction, campaign_id: int) -> None:
    session, is_due = transaction.session, UnreadNote.mail_at <= transaction.now
    notes = select(Note.id).filter_by(campaign_id=campaign_id)
    try:
        game = Game.load(transaction, campaign_id)
    except CampaignStoppedError:
        later: datetime | None = transaction.now + BURST
    else:
        bursts = notes.with_only_columns(Seat.key, Note.audience).select_from(Note)
        bursts = bursts.join(UnreadNote).join(Seat, READERS_SEAT).where(is_due).distinct()
        for key, audience in session.execute(bursts).all():
            _mail_waiting(game, game.seats[key], audience)
        # What is left was for people who have lost their seats.
        later = None
    left = update(UnreadNote).where(is_due, UnreadNote.note_id.in_(notes))
    session.execute(left.values(mail_at=later))


def _mails_of(seat: Seat, audience: str) -> Select[OutgoingMail]:
    whose = {"seat_id": seat.id, "person_id": seat.person_id, "audience": audience}
    return select(OutgoingMail).filter_by(**whose).order_by(OutgoingMail.id.desc())


def _notes_of(game: Game, audience: str) -> Select[int]:
    notes = select(Note.id).filter_by(campaign_id=game.campaign.id, audience=audience)
    return notes.order_by(Note.id)


def _end_of_burst(game: Game, seat: Seat, audience: str) -> datetime:
    """Returns when the reader's next mail of a conversation may be written.

    If their last was a receipt, they have just answered by mail, and await a word back.
    """
    sent = _mails_of(seat, audience).where(OutgoingMail.digest_at.is_(None))
    last = game.session.scalar(sent.limit(1))
    if last is None or last.kind not in KINDS:
        return game.now
    return max(game.now, min(last.written_at, game.now) + BURST)


def _mail_waiting(game: Game, seat: Seat, audience: str) -> None:
    theirs = UnreadNote.person_id == seat.person_id, UnreadNote.mail_at.is_not(None)
    notes = game.session.scalars(_notes_of(game, audience).join(UnreadNote).where(*theirs)).all()
    if notes:
        mailed = update(UnreadNote).where(*theirs, UnreadNote.note_id.in_(notes))
        game.session.execute(mailed.values(mail_at=None))
        _owe(game, seat, audience, notes)


def _add_to_digest(game: Game, seat: Seat, note: Note, digest_at: datetime) -> None:
    """Writes the conversation's one part of the next digest anew, with this note in it."""
    held = _mails_of(seat, note.audience).where(OutgoingMail.digest_at > game.now)
    part = game.session.scalar(held.limit(1))
    since = min(part.written_at, note.written_at) if part else note.written_at
    notes: Sequence[int] = [note.id]
    if part:
        game.session.execute(delete(OutgoingMail).filter_by(id=part.id))
        others = _notes_of(game, note.audience).where(Note.person_id != seat.person_id)
        notes = game.session.scalars(others.where(Note.written_at >= since)).all()
    mail = _owe(game, seat, note.audience, notes)
    mail.written_at, mail.digest_at, mail.due_at = since, digest_at, None


def _owe(game: Game, seat: Seat, audience: str, note_ids: Sequence[int]) -> OutgoingMail:
    kind = "team" if kind_of(audience) == "team" else "message"
    return owe(game, seat, kind, audience=audience, note_ids=list(note_ids))
