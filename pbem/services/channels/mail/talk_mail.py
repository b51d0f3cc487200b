"""Mailing talk: a conversation's first note at once, and the rest of a burst in one mail."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, func, select, update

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


def mail_note(game: Game, readers: Sequence[Seat], note: Note) -> None:
    """Mails a note to each reader: now, with its burst, in their digest or not at all."""
    is_banter = is_open(note.audience) and not note.is_announcement
    can_wait = is_banter or kind_of(note.audience) == "team"
    digests: dict[Seat, datetime] = {}
    others = []
    for seat in readers:
        if can_wait and (digest_at := next_digest(game.transaction, seat.person)):
            digests[seat] = digest_at
        elif not (is_banter and seat.person.delivery == Delivery.NEEDED):
            others.append(seat)
    for mail_at, seats in _by_end_of_burst(game, others, note.audience).items():
        theirs = update(UnreadNote).filter_by(note_id=note.id).where(_unread_by(seats))
        game.session.execute(theirs.values(mail_at=mail_at))
        if mail_at <= game.now:
            _mail_waiting(game, seats, note.audience)
    if digests:
        _add_to_digests(game, digests, note)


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
        readers = defaultdict(list)
        for key, audience in session.execute(bursts):
            readers[audience].append(game.seats[key])
        for audience, seats in readers.items():
            _mail_waiting(game, seats, audience)
        # What is left was for people who have lost their seats.
        later = None
    left = update(UnreadNote).where(is_due, UnreadNote.note_id.in_(notes))
    session.execute(left.values(mail_at=later))


def _latest_mails(
    game: Game, seats: Collection[Seat], audience: str, which: ColumnElement[bool]
) -> dict[int | None, OutgoingMail]:
    """Returns each reader's latest such mail of a conversation, by the id of their seat."""
    theirs = Seat.id.in_([seat.id for seat in seats]) & (Seat.person_id == OutgoingMail.person_id)
    latest = select(func.max(OutgoingMail.id)).filter_by(audience=audience).where(which)
    latest = latest.join(Seat, Seat.id == OutgoingMail.seat_id).where(theirs).group_by(Seat.id)
    mails = select(OutgoingMail).where(OutgoingMail.id.in_(latest.correlate(None)))
    return {mail.seat_id: mail for mail in game.session.scalars(mails)}


def _unread_by(seats: Sequence[Seat]) -> ColumnElement[bool]:
    return UnreadNote.person_id.in_([seat.person_id for seat in seats])


def _notes_of(game: Game, audience: str) -> Select[int]:
    notes = select(Note.id).filter_by(campaign_id=game.campaign.id, audience=audience)
    return notes.order_by(Note.id)


def _by_end_of_burst(
    game: Game, seats: Sequence[Seat], audience: str
) -> dict[datetime, list[Seat]]:
    """Returns readers by when their next mail of a conversation may be written.

    If their last was a receipt, they have just answered by mail, and await a word back.
    """
    latest = _latest_mails(game, seats, audience, OutgoingMail.digest_at.is_(None))
    by_end = defaultdict(list)
    for seat in seats:
        last, end = latest.get(seat.id), game.now
        if last and last.kind in KINDS:
            end = max(game.now, min(last.written_at, game.now) + BURST)
        by_end[end].append(seat)
    return by_end


def _mail_waiting(game: Game, seats: Sequence[Seat], audience: str) -> None:
    waiting = update(UnreadNote).where(_unread_by(seats), UnreadNote.mail_at.is_not(None))
    waiting = waiting.where(UnreadNote.note_id.in_(_notes_of(game, audience)))
    mailed = waiting.values(mail_at=None).returning(UnreadNote.person_id, UnreadNote.note_id)
    notes: dict[int | None, list[int]] = defaultdict(list)
    for person_id, note_id in game.session.execute(mailed):
        notes[person_id].append(note_id)
    for seat in seats:
        if seat.person_id in notes:
            _owe(game, seat, audience, sorted(notes[seat.person_id]))


def _add_to_digests(game: Game, digests: Mapping[Seat, datetime], note: Note) -> None:
    """Writes the conversation's one part of each next digest anew, with this note in it."""
    parts = _latest_mails(game, digests, note.audience, OutgoingMail.digest_at > game.now)
    began = {seat_id: min(part.written_at, note.written_at) for seat_id, part in parts.items()}
    replaced = OutgoingMail.id.in_([part.id for part in parts.values()])
    game.session.execute(delete(OutgoingMail).where(replaced))
    lately = _notes_of(game, note.audience).add_columns(Note.person_id, Note.written_at)
    lately = lately.where(Note.written_at >= min(began.values(), default=note.written_at))
    written = game.session.execute(lately.where(Note.person_id.is_not(None))).all()
    for seat, digest_at in digests.items():
        since, notes = began.get(seat.id, note.written_at), [note.id]
        if seat.id in began:
            reader = seat.person_id
            notes = [note_id for note_id, author, at in written if author != reader and at >= since]
        mail = _owe(game, seat, note.audience, notes)
        mail.written_at, mail.digest_at, mail.due_at = since, digest_at, None


def _owe(game: Game, seat: Seat, audience: str, note_ids: Sequence[int]) -> OutgoingMail:
    kind = "team" if kind_of(audience) == "team" else "message"
    return owe(game, seat, kind, audience=audience, note_ids=list(note_ids))
