"""The answer that every submission gets."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.engine.orders import Order
from pbem.reports.views import Proposed

_TALK = ("team", "message")


@dataclass(frozen=True)
class Answer:
    order: Order
    # None if it was accepted.
    refusal: str | None = None
    number: int | None = None
    replaced: bool = False
    kept_id: int | None = None
    # It was accepted, but stood already.
    repeated: bool = False

    @property
    def is_talk(self) -> bool:
        return self.order.kind in _TALK


@dataclass(frozen=True)
class UnusedText:
    """Words that joined no order: under a faulty heading, or under none."""

    text: str
    kept_id: int | None
    line: int | None = None
    fault: str | None = None


@dataclass
class Receipt:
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
    # The address that it came from, if its sender might like to add it for good.
    new_address: str | None = None

    @property
    def refusals(self) -> list[str]:
        return [answer.refusal for answer in self.answers if answer.refusal]

    @property
    def recorded(self) -> list[Answer]:
        return [answer for answer in self.answers if not answer.refusal]

    @property
    def flawed(self) -> bool:
        return bool(self.faults or self.refusals or self.doubts)

    def shows_all_of(self, texts: Sequence[str]) -> bool:
        return set(texts) <= {answer.order.text for answer in self.answers}

    def asks_for(self, kind: str) -> bool:
        return any(answer.order.kind == kind for answer in self.answers)
