"""Turning what we would have to guess at into proposals, and talk into messages."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.db.order_tables import Proposal, ProposalState
from pbem.db.tables import Phase
from pbem.engine.orders import Order
from pbem.engine.texts import MAX_TEXT_LENGTH, text_id
from pbem.i18n import _
from pbem.orders.talk import (
    answer_to_invitation,
    is_courtesy,
    is_excuse,
    is_question,
    split_afterthought,
    split_courtesies,
    split_label,
)
from pbem.reports.reach import mail_only
from pbem.reports.receipts import Answer, UnusedText
from pbem.services.core.channel import notify
from pbem.services.intake.player_orders import mark_present, send_note, why_not_in_time
from pbem.services.intake.submission import UNADDRESSED, Intake
from pbem.services.intake.talking import ask_for_addressee
from pbem.services.notices.announcements import LateTextArrived, SeatDeclined
from pbem.services.seats.invitations import take_seat
from pbem.services.talk.audiences import audiences, kind_of, team_audience
from pbem.services.texts.proposals import add_proposal, orders_of, proposal_view, proposals_of
from pbem.services.texts.readings import is_secret_step, legal_readings, try_orders

# An answer to an invitation says more than yes or no once it has this many words.
_WORDS_OF_AN_ANSWER = 8
# Past this many, it is a first argument, whatever it starts with.
_WORDS_OF_AN_ARGUMENT = 25


def propose(intake: Intake, state: ProposalState, reading: Order) -> Proposal:
    """Keeps a text with its likeliest reading, and has the receipt ask about it."""
    game, seat = intake.game, intake.seat
    is_argument = reading.kind not in ("team", "message")
    hidden = state == ProposalState.PRIVATE or not is_argument or _is_private(intake)
    row = add_proposal(game, seat, state, reading.text, [reading], hidden=hidden, in_time=True)
    intake.keep("loose", reading.text)
    if is_argument and state != ProposalState.OVERHEARD:
        mark_present(intake)
        take_seat(game, seat)
    # What decides the turn is asked before what is only an aside.
    asked = intake.receipt.question
    if asked is None or (asked.state == ProposalState.PRIVATE and is_argument):
        intake.receipt.question = proposal_view(game, row)
    return row


def offer_late_order(intake: Intake, order: Order) -> bool:
    """Lets the arbiter know of an argument that came late, if they could still take it."""
    game, seat, keyword = intake.game, intake.seat, intake.keywords.get(order.kind)
    if not (keyword and order.text and game.may_change_orders) or keyword.secret:
        return False
    if try_orders(game, seat, order).refusal or is_secret_step(game, seat):
        return False
    is_new = all(row.text != order.text for row in proposals_of(game, seat))
    add_proposal(game, seat, ProposalState.LATE, order.text, [order], hidden=False, in_time=False)
    if is_new:
        notify(LateTextArrived(game, seat, text=order.text))
    return True


def take_prose(intake: Intake, text: str, orders: Sequence[Order]) -> Proposal | None:
    """Finds a place for a player's text that has no heading. Returns it, if it is a proposal."""
    game, seat, answered = intake.game, intake.seat, intake.submission.answered
    if audience := _audience(intake):
        if _may_be_for_no_rival(intake, text, orders) and (
            row := propose_argument(intake, text, None)
        ):
            return row
        if not (orders and is_courtesy(text, intake.names)):
            _pass_on(intake, text, audience)
        return None
    if _answers_invitation(intake) and _take_answer_to_invitation(intake, text, orders):
        return None
    if is_courtesy(text, intake.names) and (orders or intake.receipt.answers):
        intake.receipt.left_out.append(text)
        return None
    if len(text) > MAX_TEXT_LENGTH:
        limit = _("Shorten the text to %(limit)s characters.", limit=MAX_TEXT_LENGTH)
        intake.receipt.faults.append(UnusedText(text, intake.keep("refused", text), 1, limit))
        return None
    is_talk = is_courtesy(text, intake.names) or is_question(text, intake.names) or is_excuse(text)
    if not is_talk and may_argue(intake, orders):
        rows = proposals_of(game, seat)
        earlier = next((r for r in rows if r.state == ProposalState.PROSE and r.orders), None)
        is_open = earlier and orders_of(earlier)[0].kind not in ("team", "message")
        if earlier and is_open and _adds_to(intake, earlier, text):
            return None
        if row := propose_argument(intake, text, earlier if is_open else None):
            return row
    if _may_be_for_a_player(intake):
        ask_for_addressee(intake, text)
    elif any(order.kind == "team" for order in orders):
        _pass_on(intake, text, team_audience(seat))
    elif answered and answered.is_team_talk:
        propose(intake, ProposalState.PROSE, Order("team", text=text))
    elif is_courtesy(text, intake.names) or not is_secret_step(game, seat):
        _pass_on(intake, text, None)
    elif is_talk:
        propose(intake, ProposalState.PROSE, Order("message", text=text))
    elif readings := [r for r in legal_readings(game, seat, text) if r.name]:
        propose(intake, ProposalState.PROSE, replace(readings[0], text=text))
    else:
        # It may well be a vote, so nothing steers it to the arbiter.
        add_proposal(game, seat, ProposalState.SET_ASIDE, text, hidden=True, in_time=True)
        intake.receipt.loose = UnusedText(text, intake.keep("loose", text))
        intake.receipt.remarks.append(
            _("This step is secret, so nobody else has seen your text, and it does not count.")
            + " "
            + _("If it is a message, reply “for the arbiter”.")
        )
    return None


def may_argue(intake: Intake, orders: Sequence[Order]) -> bool:
    """Says whether the player owes an argument, and has sent nothing else in its place."""
    game, seat, asked = intake.game, intake.seat, intake.receipt.question
    return (
        seat.key in game.status.awaited
        and seat.ready_turn != game.status.turn
        and not why_not_in_time(intake)
        and not any(passage.author == seat.key for passage in game.standing)
        and not any(order.kind == "pass" for order in orders)
        and (asked is None or asked.state == ProposalState.PRIVATE)
    )


def _adds_to(intake: Intake, earlier: Proposal, text: str) -> bool:
    """Takes an afterthought or an unclear answer. Returns whether it is one."""
    story, _courtesies = split_courtesies(text, intake.names)
    if added := split_afterthought(story):
        earlier.text = f"{earlier.text}\n\n{added[:1].upper()}{added[1:]}"[:MAX_TEXT_LENGTH]
        intake.keep("loose", earlier.text)
    elif len(story.split()) < min(_WORDS_OF_AN_ANSWER, len(earlier.text.split()) - 2):
        intake.receipt.loose = UnusedText(text, intake.keep("loose", text))
        intake.receipt.remarks.append(_("I did not understand your answer, so I ask again."))
    else:
        return False
    intake.receipt.question = proposal_view(intake.game, earlier)
    return True


def propose_argument(
    intake: Intake, text: str, earlier: Proposal | None, state: ProposalState = ProposalState.PROSE
) -> Proposal | None:
    """Proposes the text without its greeting, label and farewell, in place of an earlier try."""
    story, pieces = split_courtesies(text, intake.names)
    label, story = split_label(story, list(intake.keywords.values()), intake.names)
    readings = legal_readings(intake.game, intake.seat, story, label=label)
    if not readings:
        return None
    if earlier and earlier.text != story:
        earlier.state = ProposalState.SET_ASIDE
        intake.receipt.remarks.append(
            _("Your earlier text no longer counts. Reply TEXTS to get it back.")
            if mail_only()
            else _("Your earlier text is dropped, and kept on your orders page.")
        )
    row = propose(intake, state, replace(readings[0], text=story))
    leave_out(intake, [*pieces, label] if label else pieces, story, text)
    return row


def leave_out(intake: Intake, pieces: Sequence[str], host: str | None, restored: str) -> None:
    """Shows in the receipt what was taken out of `host`, and lets one word make it `restored`."""
    intake.receipt.left_out += pieces
    if not pieces:
        return
    text = "\n\n".join(pieces)
    intake.keep("loose", text)
    if host and intake.policy.proposes and intake.game.may_change_orders:
        state = ProposalState.LEFT_OUT
        row = add_proposal(intake.game, intake.seat, state, text, hidden=True, in_time=True)
        row.cut_from, row.restored = text_id(host), restored
        intake.receipt.may_restore = True


def decline_seat(intake: Intake, text: str) -> None:
    """Tells the arbiter that the person does not want the seat. It stays theirs until replaced."""
    game, seat = intake.game, intake.seat
    if game.campaign.phase == Phase.LOBBY:
        seat.accepted = False
    notify(SeatDeclined(game, seat, text=text))
    intake.keep("loose", text)
    intake.receipt.answers.append(Answer(Order("decline")))


def _audience(intake: Intake) -> str | None:
    """Returns those whom the answered mail was among, if it carried a note of this campaign."""
    answered = intake.submission.answered
    # A digest's notes may be another campaign's.
    if answered is None or answered.kind == "digest":
        return None
    # If the other player has left, the answer is refused, and goes to nobody else.
    if kind_of(answered.audience) == "pair":
        return answered.audience
    return answered.audience if answered.audience in audiences(intake.game, intake.seat) else None


def _may_be_for_no_rival(intake: Intake, text: str, orders: Sequence[Order]) -> bool:
    """Says whether it may be the argument that the receipt of a message to a rival asked for."""
    game, answered = intake.game, intake.submission.answered
    return (
        not game.ruleset.manner.has_teams
        and answered is not None
        and (answered.kind, kind_of(answered.audience)) == ("receipt", "pair")
        and len(text.split()) >= _WORDS_OF_AN_ANSWER
        and not is_question(text, intake.names)
        and may_argue(intake, orders)
    )


def _may_be_for_a_player(intake: Intake) -> bool:
    """Says whether text with no heading came with, or follows up, a message to another player."""
    answered = intake.submission.answered
    follows_up = answered is not None and kind_of(answered.audience) == UNADDRESSED
    return follows_up or kind_of(intake.receipt.audience) in ("pair", UNADDRESSED)


def _is_private(intake: Intake) -> bool:
    answered = intake.submission.answered
    is_between_players = answered is not None and answered.is_between_players
    return is_between_players or is_secret_step(intake.game, intake.seat)


def _pass_on(intake: Intake, text: str, audience: str | None) -> None:
    """Delivers a message, and remembers it in case it was meant as an argument after all."""
    game, seat = intake.game, intake.seat
    order = Order("team" if audience == team_audience(seat) else "message", text=text)
    answer = send_note(intake, order, audience)
    if answer.refusal:
        answer = replace(answer, kept_id=intake.keep("refused", text))
    elif game.may_change_orders and not is_courtesy(text, intake.names):
        story, _courtesies = split_courtesies(text, intake.names)
        if legal_readings(game, seat, story, replacing=True):
            in_time = not why_not_in_time(intake)
            hidden = audience is not None and kind_of(audience) not in ("seat", "table")
            row = add_proposal(
                game, seat, ProposalState.SENT, story, hidden=hidden, in_time=in_time
            )
            # A remark is not worth the offer to replace an argument with it.
            additions = legal_readings(game, seat, story)
            may_be_meant = additions or len(story.split()) >= _WORDS_OF_AN_ANSWER
            if (
                in_time
                and may_be_meant
                and not (is_question(text, intake.names) or is_excuse(text))
            ):
                offer = proposal_view(game, row)
                intake.receipt.convertible = replace(offer, readings=additions or offer.readings)
                intake.receipt.would_replace = not additions
    intake.receipt.answers.append(answer)


def _answers_invitation(intake: Intake) -> bool:
    answered, in_lobby = intake.submission.answered, intake.game.campaign.phase == Phase.LOBBY
    return in_lobby or bool(answered and answered.kind == "invitation")


def _take_answer_to_invitation(intake: Intake, text: str, orders: Sequence[Order]) -> bool:
    """Accepts or declines the seat. Returns whether that is all there is to do with the text."""
    game, seat, receipt = intake.game, intake.seat, intake.receipt
    said, length = answer_to_invitation(text, intake.names), len(text.split())
    may_be_an_argument = seat in game.awaited and not is_courtesy(text, intake.names)
    if may_be_an_argument and (not said or length > _WORDS_OF_AN_ARGUMENT):
        return False
    has_played = seat.accepted and game.campaign.phase != Phase.LOBBY
    if said == "declines" and not (orders or has_played):
        decline_seat(intake, text)
        return True
    if said == "agrees" or not (said or seat.accepted):
        take_seat(game, seat)
        if not any(order.kind == "ready" for order in orders):
            receipt.answers.append(Answer(Order("seat")))
        if length <= _WORDS_OF_AN_ANSWER and "?" not in text:
            return True
    _pass_on(intake, text, None)
    return True
