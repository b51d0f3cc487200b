"""Mailing the receipt of a submission, within a limit that ends a flood."""

from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from sqlalchemy import select

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Seat
from pbem.mail.envelope import Envelope
from pbem.reports.receipts import Receipt
from pbem.services.channels.mail.outbox import owe, write_to_seat
from pbem.services.core.game import Game
from pbem.services.core.rate_limits import RateLimit
from pbem.services.views.seat_view import RECAP_TURNS

RECEIPTS = RateLimit("receipts", 30)
_FOLDED_DELAY = timedelta(minutes=15)
# With more players than this, all their arguments take too long to draw in a transaction.
_CROWD = 10
# The fields of a receipt that are views, and cannot be stored.
_PROPOSALS = ("question", "convertible")


def is_flooded(game: Game, seat: Seat) -> bool:
    """Says whether the seat has had all its receipts for this hour."""
    return RECEIPTS.wait(game.transaction, seat.id, seat.person_id) is not None


def send_receipt(
    game: Game, seat: Seat, receipt: Receipt, answering: Envelope | None = None
) -> None:
    """Mails the receipt. Past the hourly limit, one delayed mail stands for all."""
    transaction = game.transaction
    if RECEIPTS.take(transaction, seat.id, seat.person_id):
        reports = RECAP_TURNS if receipt.asks_for("status") else 0
        told: dict[str, Any] = {"receipt": receipt, "proposed": receipt.question}
        told["audience"] = receipt.audience
        write: Callable[..., OutgoingMail] = write_to_seat
        if _shows_a_crowd(game, seat, receipt):
            write, told["receipt"] = owe, _stored(receipt)
        mail = write(game, seat, "receipt", reports=reports, answering=answering, **told)
        if receipt.new_address and not receipt.question:
            mail.question = f"address {receipt.new_address}"
        elif receipt.offers_ahead and not receipt.question:
            mail.question = "ahead"
        elif receipt.unconfirmed_answer:
            mail.question = receipt.unconfirmed_answer.question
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
    folded = write_to_seat(game, seat, "folded_receipt", limit=RECEIPTS.most)
    folded.due_at = waiting.due_at if waiting else transaction.now + _FOLDED_DELAY


def stored_receipt(stored: dict[str, Any]) -> Receipt:
    """Returns the receipt of a mail that was only owed."""
    return Receipt(**{name: _adapters()[name].validate_python(stored[name]) for name in stored})


def _shows_a_crowd(game: Game, seat: Seat, receipt: Receipt) -> bool:
    shows_all = seat.arbitrates or receipt.asks_for("status")
    is_plain = not any(getattr(receipt, name) for name in _PROPOSALS)
    return shows_all and is_plain and len(game.players) > _CROWD


def _stored(receipt: Receipt) -> dict[str, Any]:
    return {
        name: adapter.dump_python(getattr(receipt, name), mode="json")
        for name, adapter in _adapters().items()
    }


@cache
def _adapters() -> dict[str, TypeAdapter[Any]]:
    types = get_type_hints(Receipt)
    return {name: TypeAdapter(types[name]) for name in types if name not in _PROPOSALS}
