"""The arbiter's written commands. What cannot be undone waits until all the rest is right."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.db.tables import REVIEWING, Phase
from pbem.engine.orders import Order
from pbem.engine.protocol import Give
from pbem.engine.texts import fold
from pbem.engine.values import AND, ARBITER
from pbem.i18n import _
from pbem.orders.parser import Reading
from pbem.orders.replies import read_reply
from pbem.orders.talk import is_courtesy
from pbem.orders.vocabulary import STEERING
from pbem.reports.receipts import Answer, UnusedText
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.names import seat_named, seats_named, team_named
from pbem.services.core.prose import checked_prose
from pbem.services.intake.acceptance import settle_waiting_text
from pbem.services.intake.player_orders import send_note
from pbem.services.intake.steering_commands import steer
from pbem.services.intake.submission import Intake
from pbem.services.intake.world_orders import illustrate_narration
from pbem.services.seats.invitations import take_seat
from pbem.services.story import cutting
from pbem.services.talk.audiences import audiences
from pbem.services.texts.readings import try_orders
from pbem.services.turn import lifecycle, pacing
from pbem.services.turn.review import length_of
from pbem.services.views.obstacles import obstacles

_STEERING = tuple(keyword.kind for keyword in STEERING)
# These need no turn under review.
_RUNNING = ("start", "extend", "close", *_STEERING)
# A confirmed ending goes first, so that a PUBLISH beside it is not refused for lacking one.
_PUBLISHING = ("publish_and_end", "publish")
_FINAL = ("roll", *_PUBLISHING, "verdict")
_SETTLING = ("accept", "discard")
_CUTTING = ("trim", "blank")
# More than a greeting and a signature: it may be the story, with its keyword forgotten.
_STRAY_STORY_LENGTH = 200
_BETWEEN_NAMES = re.compile(r",? (?:and|y|e|&) | ?[,+] ?", re.I)


def take_from_arbiter(intake: Intake, reading: Reading, orders: Sequence[Order]) -> None:
    """Carries out each command and answers it in the receipt."""
    game, receipt = intake.game, intake.receipt
    take_seat(game, intake.seat)
    for problem in reading.problems:
        kept_id = intake.keep("refused", problem.text)
        receipt.faults.append(UnusedText(problem.text, kept_id, problem.line, problem.message))
    receipt.left_out += [cut.text for cut in intake.submission.cuts]
    receipt.left_out += [reading.unread] if reading.unread else []
    if command := _answer_about_held_mail(intake, reading):
        orders = [command]
    else:
        _take_prose(intake, reading, orders)
    accepted: list[Order] = []
    for order in sorted(orders, key=_place):
        try:
            if order.kind in _SETTLING:
                settle_waiting_text(intake, order, _is_current(intake))
                continue
            _check_occasion(intake, order)
            if order.kind in _STEERING:
                order = steer(intake, order)
            elif order.kind in _RUNNING:
                _move_clock(game, order)
            elif order.kind in _CUTTING:
                cut = cutting.trim if order.kind == "trim" else cutting.blank
                cut(game, order.target, _passage(game, order))
            elif order.kind in _FINAL:
                _finish(intake, order)
            else:
                order = _resolved(intake, order)
                names = game.players_by_name
                game.carry_out(Give(ARBITER, order, earlier=tuple(accepted), names=names))
                accepted.append(order)
            receipt.answers.append(Answer(order))
            if order.kind == "narrate":
                illustrate_narration(intake)
        except RefusedError as refusal:
            intake.keep("refused", order.text)
            receipt.answers.append(Answer(order, " ".join(refusal.args)))


def _answer_about_held_mail(intake: Intake, reading: Reading) -> Order | None:
    """Returns the command that a plain yes or no to the notice of a held mail amounts to."""
    answered = intake.submission.answered
    topic, _space, number = (answered.question or "" if answered else "").partition(" ")
    reply = read_reply(intake.submission.text, (), intake.names) if topic == "held" else None
    if reply is None or reply.verdict is None or reading.orders:
        return None
    return Order("accept" if reply.verdict == "yes" else "discard", int(number))


def _place(order: Order) -> int:
    """Returns the rank by which an arbiter's commands are sorted.

    A text must be accepted before it can be rated, and everything rated before the roll.
    """
    if order.kind in _FINAL:
        return 1 + _FINAL.index(order.kind)
    return -1 if order.kind in _SETTLING else 0


def _take_prose(intake: Intake, reading: Reading, orders: Sequence[Order]) -> None:
    """Sends on or keeps the arbiter's text that has no heading.

    A plain answer to a message goes to the same people, unless it may be the turn's story.
    """
    text, answered = reading.loose, intake.submission.answered
    if not text:
        return
    audience = answered.audience if answered and answered.kind != "digest" else None
    rules = reading.problems or any(
        o.kind not in (*_RUNNING, *_SETTLING, *_CUTTING) for o in orders
    )
    if orders and is_courtesy(text, intake.names):
        intake.receipt.left_out.append(text)
    elif audience in audiences(intake.game, intake.seat) and not rules:
        answer = send_note(intake, Order("message", text=text), audience)
        kept_id = intake.keep("refused", text) if answer.refusal else None
        intake.receipt.answers.append(replace(answer, kept_id=kept_id))
    else:
        intake.receipt.loose = UnusedText(text, intake.keep("loose", text))


def _is_current(intake: Intake) -> bool:
    """Says whether the mail that is being answered, if any, was about the turn in play."""
    answered, campaign = intake.submission.answered, intake.game.campaign
    if answered is None:
        return True
    # A correction gives a turn's number to another state of play.
    is_outdated = campaign.rewound_at and answered.written_at < campaign.rewound_at
    return answered.turn == intake.game.status.turn and not is_outdated


def _check_occasion(intake: Intake, order: Order) -> None:
    phase, answered = intake.game.campaign.phase, intake.submission.answered
    # A passage says by itself which text is meant.
    if order.kind in _CUTTING:
        return
    if not _is_current(intake):
        raise RefusedError(_("It answers a mail about an earlier turn. Answer this one instead."))
    if intake.overtaken:
        raise RefusedError(_("A mail that you wrote later came first. Answer this one to insist."))
    # The life cycle has its own guards for these.
    if order.kind in ("verdict", *_RUNNING):
        return
    if phase not in REVIEWING:
        raise RefusedError(_("No turn awaits your review just now."))
    if answered and answered.phase not in REVIEWING:
        raise RefusedError(
            _("It answers a mail from before orders closed. Answer this one instead.")
        )


def _move_clock(game: Game, order: Order) -> None:
    if order.kind == "start":
        lifecycle.start(game)
    elif order.kind == "extend":
        pacing.extend(game, length_of(str(order.details["duration"])))
    elif uncalled := pacing.close_early(game):
        raise RefusedError(uncalled)


def _finish(intake: Intake, order: Order) -> None:
    game, receipt = intake.game, intake.receipt
    if receipt.flawed:
        raise RefusedError(
            _("Held back, because something else in your mail needs mending.")
            if intake.submission.reply_to
            else _("Held back, because something else in your request needs mending.")
        )
    if order.kind == "verdict":
        reason = checked_prose(order.text, required=False)
        lifecycle.conclude(game, _winner(game, order.name or ""), reason)
        return
    if obstacles(game):
        raise RefusedError(_("Held back until you give what is listed below as missing."))
    stray = receipt.loose and len(receipt.loose.text) > _STRAY_STORY_LENGTH
    if order.kind in _PUBLISHING and stray and not receipt.asks_for("narrate"):
        raise RefusedError(
            _(
                "Held back: your mail has text under no keyword. "
                "If it is the story, put NARRATE above it."
            )
        )
    if game.campaign.phase != Phase.NARRATION:
        lifecycle.roll(game)
    # The roll stands even if this is refused, or a refusal would be a look at the dice.
    if order.kind in _PUBLISHING:
        lifecycle.publish(game, may_end=order.kind == "publish_and_end")


def _passage(game: Game, order: Order) -> str:
    """Returns the passage that a command quotes.

    What stands before a colon is the author's name, or else the passage's own start.
    """
    is_part_of_it = order.name and not seats_named(order.name, game.players)
    return f"{order.name}: {order.text}" if is_part_of_it else order.text


def _winner(game: Game, name: str) -> str:
    declared = {fold(winner): winner for winner in game.ruleset.winners(game.position)}

    def one(typed: str) -> str | None:
        found = declared.get(fold(typed)) or team_named(game, typed)
        return found or seat_named(typed, game.players)

    several = (one(part) or part for part in _BETWEEN_NAMES.split(name))
    return one(name) or AND.join(dict.fromkeys(several))


def _resolved(intake: Intake, order: Order) -> Order:
    """Returns the order with numbers and seats in place of the names in it."""
    game = intake.game
    if order.name is not None and not intake.keywords[order.kind].own_name:
        found = team_named(game, order.name, partly=False) or seat_named(order.name, game.players)
        order = replace(order, name=found or team_named(game, order.name) or order.name)
    details = dict(order.details)
    if (name := details.pop("author", None)) is None:
        return order
    authors = seats_named(str(name), game.players)
    aimed = [
        replace(order, target=passage.number, details=details)
        for passage in game.standing
        if passage.author in authors and passage.number
    ]
    fitting = [o for o in aimed if try_orders(game, intake.seat, o).refusal is None] or aimed
    if len(fitting) != 1:
        choices = ", ".join(f"#{other.target}" for other in fitting) or "—"
        raise RefusedError(
            _(
                "“%(name)s” does not tell which argument you mean. It could be: %(choices)s.",
                name=name,
                choices=choices,
            )
        )
    return fitting[0]
