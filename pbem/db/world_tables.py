"""The characters, facts and pictures of a campaign's world."""

from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pbem.db.tables import Base


class Purpose(StrEnum):
    """Names what a picture is for."""

    # It goes with the briefing or a report.
    STORY = "story"
    PORTRAIT = "portrait"
    MAP = "map"
    COVER = "cover"


class Fact(Base):
    """Stores something that is true in the story, which the arbiter may reword, pin or retire."""

    __tablename__ = "facts"
    __table_args__ = (Index(None, "campaign_id", "turn"), Index(None, "campaign_id", "pinned"))

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    turn: Mapped[int]
    # The argument that made it true, and the hash of its text.
    number: Mapped[int | None]
    source: Mapped[str | None]
    wording: Mapped[str | None]
    pinned: Mapped[bool] = mapped_column(default=False)
    retired: Mapped[bool] = mapped_column(default=False)


class Attachment(Base):
    """Stores a picture: of the briefing or a turn's report, or a portrait, map or cover."""

    __tablename__ = "attachments"
    __table_args__ = (Index(None, "campaign_id", "turn"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    purpose: Mapped[str] = mapped_column(default=Purpose.STORY, server_default="story")
    # 0 unless it is a report's.
    turn: Mapped[int]
    published: Mapped[bool]
    description: Mapped[str]
    content: Mapped[bytes] = mapped_column(deferred=True)
    # Of its content. A waiting mail names it by this, since an id can be used again.
    digest: Mapped[str] = mapped_column(index=True)
    author_id: Mapped[int | None] = mapped_column(
        ForeignKey("people.id", ondelete="SET NULL"), index=True
    )


class Character(Base):
    """Stores what everyone may know of a character, whether a player's or the arbiter's."""

    __tablename__ = "characters"
    # A form names a character by id, so a removed one's must never be used again.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), index=True)
    # The key of the seat that plays it, which then has its name too.
    seat: Mapped[str | None]
    name: Mapped[str] = mapped_column(default="")
    description: Mapped[str] = mapped_column(default="")
    # Who wrote the description, unless it came with the campaign.
    author_id: Mapped[int | None] = mapped_column(
        ForeignKey("people.id", ondelete="SET NULL"), index=True
    )
    portrait_id: Mapped[int | None] = mapped_column(
        ForeignKey("attachments.id", ondelete="SET NULL")
    )

    portrait: Mapped[Attachment | None] = relationship(lazy="joined")
