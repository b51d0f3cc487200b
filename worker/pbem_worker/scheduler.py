"""The clock that starts each sweep. It keeps no state, so any number may run."""

import logging
import threading
from collections.abc import Callable

from sqlalchemy.exc import OperationalError

from pbem_worker.broker import BrokerError

log = logging.getLogger(__name__)


def run_sweeps(sweep: Callable[[], None], seconds: float, stopping: threading.Event) -> None:
    """Calls `sweep` every so many seconds until `stopping` is set.

    It outlives any failure, and logs only the first of a run and the recovery.
    """
    failing = False
    while not stopping.wait(seconds):
        try:
            sweep()
        except Exception as error:
            if not failing:
                foreseen = isinstance(error, BrokerError | OperationalError)
                log.error("sweeps have stopped: %s", type(error).__name__, exc_info=not foreseen)
            failing = True
        else:
            if failing:
                log.warning("sweeps go on")
            failing = False
