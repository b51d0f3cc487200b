"""Working out whose a stored mail is, and what they wrote. Nothing here changes anything."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import CompoundSelect, bindparam, func, select, union_all

from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.db.tables import Campaign, Note, Person, Seat
from pbem.i18n import speaking
from pbem.mail.addresses import reply_tokens
from pbem.mail.own_words import Sender, own_words
from pbem.mail.quoting import MAX_SENT
from pbem.mail.reading import Envelope, Unreadable, read_body, read_envelope
from pbem.mail.scrubbing import scrub
from pbem.services.kept_texts import active_seats
from pbem.services.preferences import usual_language
from pbem.services.site import Work
from pbem.services.table.notes import READABLE

_RECENT_NOTES = 100

_ANSWERED = (
    select(
        *(OutgoingMail.token, OutgoingMail.person_id, OutgoingMail.seat_id, OutgoingMail.audience),
        *(OutgoingMail.turn, OutgoingMail.phase, OutgoingMail.written_at),
        *(Person.email, Seat.campaign_id),
        func.coalesce(Person.language, Campaign.language, OutgoingMail.language).label("spoken"),
    )
    .join(Person, Person.id == OutgoingMail.person_id)
    .outerjoin(Seat, Seat.id == OutgoingMail.seat_id)
    .outerjoin(Campaign, Campaign.id == Seat.campaign_id)
    .where(OutgoingMail.token.in_(bindparam("tokens")))
)
_THEIRS = select(OutgoingMail.token, OutgoingMail.text).where(
    OutgoingMail.person_id == bindparam("person"),
    OutgoingMail.text != "",
    OutgoingMail.digest_at.is_(None),
)
_SENT_LATELY: CompoundSelect[str, str] = union_all(
    _THEIRS.where(OutgoingMail.token.in_(bindparam("tokens"))),
    _THEIRS.order_by(OutgoingMail.written_at.desc()).limit(MAX_SENT).subquery().select(),
)
_OWN_SEATS = Seat.person_id == bindparam("person")
_PRIVATE: CompoundSelect[str] = union_all(
    select(Seat.objectives).where(_OWN_SEATS),
    select(Note.text)
    .join(Seat, Seat.campaign_id == Note.campaign_id)
    .where(_OWN_SEATS, READABLE, Note.person_id != Seat.person_id)
    .order_by(Note.id.desc())
    .limit(_RECENT_NOTES)
    .subquery()
    .select(),
)


@dataclass(frozen=True)
class Screened:
    envelope: Envelope
    # Who is registered at the From address, which anyone can forge.
    sender_id: int | None = None
    # To whom we sent the token that came back, for which seat, and in what mail.
    addressee_id: int | None = None
    seat_id: int | None = None
    # Of the private note that it answers.
    audience: str | None = None
    answered_turn: int | None = None
    answered_phase: str | None = None
    answered_at: datetime | None = None
    language: str = "en"
    campaign_id: int | None = None
    words: str = ""
    # Whether secrets were taken out of the words.
    scrubbed: bool = False
    attachments: tuple[str, ...] = ()
    unreadable: str | None = None

    @property
    def person_id(self) -> int | None:
        return self.sender_id or self.addressee_id

    @property
    def genuine(self) -> bool:
        return self.addressee_id is not None and self.addressee_id == self.sender_id

    @property
    def answers_team(self) -> bool:
        """An answer to a teammate must not reach the arbiter."""
        return (self.audience or "").startswith("team")

    @property
    def fingerprint(self) -> str | None:
        """With no Message-ID, a second LISTO cannot be told from a copy of the first."""
        if not self.envelope.message_id:
            return None
        whose = f"{self.envelope.sender} {self.addressee_id} {self.seat_id}"
        content = f"{whose} {self.envelope.message_id} {' '.join(self.words.split())}"
        return hashlib.sha256(content.encode(errors="replace")).hexdigest()


def route(work: Work, mail: IncomingMail) -> Screened:
    """From the headers alone."""
    envelope = read_envelope(mail.raw, mail.envelope_sender)
    tokens = _tokens(mail, envelope)
    found = work.connection.execute(_ANSWERED, {"tokens": tokens})
    known = sorted(found, key=lambda sent: tokens.index(sent.token))
    if known and known[0].email == envelope.sender:
        sender_id = known[0].person_id
    else:
        sender_id = work.session.scalar(select(Person.id).filter_by(email=envelope.sender))
    if not known:
        sender = work.session.get(Person, sender_id) if sender_id else None
        return Screened(
            envelope, sender_id, language=usual_language(work, sender) if sender else "en"
        )
    # The address says whose seat it is; In-Reply-To knows better which of its mails is answered.
    replied_to = reply_tokens([], envelope.references[:1], "")
    same = [s for s in known if (s.person_id, s.seat_id) == (known[0].person_id, known[0].seat_id)]
    answered = next((sent for sent in same if sent.token in replied_to), known[0])
    seat_id, campaign_id = answered.seat_id, answered.campaign_id
    if seat_id is None and len(seats := active_seats(work, answered.person_id)) == 1:
        seat_id, campaign_id = seats[0].id, seats[0].campaign_id
    return Screened(
        envelope,
        sender_id,
        addressee_id=answered.person_id,
        seat_id=seat_id,
        campaign_id=campaign_id,
        audience=answered.audience,
        answered_turn=answered.turn,
        answered_phase=answered.phase,
        answered_at=answered.written_at,
        language=answered.spoken,
    )


def screen(work: Work, mail: IncomingMail) -> Screened:
    routed = route(work, mail)
    person_id = routed.addressee_id or routed.sender_id
    if routed.envelope.kind != "message" or person_id is None:
        return routed
    try:
        with speaking(routed.language):
            message = read_body(mail.raw, routed.envelope)
    except Unreadable as reason:
        return replace(routed, unreadable=str(reason))
    sent = _sent_lately(work, person_id, mail, routed.envelope)
    words = own_words(message.body, sent, Sender([message.sender], [message.sender_name])).text
    clean = scrub(words, _private_passages(work, person_id))
    return replace(routed, words=clean, scrubbed=clean != words, attachments=message.attachments)


def _tokens(mail: IncomingMail, envelope: Envelope) -> list[str]:
    recipients = [*mail.envelope_recipients, *envelope.recipients]
    return reply_tokens(recipients, envelope.references, envelope.subject)


def _sent_lately(work: Work, person_id: int, mail: IncomingMail, envelope: Envelope) -> list[str]:
    """What the reply may quote: the mails that it names, then the latest."""
    tokens = _tokens(mail, envelope)
    rows = work.connection.execute(_SENT_LATELY, {"person": person_id, "tokens": tokens})
    texts: dict[str, str] = dict(rows.all())
    return [texts[token] for token in dict.fromkeys([*tokens, *texts]) if token in texts]


def _private_passages(work: Work, person_id: int) -> list[str]:
    return [text for text in work.connection.scalars(_PRIVATE, {"person": person_id}) if text]
