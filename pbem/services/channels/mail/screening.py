"""Working out whose a stored mail is, and what they wrote. Nothing here changes anything."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import JSON, CompoundSelect, Text, bindparam, cast, func, null, select, union_all

from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.db.tables import Campaign, Person, Seat
from pbem.db.talk_tables import Note
from pbem.engine.values import Json
from pbem.i18n import speaking
from pbem.mail.addresses import reply_tokens
from pbem.mail.attached_pictures import MailedPicture, pictures_in
from pbem.mail.bounce import Bounce, read_bounce
from pbem.mail.erased_mail import restored
from pbem.mail.own_words import Sender, own_words
from pbem.mail.quoting import MAX_SENT
from pbem.mail.reading import Envelope, Unreadable, read_body, read_envelope
from pbem.mailbox_names import mailbox_of
from pbem.orders.names import NO_NAMES
from pbem.orders.replies import read_reply
from pbem.orders.scrubbing import SHORT_PASSAGE, scrub
from pbem.orders.talk import is_courtesy
from pbem.services.accounts.registry import person_registered_at
from pbem.services.channels.mail.bundles import WITH_TEXT, texts_by_token
from pbem.services.channels.mail.in_hand import RawMail
from pbem.services.channels.mail.other_addresses import sends_from
from pbem.services.channels.mail.repeats import earlier_mail
from pbem.services.core.access import active_seats
from pbem.services.core.preferences import usual_language
from pbem.services.core.site import Transaction
from pbem.services.intake.submission import Answered, Cut
from pbem.services.talk.audiences import IS_OPEN, READABLE

_RECENT_NOTES = 100
_ENDINGS_COMPARED = 8
# What these are, if they have no seat.
_OF_SEVERAL_CAMPAIGNS = ("digest", "which_campaign")

_ANSWERED = (
    select(
        *(OutgoingMail.token, OutgoingMail.person_id, OutgoingMail.seat_id, OutgoingMail.kind),
        *(OutgoingMail.turn, OutgoingMail.phase, OutgoingMail.written_at),
        *(OutgoingMail.audience, OutgoingMail.question, OutgoingMail.revoked),
        *(Person.email, Seat.campaign_id, Seat.name),
        func.coalesce(Person.language, Campaign.language, OutgoingMail.language).label("spoken"),
    )
    .join(Person, Person.id == OutgoingMail.person_id)
    .outerjoin(Seat, Seat.id == OutgoingMail.seat_id)
    .outerjoin(Campaign, Campaign.id == Seat.campaign_id)
    .where(OutgoingMail.token.in_(bindparam("tokens")))
)
_THEIRS = WITH_TEXT.where(
    OutgoingMail.person_id == bindparam("person"),
    OutgoingMail.digest_at.is_(None),
)
_SENT_LATELY: CompoundSelect[str, str, str | None, bytes] = union_all(
    _THEIRS.where(OutgoingMail.token.in_(bindparam("tokens"))),
    _THEIRS.order_by(OutgoingMail.written_at.desc()).limit(MAX_SENT).subquery().select(),
)
_OWN_SEATS = Seat.person_id == bindparam("person")
# Each row has a text, and a seat's also has its team and the objectives of all teams.
_PRIVATE: CompoundSelect[str, str | None, Json | None] = union_all(
    select(Seat.objectives, Seat.team, Campaign.team_objectives).join(Campaign).where(_OWN_SEATS),
    select(Note.text, cast(null(), Text).label("team"), cast(null(), JSON).label("shared"))
    .join(Seat, Seat.campaign_id == Note.campaign_id)
    .where(_OWN_SEATS, READABLE, ~IS_OPEN, Note.person_id != Seat.person_id)
    .order_by(Note.id.desc())
    .limit(_RECENT_NOTES)
    .subquery()
    .select(),
)


@dataclass(frozen=True)
class Screened:
    """Holds what screening found in a mail: whose it is, what it answers and its own words."""

    envelope: Envelope
    # Who sends from the From address, which anyone can forge.
    sender_id: int | None = None
    # To whom we sent the token that came back, at which address, for which seat and in what mail.
    addressee_id: int | None = None
    registered_address: str = ""
    seat_id: int | None = None
    seat_name: str = ""
    answered: Answered | None = None
    # Whether that person has signed out everywhere since.
    revoked: bool = False
    language: str = "en"
    campaign_id: int | None = None
    words: str = ""
    cuts: Sequence[Cut] = ()
    ending: str | None = None
    # Whether secrets were taken out of the words.
    scrubbed: bool = False
    attachments: tuple[str, ...] = ()
    unreadable: str | None = None
    # Only of a mail that counts.
    pictures: Sequence[MailedPicture] = ()
    is_reaction: bool = False
    bounce: Bounce | None = None

    @property
    def person_id(self) -> int | None:
        """Returns the person who sends from its address, or else the one whose token it bears."""
        return self.sender_id or self.addressee_id

    @property
    def genuine(self) -> bool:
        """Says whether it brings a token back from an address of the person that it went to."""
        return self.addressee_id is not None and self.addressee_id == self.sender_id

    @property
    def counts(self) -> bool:
        """Says whether it counts as it is: genuine, readable, not revoked and not forwarded.

        A forwarding rule sends whatever it is given, so what it marks waits for the arbiter.
        """
        is_sound = self.genuine and not (self.unreadable or self.revoked)
        return is_sound and self.envelope.marked != "forwarded"

    @property
    def from_registered_address(self) -> bool:
        """Says whether it is genuine, and from the person's main address."""
        return self.genuine and mailbox_of(self.envelope.sender) == mailbox_of(
            self.registered_address
        )

    @property
    def may_be_personal(self) -> bool:
        """Says whether a person may have written it.

        Mail that is only marked as bulk or as forwarded can be a player's own reply.
        """
        marked = self.envelope.marked is not None and self.addressee_id is not None
        return self.envelope.kind == "message" or marked

    @cached_property
    def fingerprint(self) -> str | None:
        """Returns a hash that copies of this mail share, or None if it has no Message-ID.

        Without one, a second LISTO cannot be told from a copy of the first.
        """
        if not self.envelope.message_id:
            return None
        whose = f"{self.envelope.sender} {self.addressee_id} {self.seat_id}"
        # What is taken for a signature can change between two copies, but not the ending.
        said = " ".join((self.ending or self.words).split())
        content = f"{whose} {self.envelope.message_id} {said}"
        return hashlib.sha256(content.encode(errors="replace")).hexdigest()


def route(transaction: Transaction, mail: RawMail | IncomingMail) -> Screened:
    """Finds whose a mail is and what it answers, from its headers alone."""
    envelope = read_envelope(mail.raw, mail.envelope_sender)
    tokens = _tokens(mail, envelope)
    found = transaction.connection.execute(_ANSWERED, {"tokens": tokens})
    known = sorted(found, key=lambda sent: tokens.index(sent.token))
    if not known:
        sender = person_registered_at(transaction, envelope.sender)
        if sender is None:
            return Screened(envelope)
        return Screened(envelope, sender.id, language=usual_language(transaction, sender))
    # The address says whose seat it is; In-Reply-To knows better which of its mails is answered.
    replied_to = reply_tokens([], envelope.references[:1], "")
    same = [s for s in known if (s.person_id, s.seat_id) == (known[0].person_id, known[0].seat_id)]
    sent = next((sent for sent in same if sent.token in replied_to), known[0])
    seat_id, campaign_id = sent.seat_id, sent.campaign_id
    if seat_id is None and sent.kind not in _OF_SEVERAL_CAMPAIGNS:
        seat_id, campaign_id = _only_seat(transaction, sent.person_id)
    return Screened(
        envelope,
        _sender_id(transaction, envelope.sender, sent.person_id, sent.email),
        addressee_id=sent.person_id,
        registered_address=sent.email,
        seat_id=seat_id,
        seat_name=sent.name or "",
        campaign_id=campaign_id,
        answered=Answered(
            sent.kind, sent.turn, sent.phase, sent.written_at, sent.audience, sent.question
        ),
        revoked=all(sent.revoked for sent in same),
        language=sent.spoken,
    )


def screen(transaction: Transaction, mail: RawMail) -> Screened:
    """Routes a mail, and finds its sender's own words."""
    routed = route(transaction, mail)
    if routed.envelope.kind == "bounce":
        routed = replace(routed, bounce=read_bounce(mail.raw))
    person_id = routed.addressee_id or routed.sender_id
    if not routed.may_be_personal or person_id is None:
        return routed
    try:
        with speaking(routed.language):
            message = read_body(mail.raw, routed.envelope)
    except Unreadable as reason:
        return replace(routed, unreadable=str(reason))
    envelope = routed.envelope
    addresses = [address for address in (envelope.sender, routed.registered_address) if address]
    endings = _endings(transaction, routed.person_id or person_id)
    names = [name for name in (envelope.sender_name, routed.seat_name) if name]
    own = own_words(
        message.body,
        restored(_sent_lately(transaction, person_id, mail, envelope), message.body),
        Sender(addresses, names, endings),
    )
    clean = scrub(own.text, _private_passages(transaction, person_id), addresses)
    return replace(
        routed,
        words=clean,
        cuts=[
            Cut(scrub(piece.text), piece.line, piece.evidence == "stock_line")
            for piece in own.left_out
        ],
        ending=scrub(own.ending),
        scrubbed=clean != own.text,
        attachments=message.attachments,
        pictures=pictures_in(mail.raw) if routed.counts else (),
        is_reaction=message.is_reaction,
    )


def screen_again(transaction: Transaction, mail: IncomingMail, words: str) -> Screened:
    """Returns what is needed to take a mail that has waited, given the words that were kept."""
    screened = replace(route(transaction, mail), words=words, pictures=pictures_in(mail.raw))
    # Redrawing the pictures needs the room.
    transaction.session.expire(mail, ["raw"])
    return screened


def _only_seat(transaction: Transaction, person_id: int) -> tuple[int, int] | tuple[None, None]:
    """Returns the ids of a person's seat and campaign, if they have never had mail of another."""
    seats = active_seats(transaction, person_id)
    if len(seats) != 1:
        return None, None
    theirs = select(OutgoingMail.id).filter_by(person_id=person_id).join(Seat)
    if transaction.session.scalar(theirs.where(Seat.campaign_id != seats[0].campaign_id).limit(1)):
        return None, None
    return seats[0].id, seats[0].campaign_id


def _sender_id(
    transaction: Transaction, sender: str, addressee_id: int, registered: str
) -> int | None:
    """Returns the id of the person who sends from this address, if any.

    Another address counts only with its owner's token, since anyone can claim an address.
    """
    if mailbox_of(sender) == mailbox_of(registered) or sends_from(
        transaction, addressee_id, sender
    ):
        return addressee_id
    person = person_registered_at(transaction, sender)
    return person.id if person else None


def _tokens(mail: RawMail | IncomingMail, envelope: Envelope) -> list[str]:
    recipients = [*mail.envelope_recipients, *envelope.recipients]
    return reply_tokens(recipients, envelope.references, envelope.subject)


def _sent_lately(
    transaction: Transaction, person_id: int, mail: RawMail, envelope: Envelope
) -> list[str]:
    """Returns what the reply may quote: the mails that it names, then the latest."""
    tokens = _tokens(mail, envelope)
    rows = transaction.connection.execute(_SENT_LATELY, {"person": person_id, "tokens": tokens})
    texts = texts_by_token(rows)
    return [texts[token] for token in dict.fromkeys([*tokens, *texts]) if token in texts]


def _endings(transaction: Transaction, person_id: int) -> Iterator[str]:
    """Yields how the person's last few mails closed."""
    endings = [mail.ending for mail in earlier_mail(transaction, person_id) if mail.ending]
    yield from endings[:_ENDINGS_COMPARED]


def _private_passages(transaction: Transaction, person_id: int) -> list[str]:
    rows = transaction.connection.execute(_PRIVATE, {"person": person_id}).all()
    texts: list[str | None] = [text for text, _team, _shared in rows]
    texts += [shared.get(team) for _text, team, shared in rows if team and shared]
    # Someone else's "Sí" or "Gracias" must not cost a player their own.
    return [text for text in texts if text and not _is_commonplace(text)]


def _is_commonplace(text: str) -> bool:
    is_short = len(text) < SHORT_PASSAGE
    return is_short and (is_courtesy(text) or read_reply(text, (), NO_NAMES) is not None)
