"""The arbiter's ACCEPT and DISCARD: of a proposal, a late text, a message or a held mail."""

from dataclasses import replace

from pbem.db.order_tables import AWAITING_A_YES, Proposal, ProposalState
from pbem.db.tables import Seat
from pbem.engine.orders import Order
from pbem.engine.texts import fold
from pbem.i18n import _
from pbem.orders.replies import Reply, read_reply
from pbem.orders.vocabulary import players_keywords
from pbem.reports.receipts import Answer, UnusedText
from pbem.services.core.errors import RefusedError
from pbem.services.core.names import seat_named
from pbem.services.intake.settling import accept_for, discard_for
from pbem.services.intake.submission import Intake
from pbem.services.texts.proposals import open_to_arbiters

_EVERYONE = ("todo", "todos", "todas", "all", "everything", "everyone")
_LONGEST_NAME = 8


def settle_waiting_text(intake: Intake, order: Order, is_current: bool) -> None:
    """Settles what the command names. `is_current` says if it answers a mail of this turn."""
    if order.name is None:
        _settle_held_mail(intake, order, order.target or 0)
        _keep_remark(intake, order.text)
        return
    if not is_current:
        raise RefusedError(_("It answers a mail about an earlier turn. Answer this one instead."))
    game = intake.game
    rows = open_to_arbiters(game) if game.may_change_orders else []
    if fold(order.name) in _EVERYONE:
        _settle_all(intake, order, rows)
        return
    seat, rest = _seat_and_rest(intake, order.name)
    keywords = players_keywords(game.ruleset)
    below = read_reply(order.text, keywords, intake.names) if order.kind == "accept" else None
    reply = read_reply(rest, keywords, intake.names) if rest else below or Reply("yes")
    if reply is None or reply.verdict == "no":
        raise RefusedError(
            _("After the name, write only what the text is: its keyword and number.")
        )
    reason = order.text if order.kind == "discard" else ""
    own = [row for row in rows if row.seat_id == seat.id][::-1]
    row = next((row for row in own if row.state in AWAITING_A_YES), None)
    named = Order(order.kind, text=reason, name=seat.key)
    # A held mail is surer to be an order than a message is.
    if row or not _settle_held_mail(intake, named, seat, required=not own):
        late = (row for row in own if row.state == ProposalState.LATE)
        _settle_proposal(intake, named, row or next(late, own[0]), reply)
    _keep_remark(intake, "" if reason or (below and not rest) else order.text)


def _settle_all(intake: Intake, order: Order, rows: list[Proposal]) -> None:
    seats = {seat.id: seat for seat in intake.game.players}
    # What may be banter is not published with the rest, unread.
    rows = [row for row in rows if row.state != ProposalState.OVERHEARD]
    waiting = [row for row in reversed(rows) if row.state in AWAITING_A_YES]
    if not waiting:
        raise RefusedError(_("No text awaits a yes."))
    for row in waiting:
        # Taking a player's latest text sets their earlier tries aside.
        if row.state in AWAITING_A_YES:
            named = Order(order.kind, name=seats[row.seat_id].key)
            try:
                _settle_proposal(intake, named, row, Reply("yes"))
            except RefusedError as refusal:
                intake.receipt.answers.append(Answer(named, " ".join(refusal.args)))


def _settle_proposal(intake: Intake, order: Order, row: Proposal, reply: Reply) -> None:
    if order.kind == "accept":
        taken = accept_for(intake.game, row, reply)
        details = {"as": intake.game.heading(taken.order)}
        intake.receipt.answers.append(Answer(replace(order, details=details), number=taken.number))
    else:
        discard_for(intake.game, row, order.text)
        intake.receipt.answers.append(Answer(order))


def _settle_held_mail(
    intake: Intake, order: Order, which: int | Seat, required: bool = True
) -> bool:
    settle = intake.policy.settle_held_mail
    if settle and settle(intake.game, which, order.kind == "accept"):
        intake.receipt.answers.append(Answer(replace(order, text="")))
        return True
    if not required:
        return False
    if isinstance(which, Seat):
        raise RefusedError(_("No text of %(name)s is waiting.", name=which.name))
    if settle is None:
        raise RefusedError(_("This keyword works only by mail."))
    raise RefusedError(_("No held mail has the number %(number)s.", number=which))


def _seat_and_rest(intake: Intake, typed: str) -> tuple[Seat, str]:
    """Divides "Madame Zora DETENER #4" into the seat and what its text is to be."""
    game, words = intake.game, typed.split()
    for length in range(min(len(words), _LONGEST_NAME), 0, -1):
        if key := seat_named(" ".join(words[:length]), game.players):
            return game.seats[key], " ".join(words[length:])
    names = ", ".join(seat.name for seat in game.players if seat.occupant)
    raise RefusedError(_("Name one of the players: %(names)s.", names=names))


def _keep_remark(intake: Intake, text: str) -> None:
    """Adds what stands below the command, and is not part of it, to the arbiter's loose text."""
    if text:
        loose = intake.receipt.loose
        whole = f"{loose.text}\n\n{text}" if loose else text
        intake.receipt.loose = UnusedText(whole, intake.keep("loose", whole))
