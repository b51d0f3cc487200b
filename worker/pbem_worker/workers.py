"""Celery workers as threads of one process, one for each queue."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Any

from celery.worker import WorkController, state
from celery.worker.consumer import Consumer

from pbem.services.core.site import Site
from pbem_worker.app import create_celery

log = logging.getLogger(__name__)

_RECONNECT_SECONDS = 0.5
_STOP_SECONDS = 10


class Workers:
    def __init__(self, site: Site, broker_url: str, queues: Sequence[str]) -> None:
        self._ready = threading.Semaphore(0)
        self.threads = []
        for queue in queues:
            # An app serves one choice of queues, so each worker has its own.
            worker = create_celery(site, broker_url).WorkController(
                hostname=queue,
                queues=[queue],
                pool="solo",
                concurrency=1,
                # A solo worker fetches only when it is idle, so this hoards nothing.
                prefetch_multiplier=0,
                consumer_cls=_PatientConsumer,
                # Celery's event loop is one for the whole process.
                use_eventloop=False,
                without_heartbeat=True,
                without_mingle=True,
                without_gossip=True,
                ready_callback=lambda _consumer: self._ready.release(),
            )
            self.threads.append(
                threading.Thread(target=_work, args=[worker], name=queue, daemon=True)
            )

    def start(self) -> None:
        for thread in self.threads:
            thread.start()

    def are_ready(self, seconds: float) -> bool:
        return all(self._ready.acquire(timeout=seconds) for _thread in self.threads)

    def stop(self) -> None:
        """Lets running tasks finish. The next sweep finds whatever is left."""
        state.should_stop = 0  # type: ignore[assignment]
        give_up = time.monotonic() + _STOP_SECONDS
        for thread in self.threads:
            thread.join(max(0, give_up - time.monotonic()))


class _PatientConsumer(Consumer):
    """Celery's own backs off to 30 seconds between tries, and gives up after a hundred."""

    def ensure_connected(self, conn: Any) -> Any:
        return conn.ensure_connection(
            max_retries=None,
            interval_start=_RECONNECT_SECONDS,
            interval_step=0,
            callback=state.maybe_shutdown,
        )

    def on_connection_error_after_connected(self, exc: Exception) -> None:
        log.warning("the %s worker lost the broker: %s", self.hostname, type(exc).__name__)
        super().on_connection_error_after_connected(exc)


def _work(worker: WorkController) -> None:
    # Celery looks tasks up in the current app, which is each thread's own.
    worker.app.set_current()
    worker.start()
