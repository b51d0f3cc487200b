"""A long story in parts, so that no page grows with its campaign."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select

from pbem.db.chains import load_texts
from pbem.db.world_tables import Fact
from pbem.reports.views import Established, SeatView
from pbem.services.core import history
from pbem.services.core.access import load_as_reader
from pbem.services.core.game import Game
from pbem.services.core.preferences import zone_for
from pbem.services.core.site import Site
from pbem.services.views.seat_view import ALL, view_for

TURNS_IN_A_PART = 50
# A large table has fewer turns in each part: its players times its turns stay within this.
PLAYER_TURNS_IN_A_PART = 400
LATEST = ALL


@dataclass(frozen=True)
class StoryPart:
    """Holds a reader's view of some turns, and says where they stand in the story."""

    view: SeatView
    zone: str
    number: int
    # The first and last turn of every part.
    spans: Sequence[tuple[int, int]]
    # For the charts, which go with the last part: every report, but only this part's texts.
    charted: SeatView

    @property
    def is_last(self) -> bool:
        """Says whether the story so far ends in this part."""
        return self.number == len(self.spans)


def story_part(site: Site, person_id: int | None, slug: str, number: int) -> StoryPart:
    """Returns the part with that number, or the nearest that there is, to a person or spectator."""
    with site.reading() as transaction:
        game, seat = load_as_reader(transaction, person_id, slug)
        spans, zone = spans_of(game), zone_for(transaction, person_id, game.campaign)
        if len(spans) == 1:
            view = view_for(game, seat, ALL)
            return StoryPart(view, zone, 1, spans, view)
        number = min(max(1, number), len(spans))
        first, last = spans[number - 1]
        view = view_for(game, seat, last - first + 1, last)
        view = replace(view, facts=_facts(game, first, last))
        earlier = history.published(game, None, 1, first - 1) if number == len(spans) else []
        charted = replace(view, reports=[*earlier, *view.reports])
        return StoryPart(view, zone, number, spans, charted)


def turns_in_a_part(game: Game) -> int:
    """Returns how many of a campaign's turns can be shown at once."""
    players = sum(not seat.arbitrates for seat in game.seats.values())
    return max(1, min(TURNS_IN_A_PART, PLAYER_TURNS_IN_A_PART // max(1, players)))


def spans_of(game: Game) -> list[tuple[int, int]]:
    """Returns the first and last turn of each part of a campaign's story."""
    length, latest = turns_in_a_part(game), game.campaign.turns_published
    firsts = range(1, max(1, latest) + 1, length)
    return [(first, min(first + length - 1, latest)) for first in firsts]


def _facts(game: Game, first: int, last: int) -> list[Established]:
    """Returns the facts that stand from those turns, and the pinned ones."""
    query = select(Fact).filter_by(campaign_id=game.campaign.id, retired=False)
    query = query.where(Fact.turn.between(first, last) | Fact.pinned).order_by(Fact.turn, Fact.id)
    facts = game.session.scalars(query).all()
    texts = load_texts(game.session, game.campaign, [fact.source for fact in facts if fact.source])
    return [
        Established(fact.id, fact.turn, fact.number, text, fact.pinned, fact.retired)
        for fact in facts
        if (text := fact.wording or texts.get(fact.source or ""))
    ]
