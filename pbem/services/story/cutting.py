"""The arbiter takes a passage out of a text: before the roll, or after it was published."""

import json
import re
from collections.abc import Sequence

from sqlalchemy import delete, update

from pbem.db.bylines import copy_byline, writer_of
from pbem.db.chain_tables import StoredText
from pbem.db.chains import load_texts, store_texts
from pbem.engine.protocol import Passage
from pbem.engine.texts import TextId, Texts, canonical, text_id
from pbem.engine.values import ARBITER
from pbem.i18n import _, speaking
from pbem.record.entries import Blanked
from pbem.services.core import history
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.keeping import keep
from pbem.services.core.prose import checked_prose
from pbem.services.core.site import Site
from pbem.services.notices.announcements import PassageBlanked, TextTrimmed


def cut_passage(
    site: Site, person_id: int, slug: str, published: bool, number: int | None, typed: str
) -> None:
    """Blanks a passage of a published text, or trims it from an argument of the turn in play."""
    with site.writing() as transaction:
        (blank if published else trim)(load_as_arbiter(transaction, person_id, slug), number, typed)


def trim(game: Game, number: int | None, typed: str) -> None:
    """Takes a passage out of a standing argument, which keeps its number and its rulings."""
    if not game.may_change_orders:
        raise RefusedError(
            _("The texts of this turn are fixed. Blank the passage once it is published.")
        )
    candidates = [passage for passage in game.standing if passage.number]
    with speaking(game.campaign.language):
        mark = _("[trimmed by the arbiter]")
    index, whole, trimmed = _cut(game, candidates, number, typed, mark)
    passage, texts = candidates[index], Texts()
    seat = game.seats[passage.author]
    author = writer_of(game.session, seat, passage)
    # Every ruleset knows a text by its hash alone, so none needs a command for this.
    stored = json.dumps(game.position.as_json()).replace(passage.text, texts.add(trimmed))
    store_texts(game.session, game.campaign, texts, author.id if author else None)
    copy_byline(game.session, game.campaign, game.status.turn, passage, text_id(trimmed))
    game.position = game.ruleset.load_position(json.loads(stored))
    game.campaign.position = game.position.as_json()
    game.add_to_journal(
        "trimmed", number=passage.number, before=passage.text, after=text_id(trimmed)
    )
    if author:
        keep(game.transaction, author, seat, "displaced", whole)
    notify(TextTrimmed(game, seat, passage.number, text=trimmed))


def blank(game: Game, number: int | None, typed: str) -> None:
    """Takes a passage out of a published text. The record keeps its hash, and so its dice."""
    session, campaign = game.session, game.campaign
    turns, candidates = _published_texts(game)
    if number and number not in [p.number for p in candidates] and game.may_change_orders:
        raise RefusedError(
            _("That argument is not published. To cut it now, use TRIM."), field="number"
        )
    with speaking(campaign.language):
        mark = _("[blanked by the arbiter]")
    index, whole, blanked = _cut(game, candidates, number, typed, mark)
    passage, turn = candidates[index], turns[index]
    row = session.get_one(StoredText, (campaign.id, passage.text))
    author_id = row.author_id
    # Pages find a text by the hash in the report, so that is where the blanked one goes.
    own = {"campaign_id": campaign.id}
    session.execute(update(StoredText).filter_by(id=passage.text, **own).values(text=blanked))
    removed = tuple(dict.fromkeys([passage.text, text_id(whole)]))
    session.execute(delete(StoredText).filter_by(**own).where(StoredText.id.in_(removed[1:])))
    texts = Texts()
    shown = texts.add(blanked)
    store_texts(session, campaign, texts, author_id)
    game.add_to_record(
        Blanked(turn=turn, number=passage.number or None, removed=removed, shown=shown)
    )
    authors = [seat for seat in game.everyone if seat.person_id == author_id]
    for author in authors:
        keep(game.transaction, author.person, author, "displaced", whole)
        if author is not game.actor:
            notify(PassageBlanked(game, author, turn, text=blanked))


def _published_texts(game: Game) -> tuple[list[int], list[Passage]]:
    """Returns every published argument and narration once, and the turn of each."""
    found: dict[TextId, tuple[int, Passage]] = {}
    for turn in history.published(game, None, 1, game.campaign.turns_published):
        for index in (version.index for version in (turn, *turn.earlier)):
            narration = [Passage(0, "narration", ARBITER, index.narration or "", {})]
            for passage in (*index.told, *(narration if index.narration else ())):
                found.setdefault(passage.text, (turn.turn, passage))
    return [turn for turn, _passage in found.values()], [p for _turn, p in found.values()]


def _cut(
    game: Game, passages: Sequence[Passage], number: int | None, typed: str, mark: str
) -> tuple[int, str, str]:
    """Finds the one text that holds the typed words. Returns its index, it, and it cut."""
    words = checked_prose(typed).strip('“”«»"').split()
    texts = load_texts(game.session, game.campaign, [passage.text for passage in passages])
    # Copying from a mail changes the spaces and line breaks, and nothing else.
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)", re.I)
    places = [
        (index, found)
        for index, passage in enumerate(passages)
        if words and number in (None, passage.number)
        for found in pattern.finditer(texts.get(passage.text, ""))
    ]
    if not places:
        raise RefusedError(
            _("That passage is not there. Copy it exactly as it stands in the text."), field="text"
        )
    if len(places) > 1:
        raise RefusedError(
            _("That passage is in several places. Copy more of it, or give its text's number."),
            field="text",
        )
    index, found = places[0]
    whole = found.string
    return index, whole, canonical(whole[: found.start()] + mark + whole[found.end() :])
