"""Settling a proposal: by its author's word, by the arbiter's, or by an order that outdates it."""

import re
from dataclasses import replace

from sqlalchemy import delete

from pbem.db.order_tables import AWAITING_A_YES, KeptText, Proposal, ProposalState
from pbem.db.tables import Phase, Seat
from pbem.engine.orders import Order
from pbem.engine.texts import text_id
from pbem.i18n import _, speaking
from pbem.orders.replies import Reply
from pbem.reports.reach import mail_only
from pbem.reports.receipts import Answer, Receipt
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.keeping import keep
from pbem.services.core.preferences import language_of
from pbem.services.intake.about_time import note_what_was_sent
from pbem.services.intake.player_orders import READINESS, give_order, send_note, set_readiness
from pbem.services.intake.submission import Intake, Policy, Submission
from pbem.services.notices.announcements import TextDiscarded
from pbem.services.notices.campaign import ReviewChanged, SubmissionAnswered
from pbem.services.texts.proposals import orders_of, proposal_view, proposals_of, set_orders
from pbem.services.texts.readings import (
    latest_published,
    legal_readings,
    targets_by_author,
    try_orders,
)
from pbem.services.turn import quiet

_GUESSED = (ProposalState.PROSE, ProposalState.OVERHEARD)
_NEVER_ASKED = (ProposalState.LATE, ProposalState.LEFT_OUT)


def proposal_meant(intake: Intake, reply: Reply) -> Proposal | None:
    """Returns the proposal that a short reply speaks of, if any."""
    answered = intake.submission.answered
    question = answered.question if answered else None
    rows = [row for row in proposals_of(intake.game, intake.seat) if row.in_time][::-1]
    if asked := next((row for row in rows if question == f"proposal {row.id}"), None):
        return asked
    # In public, a yes may be said to anybody.
    if intake.policy.is_public:
        return None
    # "Sí" and "empujar" are also what one answers to a teammate or to the arbiter.
    if answered and answered.audience and answered.kind != "receipt":
        return None
    waiting = [row for row in rows if row.state in AWAITING_A_YES]
    if not reply.kinds:
        return None if question else next(iter(waiting), None)
    others = [row for row in rows if row.state not in _NEVER_ASKED]
    # The receipt of a message says that a keyword would make it an argument.
    is_convertible = answered and answered.kind == "receipt" and not question
    return next(iter(others if is_convertible else waiting or others), None)


def settle(intake: Intake, row: Proposal, reply: Reply) -> None:
    """Does with a proposal what the reply says, and puts the outcome in the receipt."""
    game, receipt = intake.game, intake.receipt
    kind = next((kind for kind in reply.kinds if kind not in READINESS), None)
    likeliest, *waiting = orders_of(row) or [Order("", text=row.text)]
    waiting += [Order(kind) for kind in reply.kinds if kind in READINESS]
    if kind == "restore":
        restore(intake, row)
    elif row.state == ProposalState.TAKEN and kind in (None, likeliest.kind) and not reply.target:
        receipt.remarks.append(
            _("That text is already recorded. To take it back, reply WITHDRAW and its number.")
        )
    elif kind in ("team", "message"):
        _send(intake, row, kind)
    elif not (kind or reply.target or reply.author) and reply.verdict == "no":
        _decline(intake, row)
    elif kind is None and likeliest.kind in ("team", "message"):
        _send(intake, row, likeliest.kind)
    elif not game.may_change_orders:
        receipt.answers.append(
            Answer(likeliest, _("The orders of this turn can no longer change."))
        )
    elif order := _chosen(intake, row, likeliest, kind, reply):
        _take(
            intake, row, order, waiting, is_guess=kind is None and row.state != ProposalState.LATE
        )
    else:
        receipt.question = proposal_view(game, row) if row.state in AWAITING_A_YES else None


def restore(intake: Intake, row: Proposal | None = None) -> None:
    """Puts the latest text that was left out back into the argument or proposal that it left."""
    game, seat, order = intake.game, intake.seat, Order("restore")
    rows = proposals_of(game, seat)
    if row is None or not row.cut_from:
        row = next((row for row in reversed(rows) if row.cut_from), None)
    cut_from, restored = (row.cut_from, row.restored or "") if row else (None, "")
    host = next(
        (r for r in rows if r.state in AWAITING_A_YES and text_id(r.text) == cut_from), None
    )
    rewrite = _rewrite_of(game, seat, cut_from, restored) if row and not host else None
    if row is None or not (host or rewrite) or not game.may_change_orders:
        reason = _("There is nothing to put back. Send the argument again as you want it.")
        intake.receipt.answers.append(Answer(order, reason))
        return
    if host:
        host.text = restored
        intake.keep("loose", restored)
        intake.receipt.question = proposal_view(game, host)
    elif rewrite:
        intake.receipt.answers.append(replace(_give(intake, rewrite), replaced=False))
    # What else was left out of the same text now belongs after the longer one.
    for other in rows:
        if other is not row and other.cut_from == cut_from:
            other.cut_from, other.restored = text_id(restored), f"{restored}\n\n{other.text}"
    game.session.delete(row)


def set_aside(intake: Intake, row: Proposal) -> None:
    """Stops asking about a text. Its author can still make something of it this turn."""
    if row.state in AWAITING_A_YES:
        row.state = ProposalState.SET_ASIDE
        note_absence(intake.game, intake.seat)


def note_absence(game: Game, seat: Seat) -> None:
    """Counts a seat whose only text was no argument as having sent nothing, so it is reminded."""
    has_argued = any(passage.author == seat.key for passage in game.standing)
    is_asked = any(row.state in AWAITING_A_YES for row in proposals_of(game, seat))
    if (
        game.campaign.phase == Phase.ORDERS
        and seat in game.awaited
        and not (has_argued or is_asked)
    ):
        seat.present_turn = min(seat.present_turn, game.status.turn - 1)


def set_aside_outdated(intake: Intake, newer_than: int | None = None) -> None:
    """Stops asking about what the seat's latest orders have made needless or impossible.

    Proposals from the id `newer_than` on came with those orders, and stay.
    """
    game, seat, recorded = intake.game, intake.seat, intake.receipt.recorded
    if not any(answer.number or answer.order.kind == "pass" for answer in recorded):
        return
    for row in proposals_of(game, seat):
        reading = next(iter(orders_of(row)), Order("message"))
        is_new = newer_than is not None and row.id >= newer_than
        if row.state not in AWAITING_A_YES or is_new or reading.kind in ("team", "message"):
            continue
        was_sent_again = any(answer.order.text == row.text for answer in recorded)
        is_needless = was_sent_again or row.state in _GUESSED or intake.receipt.asks_for("pass")
        if is_needless or not try_orders(game, seat, reading).adds:
            row.state = ProposalState.SET_ASIDE
            if not was_sent_again:
                remark = (
                    _("Your earlier text no longer counts. Reply TEXTS to get it back.")
                    if mail_only()
                    else _("Your earlier text is dropped, and kept on your orders page.")
                )
                intake.receipt.remarks += [] if remark in intake.receipt.remarks else [remark]


def ask_what_is_open(intake: Intake) -> None:
    """Has the receipt ask again about an argument that still awaits a yes."""
    game, receipt = intake.game, intake.receipt
    if receipt.question or receipt.convertible or not game.may_change_orders:
        return
    rows = [row for row in proposals_of(game, intake.seat) if row.state in AWAITING_A_YES]
    # An aside is asked about only once it is all that is left of this exchange.
    answered = intake.submission.answered
    was_asked = answered is not None and answered.question is not None
    rows = [row for row in rows if row.state != ProposalState.PRIVATE or was_asked]
    if rows and not receipt.audience:
        receipt.question = proposal_view(game, rows[-1])


def accept_for(game: Game, row: Proposal, reply: Reply) -> Answer:
    """Takes a player's text as an argument, on the arbiter's word. It stays the player's."""
    seat = next(seat for seat in game.players if seat.id == row.seat_id)
    intake = Intake(game, seat, Submission(), Policy(prose="keep", proposes=False, mails="always"))
    if any(kind in ("team", "message", "restore", *READINESS) for kind in reply.kinds):
        raise RefusedError(_("Choose from the lists."))
    settle(intake, row, reply)
    if not intake.receipt.recorded:
        choices = [game.heading(order) for order in proposal_view(game, row).readings]
        raise RefusedError(
            *intake.receipt.refusals,
            _("It could be: %(choices)s.", choices=", ".join(choices) or "—"),
        )
    with speaking(language_of(seat)):
        remark = _(
            "%(name)s has accepted your text as it is shown below.", name=game.acting_arbiter.name
        )
        receipt = Receipt(intake.receipt.recorded, remarks=[remark])
        set_aside_outdated(replace(intake, receipt=receipt))
    note_what_was_sent(intake)
    notify(SubmissionAnswered(game, seat, receipt))
    return receipt.answers[0]


def discard_for(game: Game, row: Proposal, reason: str = "") -> None:
    """Drops a player's text on the arbiter's word, and tells them. It can be undone."""
    seat = next(seat for seat in game.players if seat.id == row.seat_id)
    if row.state in (*AWAITING_A_YES, ProposalState.LATE):
        _forget_kept(game, seat, row.text)
        keep(game.transaction, seat.person, seat, "unfiled", row.text)
        notify(TextDiscarded(game, seat, text=reason or row.text))
    row.state, row.in_time = ProposalState.SENT, False
    quiet.review_quiet_time(game)


def _chosen(
    intake: Intake, row: Proposal, likeliest: Order, kind: str | None, reply: Reply
) -> Order | None:
    """Returns the order that the reply makes of the text, or None if that is still in doubt."""
    game, seat = intake.game, intake.seat
    if kind is None and not (reply.target or reply.author) and likeliest.kind:
        return likeliest
    keyword = intake.keywords.get(kind or likeliest.kind)
    targets = [reply.target] if reply.target else []
    if reply.author and keyword:
        targets = targets_by_author(game, Order(keyword.kind, details={"author": reply.author}))
    if kind and kind == likeliest.kind and (likeliest.name or likeliest.details):
        return likeliest
    is_whole = keyword and not keyword.answers and re.fullmatch(keyword.operands, "")
    if kind and (len(targets) == 1 or is_whole):
        return Order(kind, targets[0] if targets else None, row.text)
    readings = legal_readings(game, seat, row.text, replacing=kind is not None)
    fitting = [
        r for r in readings if kind in (None, r.kind) and (not targets or r.target in targets)
    ]
    if kind and not fitting:
        return Order(kind, text=row.text)
    # With a kind alone, the target that was shown stands if it can.
    shown_target = [r for r in fitting if r.target == likeliest.target and not targets]
    if len(fitting) == 1 or (fitting and kind is None) or shown_target:
        return replace((shown_target or fitting)[0], text=row.text)
    if fitting and row.in_time:
        row.state = ProposalState.UNCLEAR
        set_orders(row, [fitting[0], *orders_of(row)[1:]])
    return None


def _take(
    intake: Intake, row: Proposal, order: Order, waiting: list[Order], is_guess: bool
) -> None:
    game, seat, receipt = intake.game, intake.seat, intake.receipt
    taken = (p for p in game.standing if (p.author, p.text) == (seat.key, text_id(row.text)))
    withdrawals = [Order("withdraw", passage.number) for passage in taken]
    trial = try_orders(game, seat, *withdrawals, order)
    if trial.refusal or (is_guess and trial.displaces and not withdrawals):
        reason = _("That would replace an argument that stands. To do so, reply with its keyword.")
        receipt.answers.append(
            Answer(order, game.explain(trial.refusal) if trial.refusal else reason)
        )
        _ask_anew(intake, row, waiting)
        return
    for withdrawal in withdrawals:
        give_order(intake, withdrawal)
    answer = _give(intake, order)
    receipt.answers.append(answer)
    row.state = ProposalState.TAKEN
    set_orders(row, [answer.order])
    _forget_kept(game, seat, row.text)
    # What waited for the yes has no use once orders have closed.
    for other in waiting if game.campaign.phase == Phase.ORDERS or seat.reopened_until else ():
        if not receipt.asks_for(other.kind):
            give = set_readiness if other.kind in READINESS else give_order
            receipt.answers.append(give(intake, other))


def _give(intake: Intake, order: Order) -> Answer:
    """Gives an order that came in time, though orders may have closed since."""
    game = intake.game
    answer = give_order(intake, order)
    if game.campaign.phase != Phase.ORDERS and not (intake.seat.reopened_until or answer.refusal):
        notify(ReviewChanged(game))
    return answer


def _ask_anew(intake: Intake, row: Proposal, waiting: list[Order]) -> None:
    """Asks about a proposal again, or sets it aside if it can no longer be an order.

    The turn has moved on since the question, so the text gets the reading that is left.
    """
    if row.state not in AWAITING_A_YES or row.state == ProposalState.PRIVATE:
        return
    if readings := legal_readings(intake.game, intake.seat, row.text):
        set_orders(row, [readings[0], *waiting])
        intake.receipt.question = proposal_view(intake.game, row)
    else:
        row.state = ProposalState.SET_ASIDE


def _send(intake: Intake, row: Proposal, kind: str) -> None:
    answer = send_note(intake, Order(kind, text=row.text))
    intake.receipt.answers.append(answer)
    if not answer.refusal and row.state != ProposalState.TAKEN:
        row.state, row.hidden = ProposalState.SENT, kind == "team"
        _forget_kept(intake.game, intake.seat, row.text)
        note_absence(intake.game, intake.seat)


def _decline(intake: Intake, row: Proposal) -> None:
    """Sends a declined proposal as a message, or sets it aside.

    Prose that is no argument is talk, unless the arbiter must not see it on a doubt.
    """
    if row.state == ProposalState.PROSE and not row.hidden:
        _send(intake, row, "message")
    else:
        set_aside(intake, row)
        intake.receipt.remarks.append(
            _("Then that text goes nowhere. Reply TEXTS to get it back.")
            if mail_only()
            else _("Then that text goes nowhere. It is kept on your orders page.")
        )


def _rewrite_of(game: Game, seat: Seat, old: str | None, text: str) -> Order | None:
    """Returns the order that gives a standing argument another text, and changes nothing else."""
    passage = next((p for p in game.standing if (p.author, p.text) == (seat.key, old)), None)
    if passage is None:
        return None
    targets = (passage.number, *(other.number for other in latest_published(game)), None)
    rewrites = (Order(passage.kind, target, text) for target in targets)
    return next((o for o in rewrites if try_orders(game, seat, o).number == passage.number), None)


def _forget_kept(game: Game, seat: Seat, text: str) -> None:
    kept = delete(KeptText).filter_by(person_id=seat.person_id, seat_id=seat.id, text=text)
    game.session.execute(kept.where(KeptText.why.in_(("loose", "displaced", "unfiled"))))
