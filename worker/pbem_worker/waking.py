"""Waking workers from a thread apart, so that no request waits for the broker or fails with it."""

import threading
import time

from pbem.config import IN_PROCESS_BROKER
from pbem.services.core.site import Job, Site
from pbem_worker.broker import BrokerError, Publisher
from pbem_worker.reruns import Reruns

_REST_SECONDS = 0.5


def wake_through(site: Site, broker_url: str) -> Reruns | None:
    """Makes the site's commits queue their jobs on this broker.

    Redis is called from a thread apart; the in-process broker cannot hang, and needs none. Its
    workers must be given what this returns.
    """
    publisher = Publisher(broker_url)
    reruns = Reruns(publisher.send) if broker_url == IN_PROCESS_BROKER else None
    site.wake = (reruns or _Waker(publisher)).wake
    return reruns


class _Waker:
    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher
        self._jobs: dict[Job, None] = {}
        self._news = threading.Condition()
        threading.Thread(target=self._run, name="waker", daemon=True).start()

    def wake(self, job: Job) -> None:
        with self._news:
            self._jobs[job] = None
            self._news.notify()

    def _run(self) -> None:
        while True:
            with self._news:
                self._news.wait_for(lambda: self._jobs)
                jobs, self._jobs = self._jobs, {}
            try:
                for job in jobs:
                    self._publisher.send(job)
            except BrokerError:
                # The sweep finds these jobs again, and the scheduler reports the broker.
                time.sleep(_REST_SECONDS)
