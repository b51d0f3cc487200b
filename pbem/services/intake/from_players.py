"""Deciding what each piece of a player's submission is: an order, a proposal or a message."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.db.order_tables import Proposal, ProposalState
from pbem.db.tables import Phase
from pbem.engine.keywords import Keyword
from pbem.engine.orders import Order
from pbem.engine.texts import text_id
from pbem.i18n import _
from pbem.orders.parser import Problem, Reading
from pbem.orders.privacy import aside_warning
from pbem.orders.replies import Reply, read_reply
from pbem.orders.reply_keywords import REPLY_KINDS
from pbem.orders.talk import is_courtesy
from pbem.reports.reach import mail_only
from pbem.reports.receipts import Answer, UnusedText
from pbem.services.intake import about_time, guesses, overhearing, sending_ahead, settling
from pbem.services.intake.player_orders import (
    READINESS,
    give_order,
    send_note,
    set_readiness,
    why_not_in_time,
)
from pbem.services.intake.submission import Intake
from pbem.services.seats.invitations import take_seat
from pbem.services.texts.ahead import change_ahead
from pbem.services.texts.proposals import orders_of, proposals_of, set_orders
from pbem.services.texts.readings import legal_readings, nearest_reading, targets_by_author

# The mails that ask for a turn's orders.
_CALLS = ("call", "reminder", "sent_back", "closed", "digest")
_FIRST_CLAUSE = re.compile(r"[^.,;:!\n]*[.,;:!\n]+")
_RESERVATION = re.compile(r"\b(?:pero|aunque|salvo|excepto|cambia|but|though|except|change)", re.I)
# After "Sí," a longer remark on the same line is more likely an argument that starts so.
_WORDS_OF_A_REMARK = 15


def take_short_reply(intake: Intake) -> bool:
    """Settles a proposal, if the whole text is a reply about one. Returns whether it was."""
    if verdict := sending_ahead.answer_to_offer(intake):
        if verdict == "yes":
            take_from_player(intake, Reading((), (), ""), [Order("ahead")])
        else:
            change_ahead(intake.seat, offered=None)
            intake.receipt.remarks.append(
                _("Then that text goes nowhere. Reply TEXTS to get it back.")
                if mail_only()
                else _("Then that text goes nowhere. It is kept on your orders page.")
            )
        return True
    reply = read_reply(intake.submission.text, list(intake.keywords.values()), intake.names)
    return reply is not None and _settle(intake, reply)


def take_from_player(intake: Intake, reading: Reading, orders: Sequence[Order]) -> None:
    """Answers each piece in the receipt: orders first, and readiness last."""
    loose = _after_reply(intake, reading.loose)
    remark, loose = about_time.order_in_prose(intake, loose)
    orders = [*orders, remark] if remark else orders
    orders, loose = sending_ahead.with_text_above(intake, orders, loose)
    orders = about_time.take_about_time(intake, orders)
    is_stale = _is_stale(intake, orders)
    made: list[Proposal | None] = []
    waiting = [order for order in orders if order.kind in READINESS]
    for order in orders:
        if is_stale and not order.text and order not in waiting and order.kind != "restore":
            waiting.insert(0, order)
        elif order not in waiting:
            made.append(_take_order(intake, order, is_stale))
    made += [_take_problem(intake, problem, reading) for problem in reading.problems]
    if loose and intake.policy.prose == "understand":
        made.append(guesses.take_prose(intake, loose, orders))
    elif loose and (overheard := overhearing.take_prose(intake, loose, orders, reading.problems)):
        made.append(overheard)
    elif loose:
        intake.receipt.loose = UnusedText(loose, intake.keep("loose", loose))
    proposals = [row for row in made if row]
    _leave_out(intake, reading, proposals)

    for order in [order for order in waiting if order.kind == "unready"]:
        # WAIT can do no harm, so it waits for nothing.
        waiting.remove(order)
        _answer(intake, _take_readiness(intake, order, is_stale=False))
    asked = [row for row in proposals if row.state != ProposalState.PRIVATE]
    if asked and not intake.receipt.faults:
        # They must not close the turn on a text that is still in doubt.
        set_orders(asked[-1], [*orders_of(asked[-1]), *waiting])
        if any(order.kind in READINESS for order in waiting):
            intake.receipt.remarks.append(_("You will count as ready as soon as you say yes."))
    else:
        for order in waiting:
            _answer(intake, _take_readiness(intake, order, is_stale))
    sending_ahead.offer_ahead(intake, ready=any(order.kind == "ready" for order in orders))
    settling.set_aside_outdated(intake, min((row.id for row in proposals), default=None))


def find_example(intake: Intake) -> None:
    """Gives the receipt an order that would work, if the player still has one to send."""
    game, seat, receipt = intake.game, intake.seat, intake.receipt
    has_argued = any(passage.author == seat.key for passage in game.standing)
    if receipt.question or seat not in game.awaited or game.ruleset.manner.orders_accumulate:
        return
    if any(answer.order.kind in (*about_time.KINDS, *REPLY_KINDS) for answer in receipt.answers):
        return
    # A message that was refused is no argument in the making.
    if any(answer.refusal and answer.is_talk for answer in receipt.answers):
        return
    unsent = [a.order.text for a in receipt.answers if a.refusal] + [f.text for f in receipt.faults]
    text = next(filter(None, unsent), "")
    readings = legal_readings(game, seat, text or "…") if text or not has_argued else []
    receipt.example = replace(readings[0], text=text) if readings else None


def _settle(intake: Intake, reply: Reply) -> bool:
    if any(kind in about_time.KINDS for kind in reply.kinds):
        return False
    named = [intake.keywords.get(kind) for kind in reply.kinds if kind not in READINESS]
    # "RETIRAR #4" and "PASO" are orders of their own.
    if len(named) > 1 or any(k and k.text == "none" and not _is_asked(intake, k) for k in named):
        return False
    if "pass" in reply.kinds or not (named or reply.verdict or reply.target or reply.author):
        return False
    row = settling.proposal_meant(intake, reply)
    if row is None:
        answered = intake.submission.answered
        if answered is None or not answered.question or reply.kinds:
            return False
        intake.receipt.remarks.append(_("That question is no longer open, so nothing has changed."))
        return True
    settling.settle(intake, row, reply)
    settling.set_aside_outdated(intake)
    return True


def _is_asked(intake: Intake, keyword: Keyword) -> bool:
    """Says whether a keyword that takes no text can be an answer about a proposal."""
    rows = proposals_of(intake.game, intake.seat)
    return keyword.kind == "restore" or any(
        r.orders and r.orders[0]["kind"] == keyword.kind for r in rows
    )


def _after_reply(intake: Intake, loose: str) -> str:
    """Settles the proposal that loose text starts by answering, and returns the rest of it."""
    answered, keywords = intake.submission.answered, list(intake.keywords.values())
    if intake.policy.prose != "understand" or not (loose and answered and answered.question):
        return loose
    ends = [found.end() for found in _FIRST_CLAUSE.finditer(loose[:200])]
    for end in (len(loose), *reversed(ends)):
        reply, rest = read_reply(loose[:end], keywords, intake.names), loose[end:].strip()
        is_apart = "\n" in loose[end - 1 : end + 1] or len(rest.split()) <= _WORDS_OF_A_REMARK
        if reply is None or not is_apart or _RESERVATION.search(rest):
            continue
        # "No, la barca se hunde" is an argument.
        if reply.verdict == "no" and rest and not reply.kinds and loose[end - 1] == ",":
            break
        if _settle(intake, reply):
            return rest
    return loose


def _is_stale(intake: Intake, orders: Sequence[Order]) -> bool:
    """Says whether these orders answer an earlier turn's call, and name nothing of this one."""
    game, answered = intake.game, intake.submission.answered
    turn = game.status.turn
    if not (answered and answered.kind in _CALLS and answered.turn and answered.turn < turn):
        return False
    if why_not_in_time(intake) or intake.seat.key not in game.status.acting:
        return False
    if re.search(rf"\bturno? #?{turn}\b", intake.submission.text[:200], re.I):
        return False
    present = {reading.target for reading in legal_readings(game, intake.seat, "…", True)}
    present |= {passage.number for passage in game.standing if passage.author == intake.seat.key}
    return not any(_aimed(intake, order).target in present - {None} for order in orders)


def _aimed(intake: Intake, order: Order) -> Order:
    """Returns the order with the number of its target, if what it says fits just one."""
    targets = targets_by_author(intake.game, order) if "author" in order.details else []
    if order.kind == "withdraw" and order.target is None:
        targets = [p.number for p in intake.game.standing if p.author == intake.seat.key]
    return replace(order, target=targets[0], details={}) if len(targets) == 1 else order


def _take_order(intake: Intake, order: Order, is_stale: bool) -> Proposal | None:
    """Records or refuses one order, or returns the proposal that it has become."""
    game, seat, policy = intake.game, intake.seat, intake.policy
    keyword, order = intake.keywords.get(order.kind), _aimed(intake, order)
    if intake.is_exposed(order.kind):
        _answer(intake, Answer(order, _in_public()))
    elif order.kind in ("team", "message"):
        _answer(intake, send_note(intake, order))
    elif order.kind == "restore":
        settling.restore(intake)
    elif lateness := why_not_in_time(intake):
        if policy.proposes and guesses.offer_late_order(intake, order):
            lateness += " " + _("The arbiter has been told, and may still take it.")
        _answer(intake, Answer(order, lateness))
    elif is_stale and policy.proposes and not (keyword and keyword.secret):
        readings = legal_readings(game, seat, order.text)
        fits = any(r.kind == order.kind and order.target in (None, r.target) for r in readings)
        reading = order if fits and not (keyword and keyword.answers) else None
        if reading := reading or nearest_reading(game, seat, order):
            return guesses.propose(intake, ProposalState.STALE, reading)
        _answer(intake, Answer(order, _stale()))
    elif is_stale:
        _answer(intake, Answer(order, _stale()))
    else:
        return _give_or_propose(intake, order)
    return None


def _give_or_propose(intake: Intake, order: Order) -> Proposal | None:
    game, keyword = intake.game, intake.keywords.get(order.kind)
    if name := order.details.get("author"):
        unclear = _("“%(name)s” does not tell which one you answer. Give its number.", name=name)
        answer = Answer(order, unclear)
    else:
        answer = give_order(intake, order)
    is_argument = keyword is not None and keyword.argument and order.text
    reading = nearest_reading(game, intake.seat, order) if answer.refusal and is_argument else None
    if reading is None or intake.overtaken or answer.refusal is None:
        _answer(intake, answer)
        return None
    if not intake.policy.proposes:
        mend = _("It would be taken as %(order)s.", order=game.heading(reading))
        _answer(intake, replace(answer, refusal=f"{answer.refusal} {mend}"))
        return None
    if order.target is None and reading.kind == order.kind:
        return guesses.propose(intake, ProposalState.UNCLEAR, reading)
    # The question shows the text, so the refusal need not.
    intake.receipt.answers.append(replace(answer, order=replace(order, text="")))
    return guesses.propose(intake, ProposalState.REFUSED, reading)


def _take_problem(intake: Intake, problem: Problem, reading: Reading) -> Proposal | None:
    game, seat, meant = intake.game, intake.seat, problem.meant
    is_exposed = problem.private and intake.policy.is_public
    if is_exposed and problem.message == aside_warning():
        # A postscript in a thread is no secret, and no fault.
        intake.receipt.left_out.append(problem.text)
        intake.keep("loose", problem.text)
        return None
    if is_exposed or (meant and intake.is_exposed(meant.kind)):
        problem = replace(problem, message=_in_public())
    elif meant and problem.text and intake.policy.proposes:
        if problem.private:
            return _ask_about_aside(intake, problem, meant, reading)
        meant = replace(meant, text=problem.text)
        if not why_not_in_time(intake) and (nearest := nearest_reading(game, seat, meant)):
            return guesses.propose(intake, ProposalState.UNCLEAR, nearest)
    # A keyword below its text is no fault: the text is shown back, to be confirmed.
    is_read = intake.policy.prose == "understand" or intake.receipt.question
    names_the_prose = meant and not problem.text and is_read
    if not (
        names_the_prose and not is_courtesy(reading.loose, intake.names) and not reading.orders
    ):
        kept_id = intake.keep("refused", problem.text)
        intake.receipt.faults.append(
            UnusedText(problem.text, kept_id, problem.line, problem.message)
        )
    return None


def _ask_about_aside(
    intake: Intake, problem: Problem, meant: Order, reading: Reading
) -> Proposal | None:
    has_team = intake.game.team_of(intake.seat)
    audience = "team" if has_team and meant.kind != "message" else "message"
    row = guesses.propose(intake, ProposalState.PRIVATE, Order(audience, text=problem.text))
    above = [order.text for order in reading.orders if order.text and order.line < problem.line]
    if host := (above[-1] if above else reading.loose):
        row.cut_from, row.restored = text_id(host), f"{host}\n\n{problem.text}"
        if intake.receipt.question and intake.receipt.question.id == row.id:
            intake.receipt.question = replace(intake.receipt.question, may_restore=True)
    return row


def _take_readiness(intake: Intake, order: Order, is_stale: bool) -> Answer:
    game, seat, answered = intake.game, intake.seat, intake.submission.answered
    is_invited = answered is not None and answered.kind == "invitation"
    if game.campaign.phase == Phase.LOBBY and order.kind == "pass" and is_invited:
        guesses.decline_seat(intake, intake.submission.text)
        return intake.receipt.answers.pop()
    if game.campaign.phase == Phase.LOBBY or (is_invited and seat.key not in game.status.acting):
        return Answer(Order("seat"))
    if refusal := _stale() if is_stale else why_not_in_time(intake):
        return Answer(order, refusal)
    return set_readiness(intake, order)


def _in_public() -> str:
    if mail_only():
        return _("Others can read it there, so it was not taken. Send it by mail.")
    return _("Others can read it there, so it was not taken. Send it by mail or on the web.")


def _stale() -> str:
    return _("It answers a mail about an earlier turn. Answer this one instead.")


def _answer(intake: Intake, answer: Answer) -> None:
    """Puts an answer in the receipt. Whoever sends an order has accepted their seat."""
    if answer.refusal:
        answer = replace(answer, kept_id=intake.keep("refused", answer.order.text))
    if answer.order.kind != "decline":
        take_seat(intake.game, intake.submission.scribe or intake.seat)
    intake.receipt.answers.append(answer)


def _leave_out(intake: Intake, reading: Reading, proposals: Sequence[Proposal]) -> None:
    """Tells of each signature, footer or quotation, with the text that it was cut from."""
    hosts = [(a.order.line, a.order.text) for a in intake.receipt.recorded if a.number]
    hosts += [(0, row.text) for row in proposals if row.state != ProposalState.PRIVATE]
    pieces: dict[str | None, list[str]] = {}
    cuts = [(cut.line, cut.text) for cut in intake.submission.cuts if not cut.is_stock]
    intake.receipt.left_out += [cut.text for cut in intake.submission.cuts if cut.is_stock]
    cuts += [(len(intake.submission.text), reading.unread)] if reading.unread else []
    for line, text in cuts:
        above = [host for host in hosts if host[0] <= line and host[1]]
        pieces.setdefault(max(above)[1] if above else None, []).append(text)
    for host, texts in pieces.items():
        guesses.leave_out(intake, texts, host, "\n\n".join([host or "", *texts]))
