"""The game's own forum accounts, and their private messages.

Campaigns can share an account, so its row has a lock of its own, taken after any campaign's.
"""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from pbem.db.tables import Base
from pbem.engine.values import Json


class ForumLogin(Base):
    """Stores a member's account as which we read and post, with its session."""

    __tablename__ = "forum_logins"
    __table_args__ = (UniqueConstraint("forum", "member"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    forum: Mapped[str]
    # The forum's id for the account, and the name that other members see.
    member: Mapped[str]
    name: Mapped[str]
    # These three are secrets.
    username: Mapped[str]
    password: Mapped[str]
    cookies: Mapped[Json]

    tried_at: Mapped[datetime | None]
    # Why signing in was refused. The password is not tried again until an arbiter gives it anew.
    refusal: Mapped[str | None]

    # It sends one thing at a time, and then rests for the forum's flood control.
    leased_until: Mapped[datetime | None]
    sent_at: Mapped[datetime | None]
    pause_seconds: Mapped[int]

    # The newest private message that was dealt with. None where they cannot be read.
    newest_message: Mapped[int | None] = mapped_column(BigInteger)
    message_error: Mapped[str | None]
    message_reason: Mapped[str] = mapped_column(default="")


class OutgoingMessage(Base):
    """Stores a private message to send and, once it has left, what an answer to it refers to."""

    __tablename__ = "outgoing_messages"

    id: Mapped[int] = mapped_column(primary_key=True)
    login_id: Mapped[int] = mapped_column(
        ForeignKey("forum_logins.id", ondelete="CASCADE"), index=True
    )
    # None for a stranger.
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"), index=True)
    recipient: Mapped[str]
    # It ends the subject, and so comes back in a reply's.
    stamp: Mapped[str]
    # Emptied once it has left. A call has no text until it is about to.
    subject: Mapped[str]
    text: Mapped[str]
    written_at: Mapped[datetime]
    send_at: Mapped[datetime | None] = mapped_column(index=True)
    attempts: Mapped[int] = mapped_column(default=0)

    kind: Mapped[str]
    turn: Mapped[int | None]
    phase: Mapped[str | None]
    audience: Mapped[str | None]
    question: Mapped[str | None]


class WaitingMessage(Base):
    """Stores a private message until its sender says which campaign it is for."""

    __tablename__ = "waiting_messages"

    id: Mapped[int] = mapped_column(primary_key=True)
    login_id: Mapped[int] = mapped_column(
        ForeignKey("forum_logins.id", ondelete="CASCADE"), index=True
    )
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"), index=True)
    sender: Mapped[str]
    words: Mapped[str]
    sent_at: Mapped[datetime]
