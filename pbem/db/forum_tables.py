"""Forum threads and webhooks. A campaign's lock guards its rows here too."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pbem.db.forum_login_tables import ForumLogin
from pbem.db.tables import Base
from pbem.engine.values import Json


class Thread(Base):
    """Stores a campaign's link to a forum thread or webhook, and how far it has been read."""

    __tablename__ = "threads"
    # Discourse's webhook names a thread by id.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), index=True)
    kind: Mapped[str]
    # These three can be secrets.
    url: Mapped[str]
    key: Mapped[str]
    hook_secret: Mapped[str]
    username: Mapped[str]
    summaries: Mapped[bool]
    login_id: Mapped[int | None] = mapped_column(ForeignKey("forum_logins.id"), index=True)
    login: Mapped[ForumLogin | None] = relationship()

    # The newest post when it was linked, the newest in its feed since, and the last before a gap.
    first_post: Mapped[int] = mapped_column(BigInteger, default=0)
    newest_post: Mapped[int] = mapped_column(BigInteger, default=0)
    gap_after: Mapped[int | None] = mapped_column(BigInteger)
    gap_unread: Mapped[bool] = mapped_column(default=False)
    # The next reading; while one is under way, the end of its lease.
    read_at: Mapped[datetime | None] = mapped_column(index=True)
    reading_since: Mapped[datetime | None]
    # All that was posted before this instant has been read.
    read_until: Mapped[datetime | None]
    failing_since: Mapped[datetime | None]
    read_error: Mapped[str | None]

    # The next dispatch, or the end of its lease. None with an error: the arbiter must decide.
    send_at: Mapped[datetime | None] = mapped_column(index=True)
    send_error: Mapped[str | None]
    # The forum's own words about that error.
    send_reason: Mapped[str | None]
    # Our latest post was left to a moderator.
    post_held: Mapped[bool] = mapped_column(default=False, server_default=false())


class Dispatch(Base):
    """Stores a post in a thread's outbox. Rows leave in order, and are then deleted."""

    __tablename__ = "dispatches"

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    thread_id: Mapped[int] = mapped_column(ForeignKey("threads.id"), index=True)
    text: Mapped[str]
    # While this is set, the text only names a bulletin that is yet to be drawn.
    moment: Mapped[Json | None]
    attempts: Mapped[int] = mapped_column(default=0)
    # Set before each try, so that it outlives a sender who dies.
    may_have_arrived: Mapped[bool] = mapped_column(default=False)
    first_tried_at: Mapped[datetime | None]


class ForumAccount(Base):
    """Stores who a seat is in a thread, or the code that will prove it."""

    __tablename__ = "forum_accounts"

    thread_id: Mapped[int] = mapped_column(ForeignKey("threads.id"), primary_key=True)
    seat_id: Mapped[int] = mapped_column(ForeignKey("seats.id"), primary_key=True, index=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    code: Mapped[str | None]
    name: Mapped[str | None]
    # None where the forum tells only names.
    account: Mapped[str | None]
    # By private message, as well as by mail.
    wants_calls: Mapped[bool] = mapped_column(default=False, server_default=false())


class ThreadPost(Base):
    """Stores what was made of a post that was read, so that an edit can be noticed."""

    __tablename__ = "thread_posts"
    __table_args__ = (
        UniqueConstraint("thread_id", "number"),
        Index(None, "campaign_id", "concern"),
        Index(None, "thread_id", "turn"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    thread_id: Mapped[int] = mapped_column(ForeignKey("threads.id"))
    number: Mapped[int] = mapped_column(BigInteger)
    # When it was first seen, and a hash of its words, to notice an edit.
    turn: Mapped[int]
    digest: Mapped[str]
    # The kind, target and number of each argument that it put into the game.
    arguments: Mapped[list[Json]] = mapped_column(default=list)
    # The hash of the text about which it had its author asked.
    proposed: Mapped[str | None]
    # Hashes by which it is found on SMF's print page, and its account among the tied ones.
    print_mark: Mapped[str | None]
    account_mark: Mapped[str | None]

    # Why the arbiter must look at it. The rest is kept only until they have.
    concern: Mapped[str | None]
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"), index=True)
    author: Mapped[str] = mapped_column(default="")
    account: Mapped[str | None]
    words: Mapped[str] = mapped_column(default="")
    late_words: Mapped[str] = mapped_column(default="")
    written_at: Mapped[datetime]
    in_time_for: Mapped[int | None]
