"""People and campaigns. A change to any table needs a migration; a test holds the two equal."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    LargeBinary,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
    column,
    false,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from pbem.engine.values import ARBITER, Json, SeatId

ASSISTANT: SeatId = "assistant"
_IS_STOPPED = column("stopped_at").is_not(None)


class UtcDateTime(TypeDecorator[datetime]):
    """Stores a time as UTC with no zone, which every database reads back alike."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        """Returns the time in UTC, without its zone."""
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        """Returns the stored time, marked as UTC."""
        return value and value.replace(tzinfo=UTC)


class SafeText(TypeDecorator[str]):
    """Stores text from outside, which may hold what PostgreSQL or UTF-8 cannot."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        """Returns the text without NULs, and with lone surrogates replaced."""
        return value and value.replace("\0", "").encode(errors="replace").decode()


class Base(DeclarativeBase):
    """Gives every table the same column types and the same names for constraints."""

    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: SafeText,
        bytes: LargeBinary,
        datetime: UtcDateTime,
        Json: JSON(none_as_null=True),
        list[str]: JSON,
        list[int]: JSON,
        list[Json]: JSON,
    }


class Phase(StrEnum):
    """Names where a campaign stands: before play, at a step of its turn, or after play."""

    LOBBY = "lobby"
    ORDERS = "orders"
    REVIEW = "review"
    ROLLING = "rolling"
    NARRATION = "narration"
    VERDICT = "verdict"
    ENDED = "ended"


# The phases in which the turn is with the arbiter.
REVIEWING = (Phase.REVIEW, Phase.ROLLING, Phase.NARRATION)


class Delivery(StrEnum):
    """Names how often a person wants their mail."""

    INSTANT = "instant"
    DAILY = "daily"
    WEEKLY = "weekly"
    # Only calls to act, and answers.
    NEEDED = "needed"


class Person(Base):
    """Stores someone's address and preferences, which all their campaigns share."""

    __tablename__ = "people"
    # Signed links name people by id, so an erased person's must never be used again.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    email: Mapped[str] = mapped_column(unique=True)
    # None: as each campaign has it.
    language: Mapped[str | None]
    timezone: Mapped[str | None]
    # Part of every sign-in link and session; a new one ends them all.
    nonce: Mapped[str]
    # Part of the calendar's link, once a change of address has parted that from the nonce.
    feed_nonce: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(index=True)
    may_create: Mapped[bool] = mapped_column(default=False)

    delivery: Mapped[str] = mapped_column(default=Delivery.INSTANT)
    digest_hour: Mapped[int] = mapped_column(default=8)
    # From Monday, 0.
    digest_weekday: Mapped[int] = mapped_column(default=0)
    reminders: Mapped[bool] = mapped_column(default=True)
    bounced_at: Mapped[datetime | None]


class FormerAddress(Base):
    """Stores an address that a person has changed from, which can undo that for a time."""

    __tablename__ = "former_addresses"

    id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)
    address: Mapped[str]
    # The person's nonce until the change, by which its links name it.
    nonce: Mapped[str]
    left_at: Mapped[datetime]


class Campaign(Base):
    """Stores a campaign's settings, position, timers and the heads of its two chains."""

    __tablename__ = "campaigns"
    # So that neither a sweep nor a heartbeat reads every campaign.
    __table_args__ = (
        Index(None, "ruleset", "stopped_at"),
        Index(None, "stopped_at", sqlite_where=_IS_STOPPED, postgresql_where=_IS_STOPPED),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    ruleset: Mapped[str]
    language: Mapped[str]
    timezone: Mapped[str]
    schedule: Mapped[Json]
    calendar: Mapped[Json]
    public: Mapped[bool]
    # It is on the front page, and anyone may take its empty seats.
    listed: Mapped[bool] = mapped_column(default=False, server_default=false())
    briefing: Mapped[str]
    team_names: Mapped[Json]
    team_objectives: Mapped[Json | None]
    # The secret in the link that shows a private campaign's page to a friend.
    showing_key: Mapped[str | None]
    # Whom a player may write to in private, besides the arbiters: "anyone" or "teammates".
    private_messages: Mapped[str] = mapped_column(default="anyone", server_default="anyone")

    position: Mapped[Json]
    phase: Mapped[str]
    phase_since: Mapped[datetime]
    deadline: Mapped[datetime | None]
    # The deadline, with its grace.
    closes_at: Mapped[datetime | None]
    # When the quiet time ends, while one runs. It counts only if that is before the deadline.
    quiet_until: Mapped[datetime | None]
    extended: Mapped[bool] = mapped_column(default=False)
    closed_early: Mapped[bool] = mapped_column(default=False)
    paused_at: Mapped[datetime | None]
    # Time that was lost before this instant has been given back.
    time_returned_at: Mapped[datetime | None]
    # Since when its ruleset cannot be loaded.
    stopped_at: Mapped[datetime | None]
    # This turn's roll threw a die, which a turn with nothing to rate need not.
    dice_thrown: Mapped[bool] = mapped_column(default=False, server_default=false())
    secret: Mapped[str | None]
    # That secret came from a backup, so it may have been published since.
    restored: Mapped[bool] = mapped_column(default=False, server_default=false(), index=True)
    # When a worker next has something to do here. The sweep polls it.
    due_at: Mapped[datetime | None] = mapped_column(index=True)

    remind_at: Mapped[datetime | None] = mapped_column(index=True)
    # When the table is to hear that the arbiter is late; in a pause, the seconds left until then.
    late_at: Mapped[datetime | None] = mapped_column(index=True)
    seconds_until_late: Mapped[int | None]
    # Orders are due to close but a mailbox cannot be read; and the arbiter closes them even so.
    stalled: Mapped[bool] = mapped_column(default=False)
    closing_anyway: Mapped[bool] = mapped_column(default=False)

    # The last published turn as it stood after its roll, while it can be corrected.
    last_rolled: Mapped[Json | None]
    rewound_at: Mapped[datetime | None]
    # Its dice are known, so its texts are frozen.
    correcting: Mapped[bool] = mapped_column(default=False)
    # Amendments of a turn that was called off, to make again when it reopens.
    carried: Mapped[list[Json]] = mapped_column(default=list)

    journal_length: Mapped[int] = mapped_column(default=0)
    journal_head: Mapped[str]
    record_length: Mapped[int] = mapped_column(default=0)
    record_head: Mapped[str]
    # Of the record, so that most views need not ask it.
    turns_published: Mapped[int] = mapped_column(default=0)
    was_recast: Mapped[bool] = mapped_column(default=False)

    seats: Mapped[list["Seat"]] = relationship(back_populates="campaign", order_by="Seat.id")

    @property
    def listed_seats(self) -> list["Seat"]:
        """Returns the empty seats that a stranger may take, which is none unless it is listed."""
        is_open = self.listed and self.phase != Phase.ENDED
        return [seat for seat in self.seats if is_open and seat.invitation]


class Seat(Base):
    """Stores a player's, arbiter's or assistant's place in a campaign, which may be empty."""

    __tablename__ = "seats"
    __table_args__ = (UniqueConstraint("campaign_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    person_id: Mapped[int | None] = mapped_column(ForeignKey("people.id"), index=True)
    # The secret in the link that offers an empty seat.
    invitation: Mapped[str | None] = mapped_column(unique=True)
    # The seat's id in the rules and the chains.
    key: Mapped[str]
    team: Mapped[str | None]
    name: Mapped[str]
    character: Mapped[str | None]
    objectives: Mapped[str] = mapped_column(default="")
    # Which map was last mailed, and to which holder.
    map_mailed: Mapped[str | None]
    accepted: Mapped[bool] = mapped_column(default=False)
    # Nobody can take it again. Its row stays, for what was written from it.
    retired: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The last turn in which the seat sent anything, and the last in which it was ready.
    present_turn: Mapped[int] = mapped_column(default=0)
    ready_turn: Mapped[int] = mapped_column(default=0)
    # When its newest orders were written, to tell a mail that was overtaken on its way.
    last_written_at: Mapped[datetime | None]
    missed_turns: Mapped[list[int]] = mapped_column(default=list)
    # While an argument is sent back with a question.
    reopened_until: Mapped[datetime | None]
    away_from: Mapped[datetime | None]
    away_until: Mapped[datetime | None]
    stand_in: Mapped[str | None]
    # In the open turn: it has an order that is no secret, and it has asked to be waited for.
    has_sent: Mapped[bool] = mapped_column(default=False, server_default=false())
    wants_wait: Mapped[bool] = mapped_column(default=False, server_default=false())
    # An `OrdersAhead`, and the open turn's `TimeRequest`.
    orders_ahead: Mapped[Json | None]
    time_request: Mapped[Json | None]

    campaign: Mapped[Campaign] = relationship(back_populates="seats")
    occupant: Mapped[Person | None] = relationship(lazy="joined")

    @property
    def person(self) -> Person:
        """Returns the seat's holder, for code that knows it has one. Raises LookupError if not."""
        if self.occupant is None:
            raise LookupError(f"seat {self.key} is empty")
        return self.occupant

    @property
    def arbitrates(self) -> bool:
        """Returns whether this is the arbiter's seat or the assistant's."""
        return self.key in (ARBITER, ASSISTANT)

    @property
    def role(self) -> SeatId:
        """Returns the seat's id in the rules, to which an assistant is the arbiter."""
        return ARBITER if self.arbitrates else self.key

    def is_away(self, at: datetime) -> bool:
        """Returns whether the instant falls within the seat's announced absence."""
        return bool(self.away_from and self.away_until and self.away_from <= at < self.away_until)
