"""The Celery app. Each task only calls a service, and may safely run twice."""

import logging
from collections.abc import Callable
from functools import partial

from celery import Celery
from sqlalchemy.exc import OperationalError

from pbem.services.core.site import Site
from pbem.services.operations.heartbeat import note_alive
from pbem.services.operations.sweep import due_jobs, tasks_of
from pbem_worker.broker import BrokerError, Publisher, connect_celery
from pbem_worker.giving_way import LONG_TASKS, GivingWay
from pbem_worker.reruns import Reruns

log = logging.getLogger(__name__)

# Receipts are written slower than they leave; without this each would open a connection.
_LINGER_SECONDS = 0.1


def create_celery(site: Site, broker_url: str, reruns: Reruns | None = None) -> Celery:
    """Returns a Celery app with a task for each service that a job can name."""
    app = connect_celery(broker_url)
    services = tasks_of(site)
    services["send_mail"] = partial(services["send_mail"], linger=_LINGER_SECONDS)
    services["sweep"] = partial(sweep, publisher=Publisher(broker_url))
    tasks: dict[str, Callable[..., None]] = {}
    giving_way = GivingWay(site, tasks)
    services |= {name: partial(giving_way.run, name, services[name]) for name in LONG_TASKS}
    for name, service in services.items():
        run = tasks[name] = _task(name, partial(service, site))
        app.task(name=f"pbem.{name}", shared=False)(reruns.repeating(name, run) if reruns else run)
    return app


def sweep(site: Site, publisher: Publisher) -> None:
    """Notes that the server is alive, and queues every job that the database says is due."""
    note_alive(site)
    publisher.send_due(due_jobs(site))


def _task(name: str, service: Callable[..., object]) -> Callable[..., None]:
    def run(*campaign_id: int) -> None:
        # Celery's own report of a failure quotes the exception, which can quote a player.
        try:
            service(*campaign_id)
        except OperationalError as error:
            log.warning("%s must wait for the database: %s", name, type(error.orig).__name__)
        except BrokerError as error:
            log.warning("%s must wait for the broker: %s", name, error)
        except Exception:
            log.exception("%s failed", " ".join([name, *map(str, campaign_id)]))

    return run
