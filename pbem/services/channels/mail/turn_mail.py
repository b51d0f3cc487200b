"""One mail a turn: whoever is asked to act next gets the report in the mail that asks them."""

from collections.abc import Sequence

from sqlalchemy import select

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Phase, Seat
from pbem.services.channels.mail.outbox import (
    call_can_wait,
    owe,
    owe_as_preferred,
    takes_news,
)
from pbem.services.core.game import Game
from pbem.services.notices.campaign import TurnOpened, VerdictDue
from pbem.services.views.seat_view import RECAP_TURNS


def asked_next(game: Game) -> Sequence[Seat]:
    """Returns the seats that a report which was just published leaves with something to do."""
    if game.campaign.phase == Phase.ORDERS:
        return TurnOpened(game).readers
    return VerdictDue(game).readers if game.campaign.phase == Phase.VERDICT else ()


def ask_with_report(game: Game, seat: Seat, kind: str) -> None:
    """Owes a call to act that brings the latest report, if its reader takes reports.

    For a digest they are held apart, since the call may be out of date by then and the report not.
    """
    if call_can_wait(game, seat):
        owe_as_preferred(game, seat, "report", reports=1)
        owe_as_preferred(game, seat, kind)
    else:
        owe(game, seat, kind, reports=RECAP_TURNS, with_report=takes_news(seat.person))


def announce_start(game: Game, seat: Seat) -> None:
    """Tells a seat that the campaign has begun, unless an invitation is telling it just that."""
    invited = select(OutgoingMail.id).filter_by(
        seat_id=seat.id, kind="invitation", written_at=game.now
    )
    if game.session.scalar(invited.limit(1)) is None:
        owe(game, seat, "started", reports=1)
