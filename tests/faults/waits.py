"""The product's waits of minutes, cut to seconds so that a run takes minutes and not days."""

from datetime import timedelta

from pbem.forums.connectors import PAUSE
from pbem.services.core.backoff import Backoff
from pbem.services.core.rate_limits import RateLimit
from tests.faults.patching import replace

_SOON = Backoff(first=timedelta(seconds=1), longest=timedelta(seconds=4))
# A lease must still outlast whatever a living sender does on a loaded machine.
_WAITS = {
    "channels.mail.delivery:LEASE": timedelta(seconds=12),
    "channels.mail.delivery:_BACKOFF": _SOON,
    "channels.mail.mailings:_BACKOFF": Backoff(timedelta(seconds=8), timedelta(seconds=20)),
    "channels.mail.delivery:_BEFORE_LAST_COPY": timedelta(seconds=4),
    "channels.forums.logins:LEASE": timedelta(seconds=20),
    "channels.forums.sending:BACKOFF": _SOON,
    "channels.forums.following:_LEASE": timedelta(seconds=12),
    "channels.forums.following:_BACKOFF": _SOON,
    "channels.forums.freshness:_WHILE_OPEN": timedelta(seconds=2),
    "turn.timers:LOOK_AGAIN": timedelta(seconds=3),
}


def shorten_waits():
    for name, wait in _WAITS.items():
        replace(f"pbem.services.{name}", wait)
    # Days of play pass in an hour here, and past that limit one receipt stands for many.
    replace("pbem.services.channels.mail.receipts:RECEIPTS", RateLimit("receipts", 1000))
    PAUSE["discourse"] = timedelta(0)
