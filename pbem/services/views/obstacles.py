"""What a review still lacks before it can be rolled and published."""

from collections.abc import Sequence
from functools import reduce

from pbem.db.tables import REVIEWING, Phase
from pbem.engine.protocol import Publish, Roll
from pbem.engine.values import Refusal
from pbem.i18n import _
from pbem.services.core.channel import channels_of
from pbem.services.core.game import Game
from pbem.services.texts.proposals import seats_with_unsettled_texts


def obstacles(game: Game) -> list[str]:
    """Returns a sentence for each thing that is missing, both by the rules and from people."""
    if game.campaign.phase not in REVIEWING:
        return []
    ruleset, position = game.ruleset, game.position
    refusals: Sequence[Refusal] = ()
    if game.campaign.phase != Phase.NARRATION:
        # Any dice will do to look past the roll; the real ones stay unthrown.
        roll = ruleset.decide(position, Roll(lambda _number, _text, _nth: 1))
        position, refusals = reduce(ruleset.apply, roll.events, position), roll.refusals
    refusals = refusals or ruleset.decide(position, Publish()).refusals
    return [*awaited_answers(game), *map(game.explain, refusals)]


def report_ends_campaign(game: Game) -> bool:
    """Says whether the rolled turn's report, as it stands, would end the campaign."""
    if game.campaign.phase != Phase.NARRATION:
        return False
    events = game.ruleset.decide(game.position, Publish()).events
    return game.ruleset.status(reduce(game.ruleset.apply, events, game.position)).over


def awaited_answers(game: Game) -> list[str]:
    """Returns a sentence for each unsettled thing that could still change the turn's orders."""
    waiting = [_("%(name)s may still answer your question.", name=s.name) for s in game.awaited]
    if not game.may_change_orders:
        return waiting
    waiting += [line for channel in channels_of(game.site) for line in channel.obstacles(game)]
    return waiting + [
        _("Accept or discard the text of %(name)s.", name=seat.name)
        for seat in seats_with_unsettled_texts(game)
    ]
