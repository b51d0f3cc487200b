"""Notices of what happens in a campaign."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.db.tables import Seat
from pbem.db.talk_tables import Note
from pbem.record.entries import Amended, Noted, Redrawn, Resized, Rewound
from pbem.reports.receipts import Receipt
from pbem.services.core.channel import Notice
from pbem.services.core.game import Game
from pbem.services.core.site import Transaction

Cause = Literal["arbiter", "silence", "resumed", "outage", "calls", "shortened", "request"]


@dataclass(frozen=True)
class CampaignNotice(Notice):
    """Concerns one campaign, and is for everyone in it unless its type says otherwise."""

    game: Game

    @property
    def transaction(self) -> Transaction:  # type: ignore[override]
        """Returns the transaction in which it happened."""
        return self.game.transaction

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns the seats that are to hear of it."""
        return self.game.everyone


@dataclass(frozen=True)
class ArbitersNotice(CampaignNotice):
    """Concerns the arbiter and any assistant."""

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns the arbiters."""
        return self.game.arbiters


@dataclass(frozen=True)
class SeatNotice(CampaignNotice):
    """Concerns one seat."""

    seat: Seat

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns that seat, if someone holds it."""
        return [self.seat] if self.seat.occupant else []


@dataclass(frozen=True)
class Invited(SeatNotice):
    """Tells someone that the seat is theirs, and whether the game has begun."""

    has_begun: bool


class TableFull(CampaignNotice):
    """Tells the arbiter that every player has accepted."""

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns the arbiter, and not the assistant."""
        return [self.game.arbiter]


class CampaignStarted(CampaignNotice):
    """Tells those whom the first turn does not call that it has opened."""

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns everyone who is not awaited, but for whoever started it."""
        game = self.game
        return [
            s for s in game.everyone if s.key not in game.status.awaited and s is not game.actor
        ]


@dataclass(frozen=True)
class TurnOpened(CampaignNotice):
    """Calls on the players who have something to decide."""

    # It comes with the last turn's `ReportPublished`, so a channel can tell both at once.
    follows_report: bool = False

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns the seats that the rules await."""
        return [seat for seat in self.game.everyone if seat.key in self.game.status.awaited]


class SeatCalled(SeatNotice):
    """Calls on a player who has gained something to do in mid-turn."""


class ReminderDue(SeatNotice):
    """Reminds a player that time is running short, or an arbiter that the table is waiting."""


@dataclass(frozen=True)
class DeadlineMoved(CampaignNotice):
    """Tells everyone of a new deadline, and why."""

    cause: Cause
    # Those whose request for more time it answers.
    askers: Sequence[Seat] = ()


class RulesetReturned(CampaignNotice):
    """Tells the channels that what they had to put by for this campaign can now be read."""


class ClosingStalled(ArbitersNotice):
    """Tells the arbiters that orders cannot close, since a mailbox or forum cannot be read."""


@dataclass(frozen=True)
class OrdersClosed(CampaignNotice):
    """Tells those who were still awaited that orders have closed."""

    unready: Sequence[Seat]

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns the seats that had not said that they were ready."""
        return self.unready


class ReviewDue(ArbitersNotice):
    """Brings the turn's arguments to the arbiters."""


class ReviewChanged(ReviewDue):
    """Brings the arguments again, after one has changed since orders closed."""

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns the arbiters, but for the one who changed it."""
        return [seat for seat in self.game.arbiters if seat is not self.game.actor]


@dataclass(frozen=True)
class SentBack(SeatNotice):
    """Gives a player the arbiter's question about an argument, and time to change it."""

    number: int
    question: str
    audience: str


class SecondChanceEnded(SeatNotice):
    """Tells a player whose argument was sent back that the arbiter waits no longer."""


class ReportPublished(CampaignNotice):
    """Brings everyone the report of the turn that has just ended."""


class ReportRequested(SeatNotice):
    """Brings the latest report again to someone who asked for it."""


class VerdictDue(ArbitersNotice):
    """Tells the arbiters that the turns have run out."""


class CampaignEnded(CampaignNotice):
    """Tells everyone of the verdict or the concession."""


@dataclass(frozen=True)
class PutOnRecord(CampaignNotice):
    """Tells everyone of an amendment, or of a note on a past turn."""

    entry: Amended | Noted | Resized


@dataclass(frozen=True)
class TurnRewound(CampaignNotice):
    """Tells everyone that the arbiter has gone back to the last turn."""

    entry: Rewound


@dataclass(frozen=True)
class SecretRedrawn(CampaignNotice):
    """Tells everyone that a restore has given the turn in play new dice."""

    entry: Redrawn


@dataclass(frozen=True)
class NoteWritten(CampaignNotice):
    """Brings a note to the others in its audience."""

    note: Note
    others: Sequence[Seat]

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns its audience, less its author and whoever has muted it."""
        return self.others


@dataclass(frozen=True)
class SubmissionAnswered(SeatNotice):
    """Brings a seat the receipt for what was sent in its name."""

    receipt: Receipt
    # Whatever the channel that brought the submission needs to answer in the same conversation.
    reply_to: object = None
