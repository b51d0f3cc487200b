"""What the server notes of its own running."""

from datetime import datetime

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from pbem.db.tables import Base


class Heartbeat(Base):
    """Stores, in its one row, when the server was last known to run."""

    __tablename__ = "heartbeat"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]


class RateEvent(Base):
    """Notes one occurrence of something that a rate limit counts."""

    __tablename__ = "rate_events"
    __table_args__ = (Index(None, "key", "at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str]
    at: Mapped[datetime] = mapped_column(index=True)
