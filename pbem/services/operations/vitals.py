"""What the host needs to keep mail and deadlines moving. None of it is a player's text."""

from datetime import datetime

from sqlalchemy import func, select

from pbem.db.server_tables import Heartbeat
from pbem.db.tables import Campaign
from pbem.services.core.channel import channels_of
from pbem.services.core.site import Site, Transaction


def vitals(site: Site) -> dict[str, float]:
    """Returns each figure by its name. The heartbeat's age is infinite before the first sweep."""
    with site.reading() as transaction:
        ask = transaction.session.scalar
        beat, first_due = (
            ask(select(Heartbeat.at)),
            ask(select(func.min(Campaign.due_at)).filter_by(stopped_at=None)),
        )
        stopped = select(func.count()).where(Campaign.stopped_at.is_not(None))
        figures = {
            "deadline_lag_seconds": age_in_seconds(transaction, first_due),
            "heartbeat_age_seconds": age_in_seconds(transaction, beat) if beat else float("inf"),
            "stopped_campaigns": ask(stopped) or 0,
        }
        for channel in channels_of(site):
            figures |= channel.vitals(transaction)
        return figures


def age_in_seconds(transaction: Transaction, instant: datetime | None) -> float:
    """Returns how long ago an instant was; 0 if there is none or it is yet to come."""
    return max(0.0, (transaction.now - instant).total_seconds()) if instant else 0.0
