"""The public record: what its entries hold, and the export that carries them."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from pbem.engine.orders import Order
from pbem.engine.texts import TextId
from pbem.engine.values import Frozen, Json, SeatId

Hex256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Player(Frozen):
    seat: SeatId
    # None while the seat is empty.
    name: TextId | None
    character: TextId | None


class Side(Frozen):
    name: TextId
    players: tuple[Player, ...]


class Started(Frozen):
    kind: Literal["started"] = "started"
    slug: str
    ruleset: str
    title: TextId
    briefing: TextId | None
    arbiter: TextId
    teams: dict[str, Side]
    position: Json


class Opened(Frozen):
    kind: Literal["opened"] = "opened"
    turn: int
    commitment: Hex256


class Reported(Frozen):
    kind: Literal["reported"] = "reported"
    turn: int
    secret: Hex256
    report: Json


class Verdict(Frozen):
    kind: Literal["verdict"] = "verdict"
    winner: str
    reason: TextId | None


class Amended(Frozen):
    """The arbiter changed the position outside a report."""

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
        return Order(self.change, self.target, name=self.name, details={"by": self.by})


class Rewound(Frozen):
    """The last report is to be replaced: with the same texts and dice, or with new ones."""

    kind: Literal["rewound"] = "rewound"
    turn: int
    reopened: bool
    reason: TextId
    # Of the following turn, which was open and is called off.
    dropped_secret: Hex256 | None


class Noted(Frozen):
    kind: Literal["noted"] = "noted"
    turn: int
    text: TextId


class Recast(Frozen):
    """A seat has another player or character, from this turn on; 0 is the lobby."""

    kind: Literal["recast"] = "recast"
    turn: int
    before: Player
    after: Player


class Retitled(Frozen):
    kind: Literal["retitled"] = "retitled"
    title: TextId
    briefing: TextId | None


class Erased(Frozen):
    """Their author had these texts taken out. Their hashes, and so the dice, stay."""

    kind: Literal["erased"] = "erased"
    texts: tuple[TextId, ...]


class Blanked(Frozen):
    """The arbiter took a passage out of a published text. Its hash, and so its dice, stay."""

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
    | Reported
    | Verdict
    | Amended
    | Rewound
    | Noted
    | Recast
    | Retitled
    | Erased
    | Blanked
)
ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])


class Sealed(Frozen):
    entry: Json
    hash: str


class Export(Frozen):
    format: Literal[1]
    entries: list[Sealed]
    head: str
    texts: dict[TextId, str]
