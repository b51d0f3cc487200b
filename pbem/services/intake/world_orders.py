"""Mailed keywords that furnish the world: descriptions, portraits, the map and the like."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pbem.db.tables import Phase
from pbem.db.world_tables import Attachment, Character, Purpose
from pbem.engine.orders import Order
from pbem.i18n import _
from pbem.orders.parser import Reading
from pbem.orders.talk import is_courtesy, is_excuse, is_question, split_courtesies
from pbem.orders.world_keywords import WORLD_KINDS
from pbem.reports.reach import mail_only
from pbem.reports.receipts import Answer
from pbem.services.core.errors import RefusedError
from pbem.services.core.names import team_named
from pbem.services.intake.submission import Intake
from pbem.services.seats.invitations import take_seat
from pbem.services.story import characters, pictures, showing
from pbem.services.story.team_objectives import set_team_objective
from pbem.services.views.world_view import picture_of

_WORDS_OF_A_COVERING_NOTE = 15


def take_world_orders(intake: Intake, orders: Sequence[Order]) -> list[Order]:
    """Carries out the orders about the world, at any time, and returns the others.

    Each keyword that needs a picture takes the mail's next one.
    """
    intake.unused_pictures = list(intake.submission.pictures)
    for order in orders:
        if order.kind in WORLD_KINDS:
            _answer(intake, order, _ACTS[order.kind])
    return [order for order in orders if order.kind not in WORLD_KINDS]


def without_covering_note(intake: Intake, reading: Reading) -> Reading:
    """Leaves out the "Here is my photo" above a portrait, which would be taken for an argument."""
    note, answered = reading.loose, intake.submission.answered
    is_about_world = {order.kind in WORLD_KINDS for order in reading.orders} == {True}
    is_answer = answered and (answered.question or answered.audience)
    if not (note and is_about_world) or is_answer or len(note.split()) > _WORDS_OF_A_COVERING_NOTE:
        return reading
    if is_question(note, intake.names) or is_excuse(note):
        return reading
    intake.keep("loose", note)
    intake.receipt.left_out.append(note)
    return replace(reading, loose="")


def illustrate_narration(intake: Intake) -> None:
    """Adds to the report the pictures of an arbiter's mail that no keyword has taken."""
    # They may be those of a keyword that was not understood.
    if intake.receipt.faults:
        return
    for _each in intake.unused_pictures[: pictures.PER_TURN + 1]:
        _answer(intake, Order("world_picture"), _illustrate)


def tell_of_unused_pictures(intake: Intake) -> None:
    """Says in the receipt how a picture that went nowhere could be used."""
    if intake.unused_pictures and intake.seat.arbitrates:
        intake.receipt.remarks.append(
            _(
                "A picture in your mail was not used. Send it again with MAP, COVER, PICTURE, or "
                "PORTRAIT and a character's name, on a line of its own."
            )
        )
    elif intake.unused_pictures:
        intake.receipt.remarks.append(
            _(
                "A picture in your mail was not used. To make it your character's portrait, "
                "send it again with PORTRAIT on a line of its own."
            )
        )


def _answer(intake: Intake, order: Order, act: Callable[[Intake, Order], Answer]) -> None:
    game = intake.game
    try:
        if not intake.policy.answers_requests:
            raise RefusedError(_("This keyword works only by mail."))
        game.actor = intake.seat
        # A farewell would stand on a page for good.
        text, _courtesies = split_courtesies(order.text, intake.names)
        answer = act(intake, replace(order, text=text))
        take_seat(game, intake.seat)
    except RefusedError as refusal:
        intake.keep("refused", order.text)
        answer = Answer(order, " ".join(refusal.args))
    intake.receipt.answers.append(answer)


def _describe(intake: Intake, order: Order) -> Answer:
    if not characters.checked_text(order.text):
        raise RefusedError(_("This needs some text."))
    character = _character(intake, order, may_add=True)
    characters.describe(intake.game, character, order.text)
    return Answer(replace(order, name=characters.name_of(intake.game, character)))


def _portray(intake: Intake, order: Order) -> Answer:
    upload = _next_picture(intake, Purpose.PORTRAIT, order)
    character = _character(intake, order, may_add=True)
    portrait = characters.portray(intake.game, character, upload)
    return _shown(replace(order, name=characters.name_of(intake.game, character)), portrait)


def _display(purpose: Purpose, intake: Intake, order: Order) -> Answer:
    return _shown(order, pictures.display(intake.game, _next_picture(intake, purpose, order)))


def _illustrate(intake: Intake, order: Order) -> Answer:
    to_report = intake.game.campaign.phase != Phase.LOBBY
    upload = _next_picture(intake, Purpose.STORY, order)
    return _shown(order, pictures.illustrate(intake.game, to_report, upload))


def _set_objective(intake: Intake, order: Order) -> Answer:
    game, names = intake.game, intake.game.campaign.team_names
    if not game.team_names:
        raise RefusedError(_("This game has no teams."))
    team = team_named(game, order.name or "")
    if team is None:
        teams = ", ".join(f"{key} ({name})" for key, name in names.items())
        raise RefusedError(_("Say which team you mean: %(teams)s.", teams=teams))
    if not order.text:
        raise RefusedError(_("This needs some text."))
    set_team_objective(game, team, order.text)
    return Answer(replace(order, name=names[team]))


def _share(intake: Intake, order: Order) -> Answer:
    if mail_only():
        raise RefusedError(
            _("This server has no public address. There is nothing that a friend could open.")
        )
    showing.share(intake.game, shared=True)
    return Answer(replace(order, details={"link": showing.link_to_show(intake.game) or ""}))


def _remove(intake: Intake, order: Order) -> Answer:
    game, thing = intake.game, str(order.details["thing"])
    if thing == "portrait":
        characters.remove_portrait(game, _character(intake, order))
    elif thing == "description":
        characters.describe(game, _character(intake, order), "")
    elif not intake.seat.arbitrates:
        raise RefusedError(_("Only the arbiter can remove that."))
    elif thing == "character":
        characters.remove_other(game, _character(intake, order))
    elif thing == "link":
        showing.share(game, shared=False)
    else:
        pictures.take_down(game, Purpose(thing))
    return Answer(order)


def _character(intake: Intake, order: Order, may_add: bool = False) -> Character:
    """Returns the character that an order is about. An arbiter's unknown name is a new one."""
    game, seat = intake.game, intake.seat
    if not (seat.arbitrates or order.name):
        return characters.of_seat(game, seat)
    found = characters.named(game, order.name) if order.name else None
    if not seat.arbitrates and (found is None or found.seat != seat.key):
        raise RefusedError(_("You can change only your own character."))
    if found:
        return found
    if not (may_add and order.name):
        raise RefusedError(_("Put the name of one of the characters after the keyword."))
    added = characters.add_other(game, order.name)
    intake.receipt.remarks.append(_("%(name)s is new to the cast.", name=added.name))
    return added


def _next_picture(intake: Intake, purpose: Purpose, order: Order) -> pictures.Upload:
    if not intake.unused_pictures:
        raise RefusedError(
            _(
                "No picture came with it. Send it again with the picture attached as a file. "
                "Small pictures in the text, and those in a signature, are not taken."
            )
        )
    name, content = intake.unused_pictures.pop(0)
    intake.receipt.attachments = [other for other in intake.receipt.attachments if other != name]
    shows = "" if is_courtesy(order.text, intake.names) else order.text
    return pictures.prepared(purpose, content, shows)


def _shown(order: Order, row: Attachment) -> Answer:
    return Answer(replace(order, text=row.description), picture=picture_of(row))


_ACTS: dict[str, Callable[[Intake, Order], Answer]] = {
    "world_describe": _describe,
    "world_portrait": _portray,
    "world_map": partial(_display, Purpose.MAP),
    "world_cover": partial(_display, Purpose.COVER),
    "world_picture": _illustrate,
    "world_objective": _set_objective,
    "world_share": _share,
    "world_remove": _remove,
}
