"""What several outgoing mails share."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pbem.db.tables import Base
from pbem.engine.values import Json


class Mailing(Base):
    """Stores where a campaign stood when it came to owe some mails, until they are drawn."""

    __tablename__ = "mailings"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    # A `Moment`, which holds no name and no prose.
    moment: Mapped[Json]
    # The next try; while one is under way, the end of its lease.
    draw_at: Mapped[datetime]
    attempts: Mapped[int] = mapped_column(default=0)


class Bundle(Base):
    """Stores each distinct line of some mails once, compressed. It never changes."""

    __tablename__ = "bundles"

    id: Mapped[int] = mapped_column(primary_key=True)
    # It goes once its mails have left.
    is_passing: Mapped[bool] = mapped_column(index=True)
    content: Mapped[bytes]
