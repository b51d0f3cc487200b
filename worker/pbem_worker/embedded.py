"""Celery workers and their scheduler as threads of the server's own process."""

import threading
from functools import partial

from pbem.services.core.site import Site
from pbem_worker.app import sweep
from pbem_worker.broker import QUEUES, Publisher
from pbem_worker.scheduler import run_sweeps
from pbem_worker.waking import wake_through
from pbem_worker.workers import Workers

SWEEP_SECONDS = 0.5
_START_SECONDS = 30


class EmbeddedWorkers:
    """Runs every queue's worker and the scheduler inside `pbem serve`."""

    def __init__(self, site: Site, broker_url: str) -> None:
        reruns = wake_through(site, broker_url)
        self._stopping = threading.Event()
        self._workers = Workers(site, broker_url, QUEUES, reruns)
        self._scheduler = threading.Thread(
            target=run_sweeps,
            args=[partial(sweep, site, Publisher(broker_url)), SWEEP_SECONDS, self._stopping],
            name="scheduler",
            daemon=True,
        )
        self.threads = [self._scheduler, *self._workers.threads]

    def start(self) -> None:
        """Starts the threads, and raises ConnectionError if the broker does not answer."""
        self._scheduler.start()
        self._workers.start()
        if not self._workers.wait_until_ready(_START_SECONDS):
            raise ConnectionError("PBEM_BROKER_URL: the broker does not answer")

    def stop(self) -> None:
        """Stops the sweeps, and waits for the running tasks to finish."""
        self._stopping.set()
        self._workers.stop()
        self._scheduler.join(_START_SECONDS)
