"""Drawing a call by private message when its time to leave has come, outside the write lock."""

import logging

from sqlalchemy import select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import make_transient

from pbem.db.forum_login_tables import OutgoingMessage
from pbem.db.tables import Campaign, Seat
from pbem.services.channels.forums.logins import locked_login
from pbem.services.channels.forums.message_writing import call_texts, continue_message
from pbem.services.core.game import Game
from pbem.services.core.site import Site, Transaction

log = logging.getLogger(__name__)


def draw_call(site: Site, owed: OutgoingMessage) -> None:
    """Gives an owed call its text. It is dropped if its turn is over or it cannot be drawn."""
    campaign = select(Campaign.id, Campaign.record_length).join(Seat).where(Seat.id == owed.seat_id)
    with site.reading() as transaction:
        if (read := transaction.session.execute(campaign).first()) is None:
            return
        texts = _drawn(transaction, read.id, owed)
    with site.writing() as transaction:
        session = transaction.session
        # If the record has grown, something in the call may have been erased or blanked.
        if session.execute(campaign.with_for_update(of=Campaign, key_share=True)).first() != read:
            return
        locked_login(transaction, owed.login_id)
        row = session.get(OutgoingMessage, owed.id)
        if row is None or row.stamp != owed.stamp or row.text:
            return
        if texts and _add_later_parts(transaction, row, texts[1:]):
            row.text = texts[0]
        else:
            session.delete(row)


def _drawn(reading: Transaction, campaign_id: int, owed: OutgoingMessage) -> list[str]:
    try:
        game = Game.load(reading, campaign_id)
        if (game.status.turn, game.campaign.phase) != (owed.turn, owed.phase):
            return []
        return call_texts(game, reading.session.get_one(Seat, owed.seat_id))
    except OperationalError:
        # The database's fault, not the call's: the sweep will bring us back.
        raise
    except Exception:
        log.exception("the call of seat %s could not be drawn", owed.seat_id)
        return []


def _add_later_parts(transaction: Transaction, first: OutgoingMessage, texts: list[str]) -> bool:
    """Queues the rest of a long call straight behind its first part, and says if it may."""
    if not texts:
        return True
    session = transaction.session
    later = select(OutgoingMessage).filter_by(login_id=first.login_id)
    later = later.where(OutgoingMessage.id > first.id, OutgoingMessage.send_at.is_not(None))
    behind = session.scalars(later.order_by(OutgoingMessage.id)).all()
    if not continue_message(transaction, first, texts):
        return False
    for row in behind:
        session.delete(row)
    session.flush()
    # They leave in the order of their ids, so these need new ones.
    for row in behind:
        make_transient(row)
        del row.id
        session.add(row)
    return True
