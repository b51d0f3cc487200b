"""Text with no heading in a thread, where most of what is said is not meant for the game.

Banter gets no answer and is passed to nobody. What its author calls a move is proposed, as by
mail. What only reads like one is asked about too, but nothing waits for the answer.
"""

from collections.abc import Sequence
from typing import Literal

from pbem.db.order_tables import AWAITING_A_YES, Proposal, ProposalState
from pbem.engine.orders import Order
from pbem.engine.texts import MAX_TEXT_LENGTH
from pbem.orders.banter import is_banter
from pbem.orders.parser import Problem, Reading
from pbem.orders.talk import is_courtesy, is_question, split_courtesies, split_label
from pbem.services.intake import about_time, guesses
from pbem.services.intake.submission import Intake
from pbem.services.texts.proposals import proposals_of
from pbem.services.texts.readings import is_secret_step, legal_readings

# How surely some words are meant for the game, if they may be at all.
Sign = Literal["clear", "faint"] | None


def sign_of_prose(intake: Intake, reading: Reading) -> Sign:
    """Says whether submitting a text with no orders would come to anything, and changes nothing."""
    if about_time.order_in_prose(intake, reading.loose)[0]:
        return "faint"
    return _sign_of_argument(intake, reading.loose, (), ())


def take_prose(
    intake: Intake, text: str, orders: Sequence[Order], problems: Sequence[Problem]
) -> Proposal | None:
    """Returns the proposal that a post's loose text has become, unless it is banter."""
    if intake.policy.prose != "overhear":
        return None
    if not (sign := _sign_of_argument(intake, text, orders, problems)):
        return None
    guessed = (ProposalState.PROSE, ProposalState.OVERHEARD)
    rows = proposals_of(intake.game, intake.seat)
    earlier = next((row for row in rows if row.state in guessed and not row.hidden), None)
    state = ProposalState.PROSE if sign == "clear" else ProposalState.OVERHEARD
    return guesses.propose_argument(intake, text, earlier, state)


def _sign_of_argument(
    intake: Intake, text: str, orders: Sequence[Order], problems: Sequence[Problem]
) -> Sign:
    game, seat, names = intake.game, intake.seat, intake.names
    if is_courtesy(text, names) or len(text) > MAX_TEXT_LENGTH:
        return None
    if not guesses.may_argue(intake, orders) or is_secret_step(game, seat):
        return None
    story, _courtesies = split_courtesies(text, names)
    label, story = split_label(story, list(intake.keywords.values()), names)
    is_named = label or any(problem.meant and not problem.text for problem in problems)
    if not is_named and is_banter(story, names):
        return None
    if is_question(story, names) or not legal_readings(game, seat, story):
        return None
    if is_named or any(order.kind == "ready" for order in orders):
        return "clear"
    return "faint" if _is_worth_asking(intake, story) else None


def _is_worth_asking(intake: Intake, story: str) -> bool:
    """Says whether to ask about a guess: not over a surer question, nor again for a shorter text.

    So a talkative player is asked less and less.
    """
    rows = proposals_of(intake.game, intake.seat)
    if any(row.state in AWAITING_A_YES and row.state != ProposalState.OVERHEARD for row in rows):
        return False
    asked = (ProposalState.OVERHEARD, ProposalState.SET_ASIDE)
    return all(len(story) > len(row.text) for row in rows if row.state in asked)
