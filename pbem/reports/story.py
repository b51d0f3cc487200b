"""A campaign's published turns, and who wrote what in them, as templates are given it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Protocol, Self

from pbem.engine.orders import Order
from pbem.engine.protocol import Index, Ruleset
from pbem.engine.schedule import StoryCalendar
from pbem.engine.texts import TextId, text_ids_in
from pbem.engine.values import AND, ARBITER, DRAW, NOBODY, Frozen, SeatId
from pbem.i18n import _
from pbem.orders.vocabulary import heading_of
from pbem.record.entries import Entry, Recast


@dataclass(frozen=True)
class Member:
    """Describes a seat and its holder, as far as the viewer may know them."""

    seat: SeatId
    name: str
    team: str | None = None
    character: str | None = None
    is_arbiter: bool = False
    vacant: bool = False
    accepted: bool = True
    acting: bool = False
    awaited: bool = False
    ready: bool = False
    away_until: datetime | None = None
    stand_in: SeatId | None = None
    retired: bool = False
    # The rules know the seat. A correction takes them back to before it was added or retired.
    in_play: bool = True
    # The rest is empty unless the viewer may know it.
    objectives: str = ""
    bouncing: bool = False
    missed_turns: Sequence[int] = ()
    # Those of them since the seat last sent anything.
    silent_turns: Sequence[int] = ()
    reopened_until: datetime | None = None
    invitation_link: str | None = None

    @property
    def label(self) -> str:
        """Returns the holder's name, with any character in brackets."""
        return f"{self.name} ({self.character})" if self.character else self.name


class Written(Protocol):
    """Is any argument as a game holds it."""

    @property
    def number(self) -> int:
        """Returns its number."""

    @property
    def author(self) -> SeatId:
        """Returns the seat that it was written for."""

    @property
    def text(self) -> TextId:
        """Returns the hash of its text."""


@dataclass(frozen=True)
class Signature:
    """Tells under which name and character a text was written, and who entered it."""

    turn: int
    seat: SeatId
    number: int
    text: TextId
    name: TextId | None
    character: TextId | None
    scribe: TextId | None


@dataclass(frozen=True, kw_only=True)
class Story:
    """Holds what it takes to put a report into words."""

    ruleset: Ruleset[Any]
    slug: str
    title: str
    team_names: Mapping[str, str]
    members: Mapping[SeatId, Member]
    texts: Mapping[TextId, str]
    calendar: StoryCalendar = field(default_factory=StoryCalendar)
    recasts: Sequence[Recast] = ()
    # The number of each in the record.
    recast_places: Sequence[int] = ()
    # Oldest turn first. There are none until some seat has changed.
    signatures: Sequence[Signature] = ()

    @property
    def is_seated(self) -> bool:
        """Says whether its reader is at the table."""
        return True

    @property
    def has_teams(self) -> bool:
        """Says whether there are teams. If not, `team_names` has one group of all the players."""
        return self.ruleset.manner.has_teams

    def players(self, team: str) -> list[Member]:
        """Returns a team's members, the leader first."""
        return [m for m in self.members.values() if m.team == team and m.in_play]

    def member(self, seat: SeatId, turn: int | None = None) -> Member:
        """Returns whoever held the seat in that turn, or holds it now."""
        own = [recast for recast in self.recasts if recast.after.seat == seat]
        if turn is None or not own:
            return self.members[seat]
        # A later holder who has written in the turn, after a correction or a send-back, has it.
        wrote = {s.name for s in self._signatures_of.get(seat, ()) if s.turn == turn and s.name}
        holder = next((r.after for r in reversed(own) if r.turn <= turn), own[0].before)
        later = [r.after for r in own if r.turn > turn and r.after.name in wrote - {holder.name}]
        holder = later[-1] if later else holder
        return self._named(seat, holder.name, holder.character)

    def author(self, written: Written, turn: int | None = None) -> Member:
        """Returns who wrote an argument of that turn or before, whoever has held the seat since."""
        if signature := self._signature(written.author, written.number, written.text, turn):
            return self._named(written.author, signature.name, signature.character)
        return self.member(written.author, turn)

    def credited(self, label: str, written: Written, turn: int | None = None) -> str:
        """Returns an argument's label, with its author if the seat's present holder is another."""
        name = self.author(written, turn).name
        return label if name == self.members[written.author].name else f"{label} · {name}"

    def as_published(self, version: "PublishedTurn") -> Self:
        """Returns the story for telling a report, whose turn no later change of seats reaches."""
        if not self.recast_places or self.recast_places[-1] < version.place:
            return self
        recasts = [
            recast if place < version.place else recast.but(turn=max(recast.turn, version.turn + 1))
            for place, recast in zip(self.recast_places, self.recasts, strict=True)
        ]
        own = set(text_ids_in(version.report.as_json()))
        signatures = [signature for signature in self.signatures if signature.text in own]
        return replace(self, recasts=recasts, signatures=signatures)

    def scribe_name(self, written: Written, scribe: SeatId, turn: int | None = None) -> str:
        """Returns the name of whoever held the seat `scribe` when they entered an argument."""
        signature = self._signature(written.author, written.number, written.text, turn)
        return self.text(signature.scribe if signature else None) or self.member(scribe, turn).name

    def narrator(self, narration: TextId | None, turn: int) -> str:
        """Returns the name of the arbiter who wrote a narration, or nothing if it is not known."""
        if narration and not self.has_had_several_arbiters:
            return self.members[ARBITER].name
        signature = self._signature(ARBITER, 0, narration or "", turn)
        return self.text(signature.name) if signature else ""

    @property
    def has_had_several_arbiters(self) -> bool:
        """Says whether "the arbiter" could mean more than one person."""
        return any(self.members[recast.after.seat].is_arbiter for recast in self.recasts)

    def who(self, seat: SeatId, turn: int | None = None) -> str:
        """Returns the name and character of whoever held the seat in that turn, or holds it now."""
        return self.member(seat, turn).label

    def winner_name(self, winner: str) -> str:
        """Returns what to call one of the ruleset's winners, in the reader's language."""
        if winner == DRAW:
            return _("A draw")
        if winner == NOBODY:
            return _("Nobody")
        if AND in winner and self.ruleset.manner.shares_victory:
            return ", ".join(map(self.winner_name, winner.split(AND)))
        if winner in self.members:
            return self.who(winner)
        return self.team_names.get(winner) or _(winner)

    def heading(self, order: Order) -> str:
        """Returns an order's first line as it is best written, in the reader's language."""
        return heading_of(self.ruleset, order)

    def text(self, identifier: TextId | None) -> str:
        """Returns the prose behind a hash: "[erased]" if it is gone, and nothing for no hash."""
        return self.texts.get(identifier, _("[erased]")) if identifier else ""

    @cached_property
    def _signatures_of(self) -> dict[SeatId, list[Signature]]:
        """Returns each seat's signatures, newest turn first."""
        found: dict[SeatId, list[Signature]] = {}
        for signature in reversed(self.signatures):
            found.setdefault(signature.seat, []).append(signature)
        return found

    def _signature(
        self, seat: SeatId, number: int, text: TextId, turn: int | None
    ) -> Signature | None:
        same = (s for s in self._signatures_of.get(seat, ()) if s.text == text)
        return next((s for s in same if s.number == number and s.turn <= (turn or s.turn)), None)

    def _named(self, seat: SeatId, name: TextId | None, character: TextId | None) -> Member:
        shown = self.text(name) or _("Empty seat")
        return replace(self.members[seat], name=shown, character=self.text(character))


@dataclass(frozen=True)
class Picture:
    """Names a stored picture, and describes it for those who cannot see it."""

    id: int
    # Empty if its sender has not said what it shows.
    description: str
    digest: str = ""


@dataclass(frozen=True)
class Question:
    """Holds a player's question about a rating, and the arbiter's answer if there is one."""

    id: int
    turn: int
    number: int
    about: TextId
    seat: SeatId
    text: str
    answer: str | None
    # Their names.
    asker: TextId | None
    answerer: TextId | None
    is_mine: bool


@dataclass(frozen=True)
class PublishedTurn:
    """Holds one version of a turn's report, with what is needed to check its dice."""

    turn: int
    report: Frozen
    index: Index
    secret: str
    commitment: str
    seal: str
    # The versions that corrections replaced, oldest first.
    earlier: Sequence["PublishedTurn"] = ()
    notices: Sequence[Entry] = ()
    pictures: Sequence[Picture] = ()
    questions: Sequence[Question] = ()
    # Its number in the record.
    place: int = 0
