"""A campaign's two chains, and the prose and names that they refer to by hash."""

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from pbem.db.packed import PackedProse
from pbem.db.tables import Base
from pbem.engine.values import Json


class JournalEntry(Base):
    """Stores one thing that was decided, secrets included. It is never changed or shown."""

    __tablename__ = "journal"

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    entry: Mapped[Json]
    hash: Mapped[str]


class RecordEntry(Base):
    """Stores one thing that was published. It is never changed."""

    __tablename__ = "record"
    __table_args__ = (Index(None, "campaign_id", "kind"), Index(None, "campaign_id", "turn"))

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    turn: Mapped[int | None]
    entry: Mapped[Json]
    hash: Mapped[str]
    # The hash of the name of whoever stepped in. It is no part of the chain.
    arbiter: Mapped[str | None]


class Byline(Base):
    """Stores who wrote a text of a turn. Names are hashes, so they go when a person is erased."""

    __tablename__ = "bylines"

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), primary_key=True)
    turn: Mapped[int] = mapped_column(primary_key=True)
    # As the rules know the text. An arbiter's has the number 0.
    seat: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str] = mapped_column(primary_key=True)
    person_id: Mapped[int | None] = mapped_column(
        ForeignKey("people.id", ondelete="SET NULL"), index=True
    )
    # None if it was entered for an empty seat.
    name: Mapped[str | None]
    character: Mapped[str | None]
    scribe: Mapped[str | None]


class StoredText(Base):
    """Stores a piece of the prose that the chains refer to by hash."""

    __tablename__ = "texts"

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str] = mapped_column(PackedProse)
    # Who may have it erased; nobody, if two people wrote the same.
    author_id: Mapped[int | None] = mapped_column(ForeignKey("people.id"), index=True)
    is_name: Mapped[bool]
