"""Running the jobs that wait behind a long task, between its pieces."""

import random
from collections.abc import Callable, Mapping

from pbem.services.core.site import Site
from pbem.services.operations.sweep import due_jobs
from pbem_worker.broker import queue_of

# Each takes `meanwhile`, and may be under way so many times at once. A second drawing goes inside
# the first, since other campaigns' calls are drawn by the same task.
LONG_TASKS = {"draw_mail": 2, "send_digests": 1}


class GivingWay:
    """Runs one worker's long tasks, so that none holds up the rest of its queue.

    A task that went to the back of the queue might go on in another process, without what it has
    rendered. So it stays, and the others are run from inside it. Their messages then find no work.
    """

    def __init__(self, site: Site, tasks: Mapping[str, Callable[..., None]]) -> None:
        self._site, self._tasks = site, tasks
        self._under_way: list[str] = []

    def run(self, name: str, service: Callable[..., object], site: Site) -> None:
        """Runs a long task."""
        self._under_way.append(name)
        try:
            service(site, meanwhile=self._run_others)
        finally:
            self._under_way.pop()

    def _run_others(self) -> None:
        queue = queue_of(self._under_way[-1])
        jobs = due_jobs(self._site)
        # Other workers take the same jobs from the queue, and would wait for us at each in turn.
        random.shuffle(jobs)
        for task, campaign_id in jobs:
            if queue_of(task) == queue and self._under_way.count(task) < LONG_TASKS.get(task, 1):
                self._tasks[task](*filter(None, [campaign_id]))
