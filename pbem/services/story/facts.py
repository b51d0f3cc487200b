"""What has been established: filled by each report, tended and searched by the arbiter."""

from dataclasses import dataclass

from sqlalchemy import select

from pbem.db.world_tables import Fact
from pbem.engine.protocol import Index
from pbem.engine.texts import fold
from pbem.reports.views import SeatView
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.errors import NotFoundError
from pbem.services.core.game import Game
from pbem.services.core.prose import checked_prose
from pbem.services.core.site import Site

MAX_FOUND = 8
_EXCERPT_WORDS = 30


@dataclass(frozen=True)
class Found:
    """Holds one result of a search of the story: where it is, and an excerpt."""

    # 0 for the briefing.
    turn: int
    number: int | None
    excerpt: str


def establish_facts(game: Game, turn: int, index: Index) -> None:
    """Stores the facts of a turn's report, and deletes those that it no longer holds.

    After a correction, a fact that still holds keeps the arbiter's wording and pin.
    """
    session = game.session
    query = select(Fact).filter_by(campaign_id=game.campaign.id, turn=turn)
    earlier = {
        (f.number, f.source): f for f in session.scalars(query.where(Fact.source.is_not(None)))
    }
    for passage in index.facts:
        if earlier.pop((passage.number, passage.text), None) is None:
            session.add(
                Fact(
                    campaign_id=game.campaign.id,
                    turn=turn,
                    number=passage.number,
                    source=passage.text,
                )
            )
    for overturned in earlier.values():
        session.delete(overturned)


def change_fact(
    site: Site, person_id: int, slug: str, fact_id: int, action: str, typed: str
) -> None:
    """Adds, rewords, pins or retires a fact, or undoes a pin or a retirement.

    Fact 0 is a new one, in the arbiter's own words.
    """
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        own = {"campaign_id": game.campaign.id}
        if not fact_id:
            new = own | {"turn": game.campaign.turns_published, "wording": checked_prose(typed)}
            transaction.session.add(
                transaction.session.scalar(select(Fact).filter_by(**new)) or Fact(**new)
            )
            return
        fact = transaction.session.scalar(select(Fact).filter_by(id=fact_id, **own))
        if fact is None:
            raise NotFoundError
        if action == "reword":
            fact.wording = checked_prose(typed, required=fact.source is None) or None
        elif action in ("pin", "unpin"):
            fact.pinned = action == "pin"
        elif action in ("retire", "restore"):
            fact.retired = action == "retire"


def search(view: SeatView, typed: str) -> list[Found]:
    """Returns the texts that hold every word, blind to case and accents, newest first.

    It needs a view of ALL.
    """
    wanted = fold(typed[:200]).split()
    sources = [(0, None, view.briefing)]
    sources += [(turn.turn, None, view.text(turn.index.narration)) for turn in view.reports]
    facts = [(fact.turn, fact.number, fact.text) for fact in view.facts if not fact.retired]
    found = []
    for turn, number, text in sorted([*sources, *facts], key=lambda source: -source[0]):
        folded = fold(text)
        if wanted and all(word in folded for word in wanted):
            found.append(Found(turn, number, _around(text, wanted[0])))
        if len(found) == MAX_FOUND:
            break
    return found


def _around(text: str, wanted: str) -> str:
    words = text.split()
    at = next((index for index, word in enumerate(words) if wanted in fold(word)), 0)
    start = max(0, min(at - _EXCERPT_WORDS // 2, len(words) - _EXCERPT_WORDS))
    end = start + _EXCERPT_WORDS
    return "…" * (start > 0) + " ".join(words[start:end]) + "…" * (end < len(words))
