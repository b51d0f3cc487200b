"""What templates are given. They get nothing else, so they cannot show anything else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from pbem.engine.orders import Order
from pbem.engine.protocol import Passage
from pbem.engine.texts import TextId, text_id
from pbem.engine.values import Frozen, SeatId
from pbem.record.entries import Entry
from pbem.reports.story import Member, Picture, PublishedTurn, Question, Story, Written
from pbem.reports.timing import Timing

SPECTATOR: SeatId = "spectator"


@dataclass(frozen=True)
class Profile:
    """Holds what everyone may know of a character."""

    # Its seat or, if no player has it, its id.
    key: str
    name: str
    description: str = ""
    portrait: Picture | None = None
    player: str = ""
    vacant: bool = False

    @property
    def description_id(self) -> TextId:
        """Returns the hash of its description, by which a form knows that it was left as it was."""
        return text_id(self.description)


@dataclass(frozen=True)
class World:
    """Holds a campaign's cover, map and characters."""

    cover: Picture | None = None
    map: Picture | None = None
    # No mail has yet brought it to this reader.
    map_is_new: bool = False
    played: Mapping[SeatId, Profile] = field(default_factory=dict)
    others: Sequence[Profile] = ()


@dataclass(frozen=True)
class Established:
    """Holds a fact that the story has established, and whether it is pinned or retired."""

    id: int
    turn: int
    number: int | None
    text: str
    pinned: bool
    retired: bool


@dataclass(frozen=True)
class Ending:
    """Tells who won the campaign and why, with the record's seal."""

    winner: str
    reason: str
    seal: str
    # The name of whoever gave the verdict or took the concession.
    arbiter: TextId | None = None


@dataclass(frozen=True)
class Held:
    """Describes a mail that counts only if the arbiter accepts it."""

    number: int
    seat: SeatId
    sender: str
    cause: str
    text: str
    # If not, there is nothing to accept, and its text says why.
    has_words: bool


@dataclass(frozen=True)
class Proposed:
    """Holds a player's text that is no order yet."""

    id: int
    seat: SeatId
    state: str
    text: str
    # What it could be, the likeliest first.
    readings: Sequence[Order]
    # The arguments that those would answer, by number, with their texts.
    targets: Mapping[int, tuple[Written, str]]
    # It awaits a yes; only its author sees it; it can be put back where it was cut from.
    asks: bool
    hidden: bool
    may_restore: bool


@dataclass(frozen=True)
class DeskView:
    """Holds the part of a view that only arbiters see."""

    # What must be mended before the next step.
    obstacles: Sequence[str] = ()
    held: Sequence[Held] = ()
    proposals: Sequence[Proposed] = ()
    # The arguments that can be trimmed.
    trimmable: Sequence[Passage] = ()
    # The seats that have a signed argument in this turn.
    authors: Sequence[SeatId] = ()
    questions: Sequence[Question] = ()
    # Of the report in the making.
    pictures: Sequence[Picture] = ()
    may_correct: bool = False
    correcting: bool = False
    may_change_orders: bool = False
    # Publishing the report, as it stands, would end the campaign.
    ends_campaign: bool = False
    # What the verdict may name, while it is due.
    winners: Sequence[str] = ()
    # How many the campaign lasts, if that can be changed.
    rounds: int | None = None


@dataclass(frozen=True, kw_only=True)
class SeatView(Story):
    """Holds all that one seat, or a spectator, may see of a campaign."""

    me: Member
    briefing: str
    pictures: Sequence[Picture]
    # It goes with the story, so a receipt's view has an empty one.
    world: World = field(default_factory=World)
    # Of the teams whose objective the viewer may know.
    team_objectives: Mapping[str, str] = field(default_factory=dict)
    public: bool
    phase: str
    turn: int
    turns_published: int
    deadline: datetime | None
    # The end of the grace period, if there is one.
    closes_at: datetime | None
    paused: bool
    # Orders are due to close; and they cannot, because a mailbox cannot be read.
    closing: bool
    stalled: bool
    # Those whose call to act is stuck on our side, for which the clock waits.
    uncalled: Sequence[Member] = ()
    commitment: str | None
    # The ruleset's view for this seat.
    game: Frozen
    # What went on the record in the turn in play, or for a later one.
    notices: Sequence[Entry]
    reports: Sequence[PublishedTurn]
    facts: Sequence[Established]
    ending: Ending | None
    # What a form was drawn from.
    version: str
    record_length: int
    # The hashes of the texts of the player's own standing orders.
    texts_at_stake: Sequence[TextId]
    # The questions of a secret ballot that is open to this seat, and their choices.
    ballot: Mapping[str, Sequence[str]]
    # The turn is a secret ballot, so every other voter shows as awaited until it closes.
    is_secret_vote: bool = False
    has_voted: bool = False
    timing: Timing = field(default_factory=Timing)
    desk: DeskView

    @property
    def awaited(self) -> list[Member]:
        """Returns the members for whom the turn is waiting."""
        return [member for member in self.members.values() if member.awaited]

    def profile(self, member: Member) -> Profile:
        """Returns a player's character, as everyone may know it."""
        return replace(
            self.world.played.get(member.seat) or Profile(member.seat, ""),
            name=member.character or member.name,
            player="" if member.vacant else member.name,
            vacant=member.vacant,
        )

    @property
    def unreported_notices(self) -> list[Entry]:
        """Returns the notices that no published turn has, such as those after the last."""
        return [e for e in self.notices if getattr(e, "turn", 0) > self.turns_published]

    @property
    def turns_told(self) -> int:
        """Returns the last turn whose report holds, which one that is being corrected does not."""
        is_over = self.phase in ("verdict", "ended")
        return self.turns_published if is_over else min(self.turns_published, self.turn - 1)

    @property
    def stands_in_for(self) -> list[Member]:
        """Returns the members who act this turn and have the viewer as their stand-in."""
        return [m for m in self.members.values() if m.stand_in == self.me.seat and m.acting]

    @property
    def awaits_me(self) -> bool:
        """Says whether the campaign is waiting for the viewer, as player or as arbiter."""
        if self.paused:
            return False
        if self.me.is_arbiter:
            return self.phase in ("review", "rolling", "narration", "verdict")
        return self.me.awaited

    @property
    def may_order(self) -> bool:
        """Says whether the viewer can give orders now, in the turn or in a second chance."""
        if self.me.reopened_until:
            return True
        return self.phase == "orders" and self.me.acting and not self.closing

    @property
    def is_seated(self) -> bool:
        """Says whether the viewer has a seat, and is no spectator."""
        return self.me.seat != SPECTATOR

    @property
    def may_export(self) -> bool:
        """Says whether the viewer may download the record, which some games keep to the table."""
        return self.is_seated or not self.ruleset.manner.private_record
