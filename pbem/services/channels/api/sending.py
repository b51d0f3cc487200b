"""Orders and the arbiter's commands from a program. As in a mail, each is answered on its own."""

from pbem.db.tables import Phase, Seat
from pbem.engine.orders import Order
from pbem.i18n import _, speaking
from pbem.reports.receipts import Receipt
from pbem.services.channels.api import messages
from pbem.services.channels.api.idempotency import StoredResponse, run_once
from pbem.services.channels.api.tokens import Caller, seat_of
from pbem.services.core.game import Game
from pbem.services.core.keeping import keep
from pbem.services.core.preferences import language_of
from pbem.services.core.site import Site
from pbem.services.intake.submission import Policy, Submission
from pbem.services.intake.submit import read, submit
from pbem.services.views.obstacles import obstacles
from pbem.services.views.seat_view import version_for

# A program sends no greetings and answers no questions. Its player is mailed what it recorded.
_API = Policy(prose="refuse", proposes=False, mails="recorded")


def send(
    site: Site, caller: Caller, action: str, step: messages.Step, key: str | None
) -> StoredResponse:
    """Submits a caller's request, at most once for each key.

    A step with no text is the one command that `action` names.
    """
    with site.writing() as transaction:
        game, seat = seat_of(transaction, caller)
        with speaking(language_of(seat)):
            request = f"{action} {step.model_dump_json()}"
            return run_once(
                transaction, caller.token_id, key, request, lambda: _act(game, seat, action, step)
            )


def _act(game: Game, seat: Seat, action: str, step: messages.Step) -> StoredResponse:
    text = step.text if isinstance(step, messages.Writing) else ""
    if step.turn != game.status.turn or step.version not in (None, version_for(game, seat)):
        reading = read(game, text, seat.arbitrates)
        for words in (
            *(o.text for o in reading.orders),
            *(p.text for p in reading.problems),
            reading.loose,
        ):
            keep(game.transaction, seat.person, seat, "refused", words)
        changed = _("The turn or its version has changed. Nothing was recorded; any text is kept.")
        return StoredResponse(409, messages.Failure(error="stale", message=changed).as_json())
    submission = Submission(text=text) if text else Submission(orders=[Order(action)])
    return StoredResponse(200, _answer(game, seat, submit(game, seat, submission, _API)).as_json())


def _answer(game: Game, seat: Seat, receipt: Receipt) -> messages.Receipt:
    return messages.Receipt(
        ok=not receipt.flawed,
        orders=[
            messages.Outcome(
                line=answer.order.line,
                kind=answer.order.kind,
                target=answer.order.target,
                recorded=answer.refusal is None,
                number=answer.number,
                replaced=answer.replaced,
                refusal=answer.refusal,
            )
            for answer in receipt.answers
        ],
        problems=[
            messages.Unread(line=fault.line or None, message=fault.fault or "")
            for fault in receipt.faults
        ],
        turn=game.status.turn,
        phase=Phase(game.campaign.phase),
        version=version_for(game, seat),
        missing=obstacles(game) if seat.arbitrates else [],
    )
