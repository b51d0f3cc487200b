"""A table's talk and questions, what each person has yet to read, and who has muted it."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from pbem.db.tables import Base


class Note(Base):
    """Stores a message between people at the table, with the audience that may read it."""

    __tablename__ = "notes"
    __table_args__ = (Index(None, "campaign_id", "audience"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    audience: Mapped[str]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)
    author: Mapped[str]
    # The hashes of its author's name and, between a player and the arbiters, of that player's.
    author_name: Mapped[str | None]
    player_name: Mapped[str | None]
    turn: Mapped[int]
    text: Mapped[str]
    written_at: Mapped[datetime]
    # An arbiter's word to the whole table, which reaches even those who have muted it.
    is_announcement: Mapped[bool] = mapped_column(default=False, server_default=false())


class Query(Base):
    """Stores a player's question about a rating, and the arbiter's answer."""

    __tablename__ = "queries"

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), index=True)
    turn: Mapped[int]
    # The argument, whose text a reopened turn may have changed since.
    number: Mapped[int]
    about: Mapped[str]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    seat: Mapped[str]
    text: Mapped[str]
    answer: Mapped[str | None]
    # The hashes of their names.
    asker_name: Mapped[str | None]
    answerer_name: Mapped[str | None]


class UnreadNote(Base):
    """Stores that someone has neither opened a note's conversation nor answered it."""

    __tablename__ = "unread_notes"

    person_id: Mapped[int] = mapped_column(
        ForeignKey("people.id", ondelete="CASCADE"), primary_key=True
    )
    note_id: Mapped[int] = mapped_column(
        ForeignKey("notes.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    # When it is to be mailed with the rest of its burst, if it waits for that.
    mail_at: Mapped[datetime | None] = mapped_column(index=True)


class MutedTable(Base):
    """Stores that someone wants no word of what is said to a whole table, but for announcements."""

    __tablename__ = "muted_tables"

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(
        ForeignKey("people.id", ondelete="CASCADE"), primary_key=True
    )
