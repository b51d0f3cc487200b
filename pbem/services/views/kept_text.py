"""A kept text, beside the campaigns in which its author might still use it."""

from pbem.db.order_tables import KeptText
from pbem.reports.views import SeatView
from pbem.services.core.access import active_seats
from pbem.services.core.errors import NotFoundError
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.texts.kept import Kept, kept_view
from pbem.services.views.seat_view import view_for


def kept_text(site: Site, person_id: int, kept_id: int) -> tuple[Kept, list[SeatView]]:
    """Returns one text, and the campaigns in which it might be filed."""
    with site.reading() as transaction:
        kept = transaction.session.get(KeptText, kept_id)
        if kept is None or kept.person_id != person_id:
            raise NotFoundError
        seats = [
            seat for seat in active_seats(transaction, person_id) if kept.seat_id in (None, seat.id)
        ]
        return kept_view(kept), [view_for(Game(transaction, seat.campaign), seat) for seat in seats]
