"""The public record: what its entries hold, and the export that carries them."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from pbem.engine.orders import Order
from pbem.engine.protocol import AddSeat, Resize, RetireSeat, SetRounds
from pbem.engine.texts import TextId
from pbem.engine.values import Frozen, Json, SeatId

Hex256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class CastMember(Frozen):
    """Names who plays a seat, and as which character."""

    seat: SeatId
    # None while the seat is empty.
    name: TextId | None
    character: TextId | None


class CastTeam(Frozen):
    """Names a team and its players."""

    name: TextId
    players: tuple[CastMember, ...]


class Started(Frozen):
    """Records the campaign's cast and opening position. It is the first entry."""

    kind: Literal["started"] = "started"
    slug: str
    ruleset: str
    title: TextId
    briefing: TextId | None
    arbiter: TextId
    teams: dict[str, CastTeam]
    position: Json


class Opened(Frozen):
    """Records that a turn opened, with the commitment to its dice's secret."""

    kind: Literal["opened"] = "opened"
    turn: int
    commitment: Hex256


class Redrawn(Frozen):
    """Records that a restore gave the turn in play a new secret, with the commitment to it.

    The old one is not revealed: the server that was backed up may still be using it.
    """

    kind: Literal["redrawn"] = "redrawn"
    turn: int
    commitment: Hex256


class Reported(Frozen):
    """Records a turn's report, and reveals the secret of its dice."""

    kind: Literal["reported"] = "reported"
    turn: int
    secret: Hex256
    report: Json


class Intervention(Frozen):
    """Is the base of the entries that an arbiter makes in person."""

    # Their name, which the server keeps beside the chain and fills in for its pages.
    arbiter: TextId | None = Field(None, exclude=True)


class Verdict(Intervention):
    """Records the winner that the arbiter declared."""

    kind: Literal["verdict"] = "verdict"
    winner: str
    reason: TextId | None


class Amended(Intervention):
    """Records that the arbiter changed the position outside a report."""

    kind: Literal["amended"] = "amended"
    turn: int
    change: str
    target: int | None
    name: str | None
    by: int
    reason: TextId | None
    # Of the turn in play, if this ends the game.
    dropped_secret: Hex256 | None

    @property
    def order(self) -> Order:
        """Returns the change as the order that the rules take."""
        return Order(self.change, self.target, name=self.name, details={"by": self.by})


class Resized(Intervention):
    """Records that the arbiter added a seat, retired one, or changed the number of rounds."""

    kind: Literal["resized"] = "resized"
    turn: int
    change: Literal["add_seat", "retire_seat", "rounds"]
    seat: SeatId | None = None
    team: str | None = None
    rounds: int | None = None
    reason: TextId | None = None

    @property
    def command(self) -> Resize:
        """Returns the change as the command that the rules take."""
        if self.change == "rounds":
            return SetRounds(self.rounds or 0)
        seat = self.seat or ""
        return AddSeat(seat, self.team or "") if self.change == "add_seat" else RetireSeat(seat)


class Hurried(Intervention):
    """Records that the arbiter nudged players, shortened a turn or started with open seats."""

    kind: Literal["hurried"] = "hurried"
    turn: int
    how: Literal["nudge", "shorten", "start"]
    # Those that were nudged, or left open.
    seats: tuple[SeatId, ...] = ()


class Rewound(Intervention):
    """Records that the last report is to be replaced, with the same texts and dice or new ones."""

    kind: Literal["rewound"] = "rewound"
    turn: int
    reopened: bool
    reason: TextId
    # Of the following turn, which was open and is called off.
    dropped_secret: Hex256 | None
    # No die is thrown for a text that came after its secret. Release 0.1.0 did not promise that.
    fixed_rolls: bool = False


class Noted(Intervention):
    """Records a public note by the arbiter, which changes nothing in the position."""

    kind: Literal["noted"] = "noted"
    turn: int
    text: TextId


class Recast(Frozen):
    """Records that a seat has another player or character from this turn on; 0 is the lobby."""

    kind: Literal["recast"] = "recast"
    turn: int
    before: CastMember
    after: CastMember


class Retitled(Frozen):
    """Records a new title or briefing."""

    kind: Literal["retitled"] = "retitled"
    title: TextId
    briefing: TextId | None


class Erased(Frozen):
    """Records that their author had these texts taken out. Their hashes, and so the dice, stay."""

    kind: Literal["erased"] = "erased"
    texts: tuple[TextId, ...]


class Blanked(Intervention):
    """Records that the arbiter cut a published text. Its hash, and so its dice, stay."""

    kind: Literal["blanked"] = "blanked"
    turn: int
    # Of the argument; None for the narration.
    number: int | None
    # The text as it was published and as it was last shown, and what is shown in its place.
    removed: tuple[TextId, ...]
    shown: TextId


Entry = (
    Started
    | Opened
    | Redrawn
    | Reported
    | Verdict
    | Amended
    | Resized
    | Hurried
    | Rewound
    | Noted
    | Recast
    | Retitled
    | Erased
    | Blanked
)
ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])


class HashedEntry(Frozen):
    """Pairs an entry with the chain's hash up to and including it."""

    entry: Json
    hash: str


class Export(Frozen):
    """Carries a campaign's whole public record and its texts, for checking with no server."""

    format: Literal[1]
    entries: Annotated[list[HashedEntry], Field(fail_fast=True)]
    head: str
    texts: Annotated[dict[TextId, str], Field(fail_fast=True)]
