"""Asking a task of this process to run again, which is cheaper than a message to the broker."""

import threading
from collections.abc import Callable

from pbem.services.core.site import Job
from pbem_worker.broker import OWN_QUEUE


class Reruns:
    """Publishes a job that does all the work of its kind only if none is queued or running.

    It is for the in-process broker, which loses no message and has one worker for each queue.
    """

    def __init__(self, publish: Callable[[Job], None]) -> None:
        self._publish = publish
        self._lock = threading.Lock()
        # The tasks that are queued or running, and whether each was asked for since it began.
        self._is_wanted: dict[str, bool] = {}

    def wake(self, job: Job) -> None:
        """Sees to it that the job's task begins at least once after this call."""
        if job.task not in OWN_QUEUE or self._want(job.task):
            try:
                self._publish(job)
            except Exception:
                with self._lock:
                    self._is_wanted.pop(job.task, None)
                raise

    def repeating(self, task: str, run: Callable[..., None]) -> Callable[..., None]:
        """Returns a task that runs again if it was asked for meanwhile. `run` must not raise."""

        def run_while_wanted() -> None:
            self._want(task)
            while self._begin(task):
                run()

        return run_while_wanted if task in OWN_QUEUE else run

    def _want(self, task: str) -> bool:
        """Notes that the task is wanted, and says whether it was idle."""
        with self._lock:
            was_idle = task not in self._is_wanted
            self._is_wanted[task] = True
            return was_idle

    def _begin(self, task: str) -> bool:
        """Says whether the task is wanted, and notes that it is now running or idle."""
        with self._lock:
            if is_wanted := self._is_wanted.pop(task, False):
                self._is_wanted[task] = False
            return is_wanted
