"""An incoming mail while it is being read. It is no ORM object, since that would be slow."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from pbem.db.mail_tables import IncomingMail

# What a `TakenMail` is made of, besides `raw`.
COLUMNS = (
    *(IncomingMail.id, IncomingMail.lane, IncomingMail.attempts, IncomingMail.received_at),
    *(IncomingMail.envelope_sender, IncomingMail.envelope_recipients),
)
_THE_MAIL = IncomingMail.id == bindparam("mail")
_WHOLE = select(*COLUMNS, IncomingMail.raw).where(_THE_MAIL)
_CHANGE = update(IncomingMail).where(_THE_MAIL)


@dataclass
class RawMail:
    """Holds a mail as it came, whether or not it is stored."""

    raw: bytes = field(repr=False)
    envelope_sender: str | None = None
    envelope_recipients: Sequence[str] = ()


@dataclass(kw_only=True)
class TakenMail(RawMail):
    """Holds a mail of the inbox that a reader has in hand. `IncomingMail` explains its fields."""

    id: int
    lane: int
    attempts: int
    received_at: datetime
    # What acting on it notes, to be stored with its new status.
    ending: str | None = None
    gist: str | None = None
    idle_run: int | None = None
    unplaced_words: str | None = None

    @classmethod
    def load(cls, connection: Connection, mail_id: int) -> "TakenMail":
        """Returns the mail with that id."""
        return cls(**connection.execute(_WHOLE, {"mail": mail_id}).one()._asdict())

    def store(self, connection: Connection, **columns: object) -> None:
        """Sets these columns of its row, and those of what was noted."""
        noted = {"ending": self.ending, "gist": self.gist, "idle_run": self.idle_run}
        noted["unplaced_words"] = self.unplaced_words
        connection.execute(_CHANGE, {"mail": self.id, **noted, **columns})
