"""Celery workers as threads of one process, one for each queue."""

import threading
import time
from collections.abc import Sequence

from celery import Celery
from celery.worker import WorkController, state

from pbem.config import IN_PROCESS_BROKER
from pbem.services.core.site import Site
from pbem_worker.app import create_celery
from pbem_worker.reruns import Reruns

# The memory transport can only be polled, and each poll costs idle CPU. A receipt waits for
# these two queues in turn; nobody would notice the wait of the others.
_POLL_SECONDS = {"inbox": 0.01, "mail": 0.01}
_USUAL_POLL_SECONDS = 0.1
_STOP_SECONDS = 10
_EMPTY_TASK = "pbem.do_nothing"


class Workers:
    """Runs a Celery worker for each of the queues, so that a slow task holds up only its own."""

    def __init__(
        self, site: Site, broker_url: str, queues: Sequence[str], reruns: Reruns | None = None
    ) -> None:
        self._ready = threading.Semaphore(0)
        self._in_process = broker_url == IN_PROCESS_BROKER
        # An app serves one choice of queues, so each worker has its own.
        self._apps = {queue: create_celery(site, broker_url, reruns) for queue in queues}
        self.threads = [self._thread_for(queue, app) for queue, app in self._apps.items()]

    def start(self) -> None:
        """Starts the threads, without waiting for them to reach the broker."""
        for thread in self.threads:
            thread.start()

    def wait_until_ready(self, seconds: float) -> bool:
        """Returns whether every worker reached the broker, waiting up to `seconds` for each."""
        return all(self._ready.acquire(timeout=seconds) for _thread in self.threads)

    def stop(self) -> None:
        """Stops the workers once their running tasks finish. The next sweep finds what is left."""
        # The exit code, set as by Celery's own handler of SIGTERM.
        state.should_stop = 0  # type: ignore[assignment]
        if self._in_process:
            self._end_waits()
        give_up = time.monotonic() + _STOP_SECONDS
        for thread in self.threads:
            thread.join(max(0, give_up - time.monotonic()))

    def _thread_for(self, queue: str, app: Celery) -> threading.Thread:
        if self._in_process:
            seconds = _POLL_SECONDS.get(queue, _USUAL_POLL_SECONDS)
            app.conf.broker_transport_options = {"polling_interval": seconds}
            app.task(name=_EMPTY_TASK, shared=False)(_do_nothing)
        worker = app.WorkController(
            hostname=queue,
            queues=[queue],
            pool="solo",
            concurrency=1,
            # A solo worker fetches only when it is idle, so this hoards nothing.
            prefetch_multiplier=0,
            # Celery's event loop is one for the whole process.
            use_eventloop=False,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
            ready_callback=lambda _consumer: self._ready.release(),
        )
        return threading.Thread(target=_work, args=[worker], name=queue, daemon=True)

    def _end_waits(self) -> None:
        """Spares each worker its last two waits for a task, which take two seconds each."""
        for queue, app in self._apps.items():
            for _wait in range(2):
                app.send_task(_EMPTY_TASK, queue=queue, ignore_result=True)


def _do_nothing() -> None:
    """Ends a worker's wait for a task, merely by arriving."""


def _work(worker: WorkController) -> None:
    # Celery looks tasks up in the current app, which is each thread's own.
    worker.app.set_current()
    worker.start()
