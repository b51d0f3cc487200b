"""What people have typed into web forms, and which forms they have sent."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from pbem.db.tables import Base
from pbem.engine.values import Json


class FieldDraft(Base):
    """Holds what one person has put into one field of a form."""

    __tablename__ = "field_drafts"
    __table_args__ = (Index(None, "person_id", "page"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    campaign_id: Mapped[int | None] = mapped_column(ForeignKey("campaigns.id"), index=True)
    # The page's path, the form's name on it, and its turn if it has one, or else 0.
    page: Mapped[str]
    form: Mapped[str]
    turn: Mapped[int]
    field: Mapped[str]
    text: Mapped[str]
    # The digest of what the server had put into the field.
    base: Mapped[str]
    # The browser tab that saved it, and how many changes that tab had made by then.
    tab: Mapped[str]
    sequence: Mapped[int]
    # It was sent, and stays only to be offered again if it should leave the game.
    sent: Mapped[bool]
    saved_at: Mapped[datetime]


class SentForm(Base):
    """Notes that a form was sent, so that a second copy gets the first one's answer."""

    __tablename__ = "sent_forms"

    person_id: Mapped[int] = mapped_column(
        ForeignKey("people.id", ondelete="CASCADE"), primary_key=True
    )
    # Each drawing of a form has its own token. The digest is of what it held.
    token: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True)
    sent_at: Mapped[datetime]
    # Where it led, and the notices shown there. None while it is being carried out.
    answer: Mapped[Json | None]
