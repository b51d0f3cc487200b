"""Characters' public descriptions and portraits: the players', and those that the arbiter keeps."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from sqlalchemy import select

from pbem.db.tables import Person, Seat
from pbem.db.world_tables import Attachment, Character, Purpose
from pbem.engine.texts import fold, text_id
from pbem.engine.values import TEXT_FIELD
from pbem.engine.written import checked_name
from pbem.i18n import _
from pbem.orders.names import is_part_of
from pbem.record.campaign_file import MAX_CHARACTER_DESCRIPTION
from pbem.services.core.access import load_as_member
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.keeping import keep
from pbem.services.core.names import seats_named
from pbem.services.core.prose import checked_prose
from pbem.services.core.site import Site
from pbem.services.story import pictures

MAX_OTHERS = 60
# In a form's address, a character that the arbiter is adding.
NEW = "new"
# Two names that are this alike are one name, mended.
_ALIKE = 0.8


@dataclass(frozen=True, kw_only=True)
class CharacterForm:
    """Holds what someone has put into a character's form."""

    name: str = ""
    description: str = ""
    # The hash of the description that the form was drawn with.
    drawn_with: str = ""
    picture: bytes = b""
    picture_shows: str = ""


def save_character(site: Site, person_id: int, slug: str, key: str, form: CharacterForm) -> None:
    """Changes or adds a character. `key` is a seat's, another character's id, or NEW."""
    with site.reading() as transaction:
        _check_right(load_as_member(transaction, person_id, slug)[1], key)
    upload = None
    if form.picture:
        upload = pictures.prepared(Purpose.PORTRAIT, form.picture, form.picture_shows)
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        _check_right(seat, key)
        character = add_other(game, form.name) if key == NEW else _by_key(game, key)
        if character.seat is None:
            character.name = _unused_name(game, form.name, character)
        # A tab that was left open must not undo what someone else has written since.
        if text_id(checked_prose(form.description, required=False)) != form.drawn_with:
            describe(game, character, form.description)
        if upload:
            portray(game, character, upload)
        elif character.portrait:
            character.portrait.description = pictures.checked_description(form.picture_shows)


def remove(site: Site, person_id: int, slug: str, key: str, portrait_only: bool) -> None:
    """Removes a character's portrait, or the whole of a character that no player has."""
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        _check_right(seat, key)
        (remove_portrait if portrait_only else remove_other)(game, _by_key(game, key))


def of_seat(game: Game, seat: Seat) -> Character:
    """Returns the character that a seat plays, stored from now on if it was not."""
    own = {"campaign_id": game.campaign.id, "seat": seat.key}
    character = game.session.scalar(select(Character).filter_by(**own)) or Character(**own)
    game.session.add(character)
    game.session.flush()
    return character


def named(game: Game, typed: str) -> Character | None:
    """Returns the character that a name or some words of it fit. A player's name means theirs."""
    others = _others(game)
    whole = [other for other in others if fold(other.name) == fold(typed)]
    if whole:
        return whole[0]
    seats = [game.seats[key] for key in seats_named(typed, game.players)]
    exact = [s for s in seats if fold(typed) in (fold(s.name), fold(s.character or ""))]
    partly = [] if exact else [other for other in others if is_part_of(typed, other.name)]
    if len(seats) + len(partly) > 1:
        raise RefusedError(
            _("“%(name)s” could be more than one character. Give the whole name.", name=typed)
        )
    return of_seat(game, seats[0]) if seats else next(iter(partly), None)


def name_of(game: Game, character: Character) -> str:
    """Returns a character's name, or its player's if it has none."""
    seat = game.seats.get(character.seat or "")
    return seat.character or seat.name or seat.key if seat else character.name


def add_other(game: Game, name: str) -> Character:
    """Adds a character that no player has."""
    if len(_others(game)) >= MAX_OTHERS:
        raise RefusedError(_("There is room for %(limit)s other characters.", limit=MAX_OTHERS))
    character = Character(campaign_id=game.campaign.id, name=_unused_name(game, name, None))
    game.session.add(character)
    game.session.flush()
    return character


def checked_text(typed: str) -> str:
    """Returns a character's description as it is to be stored, or refuses a long one."""
    text = checked_prose(typed, required=False)
    if len(text) > MAX_CHARACTER_DESCRIPTION:
        raise RefusedError(
            _("Shorten the text to %(limit)s characters.", limit=MAX_CHARACTER_DESCRIPTION),
            field=TEXT_FIELD,
            typed=typed,
        )
    return text


def describe(game: Game, character: Character, typed: str) -> None:
    """Gives a character the acting seat's description, and keeps another's for its author."""
    text, author_id = checked_text(typed), (game.actor or game.arbiter).person_id
    if text == character.description:
        return
    if character.author_id not in (None, author_id):
        author = game.session.get_one(Person, character.author_id)
        seat = next((seat for seat in game.everyone if seat.occupant is author), None)
        keep(game.transaction, author, seat, "displaced", character.description)
    character.description, character.author_id = text, author_id


def portray(game: Game, character: Character, upload: pictures.Upload) -> Attachment:
    """Gives a character a portrait, in place of the one that it had."""
    portrait = pictures.store(game, upload)
    remove_portrait(game, character)
    character.portrait = portrait
    return portrait


def remove_portrait(game: Game, character: Character) -> None:
    """Deletes a character's portrait, if it has one."""
    if portrait := character.portrait:
        character.portrait = None
        game.session.delete(portrait)


def remove_other(game: Game, character: Character) -> None:
    """Deletes a character that no player has."""
    if character.seat:
        raise RefusedError(_("A player has this character, so it cannot be removed."))
    remove_portrait(game, character)
    game.session.delete(character)


def follow_recast(game: Game, seat: Seat, name: str | None) -> None:
    """Keeps descriptions and portraits with their characters, before a seat gets that name.

    The character that is left joins the others, and one of the others can be taken up.
    """
    old, new = fold(seat.character or ""), fold(name or "")
    taken_up = next((other for other in _others(game) if fold(other.name) == new), None)
    if old == new or (_is_mended(old, new) and not taken_up):
        return
    left = of_seat(game, seat)
    left.seat, left.name = None, name_of(game, left)
    if not (left.description or left.portrait):
        game.session.delete(left)
    if taken_up:
        taken_up.seat, taken_up.name = seat.key, ""


def _is_mended(old: str, new: str) -> bool:
    """Says whether a name was only given, lengthened, shortened or spelt better."""
    is_respelt = SequenceMatcher(a=old, b=new).ratio() >= _ALIKE
    return not old or is_respelt or is_part_of(old, new) or is_part_of(new, old)


def _others(game: Game) -> list[Character]:
    query = select(Character).filter_by(campaign_id=game.campaign.id, seat=None)
    return list(game.session.scalars(query))


def _check_right(seat: Seat, key: str) -> None:
    if not (seat.arbitrates or seat.key == key):
        raise NotFoundError


def _by_key(game: Game, key: str) -> Character:
    if key in game.seats:
        return of_seat(game, game.player(key))
    character = next((other for other in _others(game) if str(other.id) == key), None)
    if character is None:
        raise RefusedError(_("That character is no longer among the other characters."))
    return character


def _unused_name(game: Game, typed: str, own: Character | None) -> str:
    name = checked_name(typed)
    if name is None:
        raise RefusedError(_("Give a name of up to 120 characters."), field="name")
    taken = [other.name for other in _others(game) if other is not own]
    if fold(name) in map(fold, [*taken, *(seat.character or "" for seat in game.players)]):
        raise RefusedError(_("There is already a character with that name."), field="name")
    return name
