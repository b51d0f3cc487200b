"""The secret of the turn in play, from which only dice that nobody could know are thrown."""

from pbem.dice import commitment, new_secret
from pbem.engine.protocol import Dice
from pbem.engine.texts import TextId
from pbem.i18n import _
from pbem.record.entries import Redrawn, Reported
from pbem.record.turn_dice import turn_dice
from pbem.services.core import history
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.notices.campaign import SecretRedrawn


def draw(game: Game) -> str:
    """Gives the turn in play a new secret, and returns it."""
    secret = game.campaign.secret = new_secret()
    game.campaign.restored = False
    return secret


def redraw_if_restored(game: Game) -> None:
    """Replaces a secret that came from a backup, since it may have been published after that.

    Once a roll was asked for, or in a correction, it stays: a new one would be a second throw.
    """
    if game.campaign.restored and game.may_change_orders:
        secret = draw(game)
        game.add_to_journal("redrawn", secret=secret)
        entry = Redrawn(turn=game.status.turn, commitment=commitment(secret))
        game.add_to_record(entry)
        notify(SecretRedrawn(game, entry))
    game.campaign.restored = False


def dice_of(game: Game, noting: bool = False) -> Dice:
    """Returns the turn's dice. With `noting`, the first that is thrown freezes the texts.

    A correction's secret is public, so its dice refuse whatever was not fixed before that.
    """
    # The sweep may not have come by yet.
    redraw_if_restored(game)
    campaign = game.campaign
    dice = turn_dice(campaign.slug, game.status.turn, campaign.secret)
    fixed = _fixed_rolls(game) if campaign.correcting else None

    def throw(number: int, text: TextId, nth: int) -> int:
        if fixed is not None and (number, text) not in fixed:
            raise RefusedError(
                _(
                    "This turn's dice are public, so none is thrown for a new or changed text, "
                    "such as that of #%(number)s.",
                    number=number,
                )
            )
        campaign.dice_thrown = campaign.dice_thrown or noting
        return dice(number, text, nth)

    return throw


def _fixed_rolls(game: Game) -> set[tuple[int, TextId]]:
    first = next(r for r in history.entries(game, Reported) if r.secret == game.campaign.secret)
    return game.ruleset.index(game.ruleset.load_report(first.report)).fixed_rolls
