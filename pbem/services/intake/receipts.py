"""The answer that every submission gets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import select

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Seat
from pbem.engine.orders import Order
from pbem.mail.envelope import Envelope
from pbem.reports.views import Proposed
from pbem.services.channels.mail.outbox import sent_this_hour, write_to_seat
from pbem.services.core.game import Game
from pbem.services.views.seat_view import RECAP_TURNS

RECEIPTS_PER_HOUR = 30
_FOLDED_DELAY = timedelta(minutes=15)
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


def is_flooded(game: Game, seat: Seat) -> bool:
    return sent_this_hour(game.transaction, seat.person, "receipt", seat) >= RECEIPTS_PER_HOUR


def send_receipt(
    game: Game, seat: Seat, receipt: Receipt, answering: Envelope | None = None
) -> None:
    """Mails the receipt. Past the hourly limit, one delayed mail stands for all."""
    transaction = game.transaction
    if not is_flooded(game, seat):
        reports = RECAP_TURNS if receipt.asks_for("status") else 0
        told = {"receipt": receipt, "proposed": receipt.question, "audience": receipt.audience}
        mail = write_to_seat(game, seat, "receipt", reports=reports, answering=answering, **told)
        if receipt.new_address and not receipt.question:
            mail.question = f"address {receipt.new_address}"
        return
    waiting = transaction.session.scalar(
        select(OutgoingMail)
        .where(
            OutgoingMail.person_id == seat.person_id,
            OutgoingMail.seat_id == seat.id,
            OutgoingMail.kind == "folded_receipt",
            OutgoingMail.attempts == 0,
        )
        .with_for_update()
    )
    if waiting:
        transaction.session.delete(waiting)
    folded = write_to_seat(game, seat, "folded_receipt", limit=RECEIPTS_PER_HOUR)
    folded.due_at = waiting.due_at if waiting else transaction.now + _FOLDED_DELAY
