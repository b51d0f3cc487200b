"""Finding the work that is due. The database is the truth; the broker only wakes workers."""

from sqlalchemy import exists, select

from pbem.db.forum_tables import Thread
from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.db.tables import Campaign, Phase
from pbem.services.channels.mail.delivery import sending_is_due
from pbem.services.channels.mail.polling import poll_is_due
from pbem.services.core.site import Job, Site


def due_jobs(site: Site) -> list[Job]:
    with site.reading() as transaction:
        jobs = [Job("poll_mail")] if poll_is_due(transaction) else []
        if transaction.session.scalar(select(exists().where(IncomingMail.status == "new"))):
            jobs.append(Job("read_mail"))
        due = select(Campaign.id, Campaign.phase).where(Campaign.due_at <= transaction.now)
        for campaign_id, phase in transaction.session.execute(due.order_by(Campaign.due_at)):
            jobs.append(Job("roll" if phase == Phase.ROLLING else "close_orders", campaign_id))
        to_remind = select(Campaign.id).where(Campaign.remind_at <= transaction.now)
        jobs += [
            Job("remind", campaign_id) for campaign_id in transaction.session.scalars(to_remind)
        ]
        if transaction.session.scalar(
            select(exists().where(OutgoingMail.digest_at <= transaction.now))
        ):
            jobs.append(Job("send_digests"))
        if sending_is_due(transaction):
            jobs.append(Job("send_mail"))
        forums = select(
            Thread.campaign_id, Thread.read_at <= transaction.now, Thread.send_at <= transaction.now
        ).where((Thread.read_at <= transaction.now) | (Thread.send_at <= transaction.now))
        for campaign_id, to_read, to_send in transaction.session.execute(forums):
            jobs += [Job("read_threads", campaign_id)] if to_read else []
            jobs += [Job("send_dispatches", campaign_id)] if to_send else []
        return jobs
