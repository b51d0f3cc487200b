"""The API's tokens, and the answers that it keeps for requests that come twice."""

from datetime import datetime

from sqlalchemy import Connection, ForeignKey, delete, event, inspect
from sqlalchemy.orm import Mapped, Mapper, mapped_column

from pbem.db.tables import Base, Seat
from pbem.engine.values import Json


class ApiToken(Base):
    """Stores the digest of a token that lets a program play one seat."""

    __tablename__ = "api_tokens"
    # An old page's Revoke button names a token by id, so none may be used again.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    seat_id: Mapped[int] = mapped_column(ForeignKey("seats.id", ondelete="CASCADE"), index=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"), index=True)
    # The person's nonce when it was made. It dies with that.
    nonce: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    created_at: Mapped[datetime]
    used_at: Mapped[datetime | None]


class ApiAnswer(Base):
    """Stores the answer to a request with an idempotency key, to give again if it is repeated."""

    __tablename__ = "api_answers"

    token_id: Mapped[int] = mapped_column(
        ForeignKey("api_tokens.id", ondelete="CASCADE"), primary_key=True
    )
    key: Mapped[str] = mapped_column(primary_key=True)
    request_digest: Mapped[str]
    status: Mapped[int]
    body: Mapped[Json]
    given_at: Mapped[datetime]


@event.listens_for(Seat, "after_update")
def _revoke_with_the_seat(_mapper: Mapper[Seat], connection: Connection, seat: Seat) -> None:
    """However a seat changes hands, its tokens must not revive if their owner gets it back."""
    if inspect(seat).attrs.person_id.history.has_changes():
        connection.execute(delete(ApiToken).filter_by(seat_id=seat.id))
