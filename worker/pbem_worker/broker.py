"""The queues, and putting jobs on them. A job that is lost is found again by the sweep."""

import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import Celery
from kombu import Connection

from pbem.services.core.site import Job

# Apart, so that neither a thousand deadlines nor a slow mail server holds up an order.
QUEUES = ("game", "inbox", "mail", "poll", "forum")
SWEEP_QUEUE = "sweep"
# One such task does all the work of its kind that is free, so one in the queue is enough. A
# reader that finds work for two queues the next.
OWN_QUEUE = {"read_mail": "inbox", "send_mail": "mail", "poll_mail": "poll"}
_QUEUE = OWN_QUEUE | dict.fromkeys(("read_threads", "send_dispatches", "send_messages"), "forum")

_PROBES = {"TCP_KEEPIDLE": 5, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3}
_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 1,
    "socket_timeout": 3,
    # A worker only listens, and would never notice that the broker's machine is gone.
    "socket_keepalive": True,
    "socket_keepalive_options": {
        getattr(socket, name): value for name, value in _PROBES.items() if hasattr(socket, name)
    },
    "max_retries": 0,
    "ack_emulation": False,
    "priority_steps": [0],
}


def queue_of(task: str) -> str:
    """Returns the name of the queue that a task runs on."""
    return _QUEUE.get(task, "game")


def connect_celery(broker_url: str) -> Celery:
    """Returns a Celery app for the broker, with no tasks. It connects on first use."""
    app = Celery("pbem", broker=broker_url, set_as_current=False, fixups=[])
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        task_default_queue="game",
        broker_transport_options=_TRANSPORT_OPTIONS,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


class Publisher:
    """Puts jobs on their queues, and avoids queueing the same work twice.

    It asks the broker itself what is waiting, which stays true through any crash or flush.
    """

    def __init__(self, broker_url: str) -> None:
        self._app = connect_celery(broker_url)
        self._lock = threading.Lock()
        self._connection: Connection | None = None

    def send(self, job: Job) -> None:
        """Queues one job, unless a waiting task will do its work anyway."""
        self._publish(queue_of(job.task), [job], only_if_empty=job.task in OWN_QUEUE)

    def send_due(self, jobs: Iterable[Job]) -> None:
        """Queues the jobs that a sweep found, on those queues that are empty.

        A queue that is not yet empty may hold these very jobs, so they wait for the next sweep.
        """
        by_queue: dict[str, list[Job]] = {}
        for job in jobs:
            by_queue.setdefault(queue_of(job.task), []).append(job)
        for queue, due in by_queue.items():
            self._publish(queue, due, only_if_empty=True)

    def send_sweep(self) -> None:
        """Queues a sweep, unless one is already waiting."""
        self._publish(SWEEP_QUEUE, [("sweep", None)], only_if_empty=True)

    def _publish(
        self, queue: str, tasks: Iterable[tuple[str, int | None]], only_if_empty: bool
    ) -> None:
        if only_if_empty and self._waiting(queue):
            return
        for task, campaign_id in tasks:
            with self._connected() as connection:
                self._app.send_task(
                    f"pbem.{task}",
                    () if campaign_id is None else (campaign_id,),
                    queue=queue,
                    connection=connection,
                    ignore_result=True,
                )

    def _waiting(self, queue: str) -> int:
        with self._connected() as connection:
            channel: Any = connection.default_channel
            return int(channel.queue_declare(queue, durable=True, auto_delete=False).message_count)

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with self._lock:
            connection = self._connection = self._connection or self._app.connection_for_write()
            try:
                yield connection
            except Exception as error:
                self._connection = None
                with suppress(Exception):
                    connection.collect()
                raise BrokerError(type(error).__name__) from error


class BrokerError(Exception):
    """Reports that the broker did not take a job."""
