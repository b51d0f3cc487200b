"""What players have sent or typed that is in neither chain: proposals, kept texts and votes."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from pbem.db.tables import Base
from pbem.engine.values import Json


class ProposalState(StrEnum):
    """Names why a proposal is not an order, or what became of it."""

    # It awaits a yes: it had no heading, its target is unclear, the rules refused it as it was,
    # it answers an earlier turn's call, or it may be private.
    PROSE = "prose"
    UNCLEAR = "unclear"
    REFUSED = "refused"
    STALE = "stale"
    PRIVATE = "private"
    # It awaits a yes too, but may well be a thread's banter, so nothing waits for it.
    OVERHEARD = "overheard"
    # Nobody is asked about it, though it can still be taken.
    LATE = "late"
    SENT = "sent"
    SET_ASIDE = "set_aside"
    LEFT_OUT = "left_out"
    # It stands as an argument, whose kind its author may yet change.
    TAKEN = "taken"


AWAITING_A_YES = (
    ProposalState.PROSE,
    ProposalState.UNCLEAR,
    ProposalState.REFUSED,
    ProposalState.STALE,
    ProposalState.PRIVATE,
    ProposalState.OVERHEARD,
)


class KeptText(Base):
    """Stores, for their author, words that are not or are no longer part of the game."""

    __tablename__ = "kept_texts"
    __table_args__ = (Index(None, "person_id", "kept_at"), Index(None, "seat_id", "why"))

    id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"))
    # The same for the same text, kept for the same person, seat and reason.
    digest: Mapped[str] = mapped_column(index=True)
    why: Mapped[str]
    text: Mapped[str]
    kept_at: Mapped[datetime]


class Proposal(Base):
    """Stores a player's text that is no order yet, but that a word can make one this turn."""

    __tablename__ = "proposals"
    # A mail names the proposal that it asks about by id.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), index=True)
    seat_id: Mapped[int] = mapped_column(ForeignKey("seats.id"))
    state: Mapped[str]
    text: Mapped[str]
    # Its likeliest reading, and then the orders that wait for it, such as READY.
    orders: Mapped[list[Json]] = mapped_column(default=list)
    # Only its author may see it.
    hidden: Mapped[bool]
    # It arrived while its author could give orders.
    in_time: Mapped[bool]
    # The hash of the text that it was taken out of, and that text with it put back.
    cut_from: Mapped[str | None]
    restored: Mapped[str | None]


class Draft(Base):
    """Stores what a seat has typed into a form this turn and not yet sent."""

    __tablename__ = "drafts"

    seat_id: Mapped[int] = mapped_column(ForeignKey("seats.id"), primary_key=True)
    turn: Mapped[int]
    fields: Mapped[Json]


class Ballot(Base):
    """Stores a secret vote. It is in no chain, and lasts only until the count."""

    __tablename__ = "ballots"

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), primary_key=True)
    seat_id: Mapped[int] = mapped_column(ForeignKey("seats.id"), primary_key=True)
    choices: Mapped[Json]
