"""Finding the work that is due. The database is the truth; the broker only wakes workers."""

from collections.abc import Callable

from sqlalchemy import bindparam, select

from pbem.db.tables import Campaign, Phase
from pbem.services.core.channel import channels_of
from pbem.services.core.site import Job, Site
from pbem.services.turn.tasks import TASKS

_RUNNING = select(Campaign.id).where(Campaign.stopped_at.is_(None))
_RESTORED = _RUNNING.where(Campaign.restored)
_DUE = (
    _RUNNING.add_columns(Campaign.phase)
    .where(Campaign.due_at <= bindparam("now"))
    .order_by(Campaign.due_at)
)
_LATE = _RUNNING.where(Campaign.late_at <= bindparam("now"))
_TO_REMIND = _RUNNING.where(Campaign.remind_at <= bindparam("now"))


def tasks_of(site: Site) -> dict[str, Callable[..., object]]:
    """Returns what each job runs, by its task's name."""
    tasks: dict[str, Callable[..., object]] = dict(TASKS)
    for channel in channels_of(site):
        tasks |= channel.tasks()
    return tasks


def due_jobs(site: Site) -> list[Job]:
    """Returns every job that is waiting, in any campaign or channel."""
    with site.reading() as transaction:
        connection, now = transaction.connection, {"now": transaction.now}
        jobs = [job for channel in channels_of(site) for job in channel.due_jobs(transaction)]
        jobs += [Job("redraw", campaign_id) for campaign_id in connection.scalars(_RESTORED)]
        for campaign_id, phase in connection.execute(_DUE, now):
            jobs.append(Job("roll" if phase == Phase.ROLLING else "close_orders", campaign_id))
        for task, query in (("tell_of_late_arbiter", _LATE), ("remind", _TO_REMIND)):
            jobs += [Job(task, campaign_id) for campaign_id in connection.scalars(query, now)]
        return jobs
