"""The product's guards, each with a way to switch it off, to show that the harness can fail."""

import threading
from contextlib import nullcontext
from datetime import timedelta

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.orm import aliased

from pbem.db.forum_tables import ThreadPost
from pbem.db.mail_tables import IncomingMail
from pbem.services.channels.forums.posted_orders import take_posts
from pbem.services.channels.mail import rota
from pbem.services.channels.mail.channel import MailChannel
from pbem.services.channels.mail.inbox import store_mail
from pbem.services.channels.mail.screening import Screened
from tests.faults.patching import replace

_CHANNELS = "pbem.services.channels"


def copies():
    """Every copy of a message counts."""
    Screened.fingerprint = None


def commit_first():
    """A mail gets its 250 a second before it is stored."""
    replace(
        f"{_CHANNELS}.mail.inbox:store_mail",
        lambda *arguments, **options: threading.Timer(1, store_mail, arguments, options).start(),
    )


def order():
    """A reader takes a campaign's newest mail, and not its oldest."""

    def newest_after(lane):
        mail = aliased(IncomingMail)
        unread = select(mail.id).where(mail.status == "new", mail.lane > lane)
        return unread.order_by(mail.lane, mail.id.desc()).limit(1).scalar_subquery()

    newest = func.coalesce(newest_after(bindparam("lane")), newest_after(rota._BEFORE_ALL_LANES))
    rota._NEXT_HEAD = select(*rota._NEXT_HEAD.selected_columns).where(IncomingMail.id == newest)


def read_first():
    """A turn closes over mail that came in time and is still unread."""
    MailChannel.backlog = lambda *_: "none"


def lease():
    """A mail that one worker is sending can be taken by another."""
    replace(f"{_CHANNELS}.mail.delivery:LEASE", timedelta(seconds=-1))
    replace(f"{_CHANNELS}.mail.delivery:_renewing", lambda _site: nullcontext([]))


def look_first():
    """A post that got no answer is sent again without a look at the thread."""
    replace("pbem.forums.connectors:was_published", lambda *_: False)


def seen_posts():
    """New posts are forgotten once they are taken, and so are taken again."""

    def take_twice(game, thread, posts):
        take_posts(game, thread, posts)
        is_new = ThreadPost.thread_id == thread.id, ThreadPost.number > thread.newest_post
        game.session.execute(delete(ThreadPost).where(*is_new))
        take_posts(game, thread, posts)

    replace(f"{_CHANNELS}.forums.posted_orders:take_posts", take_twice)


GUARDS = {
    guard.__name__.replace("_", "-"): guard
    for guard in (copies, commit_first, order, read_first, lease, look_first, seen_posts)
}
