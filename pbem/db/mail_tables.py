"""Mail on its way in and out."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    ForeignKey,
    Index,
    UniqueConstraint,
    false,
    func,
    literal_column,
    text,
)
from sqlalchemy.orm import Mapped, QueryableAttribute, mapped_column, relationship

from pbem.db.packed import PackableBytes
from pbem.db.tables import Base, Seat
from pbem.engine.values import Json

# The status of a mail for a campaign that has stopped. It becomes new again when that goes on.
AWAITS_ITS_RULESET = "waiting"
# The lane of a mail that brings back no token of ours.
TOKENLESS = 0
_HAS_ADDRESSEE = text("addressee_id IS NOT NULL")
# SQLite holds several copies of a row that a write selects or returns, so a larger mail goes alone.
LARGE_MAIL_BYTES = 1024**2


class IncomingMail(Base):
    """Stores a mail as it arrived, before anything reads it, and then what became of it."""

    __tablename__ = "inbox"
    __table_args__ = (
        Index(None, "status", "lane", "received_at", "id"),
        Index(
            None,
            "addressee_id",
            "status",
            sqlite_where=_HAS_ADDRESSEE,
            postgresql_where=_HAS_ADDRESSEE,
        ),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    received_at: Mapped[datetime]
    envelope_sender: Mapped[str | None]
    envelope_recipients: Mapped[list[str]]
    raw: Mapped[bytes] = mapped_column(PackableBytes, deferred=True)
    is_packed: Mapped[bool] = mapped_column(server_default=false())
    # "new", then what screening made of it.
    status: Mapped[str] = mapped_column(default="new")
    attempts: Mapped[int] = mapped_column(default=0)
    # If its latest attempt comes to nothing, the next waits until then.
    rests_until: Mapped[datetime | None]
    # With which other mail it is read in order; see `channels/mail/lanes.py`.
    lane: Mapped[int] = mapped_column(server_default=str(TOKENLESS))
    # The person in whose lane it began, if it did.
    addressee_id: Mapped[int | None]
    # Whose it was taken to be.
    person_id: Mapped[int | None] = mapped_column(ForeignKey("people.id"), index=True)
    # The same for every copy of one message.
    fingerprint: Mapped[str | None] = mapped_column(unique=True)
    # Its last short lines, by which the sender's signature is known when it comes again.
    ending: Mapped[str | None]
    # If it held no order: its first words, and how many such mails had then come in a row,
    # each answering our answer to the one before.
    gist: Mapped[str | None]
    idle_run: Mapped[int | None]
    # What its sender wrote, until they have said which campaign it is for.
    unplaced_words: Mapped[str | None]


class OtherAddress(Base):
    """Stores an address besides the registered one, from which a person may send orders."""

    __tablename__ = "other_addresses"

    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), primary_key=True)
    address: Mapped[str] = mapped_column(primary_key=True)


class HeldMail(Base):
    """Stores a mail that counts only if the arbiter accepts it."""

    __tablename__ = "held_mail"
    __table_args__ = (UniqueConstraint("campaign_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    number: Mapped[int]
    seat_id: Mapped[int] = mapped_column(ForeignKey("seats.id"))
    inbox_id: Mapped[int] = mapped_column(ForeignKey("inbox.id"))
    sender: Mapped[str]
    cause: Mapped[str]
    # What the sender wrote, and as much of it as the arbiter may read.
    words: Mapped[str]
    shown: Mapped[str]
    # The turn whose orders were open when it arrived, if any.
    in_time_for: Mapped[int | None]
    settled: Mapped[bool] = mapped_column(default=False)

    seat: Mapped[Seat] = relationship()


class MailSource(Base):
    """Stores a mailbox that is polled, and how far it has been read."""

    __tablename__ = "mail_sources"

    name: Mapped[str] = mapped_column(primary_key=True)
    cursor: Mapped[Json] = mapped_column(default=dict)
    # All that arrived before this instant is in the inbox.
    read_until: Mapped[datetime | None]
    # The next poll; while one is under way, the end of its lease.
    due_at: Mapped[datetime]
    failing_since: Mapped[datetime | None]
    error: Mapped[str | None]


class OutgoingMail(Base):
    """Stores a mail to send, and keeps it afterwards so that a reply can be traced to it."""

    __tablename__ = "outbox"
    __table_args__ = (Index(None, "person_id", "written_at"), Index(None, "seat_id", "turn"))

    id: Mapped[int] = mapped_column(primary_key=True)
    # Secret. It is in the Reply-To and the Message-ID, and so comes back with an answer.
    token: Mapped[str] = mapped_column(unique=True)
    # Its reader has since signed out everywhere, so no answer to it counts.
    revoked: Mapped[bool] = mapped_column(default=False, server_default=false())
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"))
    # Where the campaign stood when this was written.
    turn: Mapped[int | None]
    phase: Mapped[str | None]
    kind: Mapped[str]
    # Of the private note that it carries. An answer has no wider one.
    audience: Mapped[str | None]
    # What a plain yes to it would settle: "proposal" and an id, or "address" and the address.
    # Or "campaign", the id of a mail in the inbox, and those of the campaigns to choose from.
    question: Mapped[str | None]
    # For mail that must be written once only, such as a reminder.
    occasion: Mapped[str | None] = mapped_column(unique=True)
    # If set, its text and HTML are a part of the person's digest of then.
    digest_at: Mapped[datetime | None] = mapped_column(index=True)
    recipient: Mapped[str]
    sender_name: Mapped[str]
    language: Mapped[str]
    subject: Mapped[str]
    # Both are empty while it is owed and once it is bundled, so `bundles.Bodies` reads them.
    text: Mapped[str]
    html: Mapped[str] = mapped_column(deferred=True)
    # Set while it is owed but not drawn; and, until it leaves, what its template is told.
    mailing_id: Mapped[int | None] = mapped_column(ForeignKey("mailings.id"))
    told: Mapped[Json | None]
    # Where its lines are. The bundle of its HTML also has the whole of an abridged mail.
    text_bundle_id: Mapped[int | None] = mapped_column(ForeignKey("bundles.id"))
    text_lines: Mapped[str | None]
    html_bundle_id: Mapped[int | None] = mapped_column(ForeignKey("bundles.id"))
    html_lines: Mapped[str | None]
    whole_lines: Mapped[str | None]
    # It has been bundled with its campaign's other mail of those days, for good.
    is_packed: Mapped[bool] = mapped_column(server_default=false())
    # How many erasures have yet to reach its body.
    erasures: Mapped[int] = mapped_column(default=0, server_default="0")
    # The mails that it answers, oldest first; or the token of ours that started its thread.
    answers: Mapped[list[str]] = mapped_column(default=list)
    thread: Mapped[str | None]
    list_name: Mapped[str | None]
    unsubscribe_url: Mapped[str | None]
    written_at: Mapped[datetime]

    # The next try; while one is under way, the end of its lease. None once sent or given up.
    due_at: Mapped[datetime | None] = mapped_column(index=True)
    attempts: Mapped[int] = mapped_column(default=0)
    # The tries in which a server got all of it and gave no answer. Each may have left a copy.
    unconfirmed: Mapped[int] = mapped_column(default=0, server_default="0")
    sent_at: Mapped[datetime | None] = mapped_column(index=True)
    # When a server first refused it, rather than could not be reached.
    refused_at: Mapped[datetime | None]
    error: Mapped[str | None]


# Literals, since a database uses a partial index only for a query that spells out its condition.
IS_UNPACKED = ~IncomingMail.is_packed
IS_LOOSE = ~OutgoingMail.is_packed & OutgoingMail.sent_at.is_not(None)
IS_ERASING = OutgoingMail.erasures > literal_column("0")
IS_UNSENT_RECEIPT = OutgoingMail.due_at.is_not(None) & (
    OutgoingMail.kind == literal_column("'receipt'")
)
# It is or will be a mail, and no mere slot for replies.
HAS_BODY = (
    (OutgoingMail.text != "")
    | OutgoingMail.text_bundle_id.is_not(None)
    | OutgoingMail.mailing_id.is_not(None)
)


def is_owed(mail: type[OutgoingMail]) -> ColumnElement[bool]:
    """Returns the condition for a mail not yet drawn, as the index by person alone has it.

    Asked for `mailing_id IS NOT NULL`, PostgreSQL would go through all owed mail each time.
    """
    return func.coalesce(mail.mailing_id, literal_column("0")) > literal_column("0")


def goes_alone(mail: type[OutgoingMail]) -> ColumnElement[bool]:
    """Returns the condition for a mail that is no part of a digest, in a form that no index has.

    Until it has statistics, as after a restore, PostgreSQL takes `digest_at IS NULL` for rare, and
    goes through the whole outbox by that index.
    """
    return mail.digest_at.is_not(None).is_(false())


def _index_some(name: str, column: QueryableAttribute[Any], rows: ColumnElement[bool]) -> None:
    Index(f"ix_{name}", column, sqlite_where=rows, postgresql_where=rows)


_index_some("inbox_unpacked", IncomingMail.received_at, IS_UNPACKED)
_index_some("outbox_loose", OutgoingMail.sent_at, IS_LOOSE)
_index_some("outbox_erasing", OutgoingMail.erasures, IS_ERASING)
_index_some("outbox_owed", OutgoingMail.person_id, is_owed(OutgoingMail))
_index_some("outbox_receipts", OutgoingMail.due_at, IS_UNSENT_RECEIPT)
for _column in (OutgoingMail.mailing_id, OutgoingMail.text_bundle_id, OutgoingMail.html_bundle_id):
    _index_some(f"outbox_{_column.key}", _column, _column.is_not(None))
