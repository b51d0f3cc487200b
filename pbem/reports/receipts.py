"""The answer that every submission gets."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.engine.orders import Order
from pbem.engine.texts import TextId, text_id
from pbem.reports.story import Picture
from pbem.reports.views import Proposed

_TALK = ("team", "message")


@dataclass(frozen=True)
class Answer:
    """Tells what became of one order: it was recorded, or why it was refused."""

    order: Order
    # None if it was accepted.
    refusal: str | None = None
    number: int | None = None
    replaced: bool = False
    kept_id: int | None = None
    # It was accepted, but stood already.
    repeated: bool = False
    # The picture that it brought.
    picture: Picture | None = None

    @property
    def is_talk(self) -> bool:
        """Says whether the order is a team note or a message."""
        return self.order.kind in _TALK


@dataclass(frozen=True)
class UnusedText:
    """Holds words that joined no order: under a faulty heading, or under none."""

    text: str
    kept_id: int | None
    line: int | None = None
    fault: str | None = None


@dataclass(frozen=True)
class UnconfirmedAnswer:
    """Holds an arbiter's answer about a rating, and the question that a yes to it settles."""

    number: int
    text: str
    question: str


@dataclass
class Receipt:
    """Tells what became of each piece of a submission."""

    answers: list[Answer] = field(default_factory=list)
    faults: list[UnusedText] = field(default_factory=list)
    loose: UnusedText | None = None
    # The one text that it asks about, and a message that could still be made an argument.
    question: Proposed | None = None
    convertible: Proposed | None = None
    would_replace: bool = False
    # Signatures and the like, and whether there is a text to put them back into.
    left_out: list[str] = field(default_factory=list)
    may_restore: bool = False
    # An order that the rules would take from this player now.
    example: Order | None = None
    attachments: Sequence[str] = ()
    # Who entered the orders for the seat, and whom a private answer went to.
    scribe: str | None = None
    audience: str | None = None
    # What was taken as written, but may not be what was meant.
    doubts: list[str] = field(default_factory=list)
    # What else its reader should know.
    remarks: list[str] = field(default_factory=list)
    # Its orders came out of turn, and a yes would have them held for the next.
    offers_ahead: bool = False
    unconfirmed_answer: UnconfirmedAnswer | None = None
    # The address that it came from, if its sender might like to add it for good.
    new_address: str | None = None

    @property
    def refusals(self) -> list[str]:
        """Returns the reason for each order that was refused."""
        return [answer.refusal for answer in self.answers if answer.refusal]

    @property
    def recorded(self) -> list[Answer]:
        """Returns the answers to the orders that were accepted."""
        return [answer for answer in self.answers if not answer.refusal]

    @property
    def flawed(self) -> bool:
        """Says whether anything was faulty, refused or in doubt."""
        return bool(self.faults or self.refusals or self.doubts)

    def shows_all_of(self, texts: Sequence[TextId]) -> bool:
        """Says whether each of these texts is the text of an order that it answers."""
        return set(texts) <= {text_id(answer.order.text) for answer in self.answers}

    def asks_for(self, kind: str) -> bool:
        """Says whether the submission held an order of that kind, accepted or not."""
        return any(answer.order.kind == kind for answer in self.answers)
