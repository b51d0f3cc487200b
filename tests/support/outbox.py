"""Reading the outbox, however its mails are stored."""

import zlib

from sqlalchemy import select

from pbem.db.mail_tables import OutgoingMail
from pbem.db.mailing_tables import Bundle
from pbem.db.tables import Base
from pbem.services.channels.mail.bundles import Bodies
from pbem.services.operations.sweep import tasks_of


def run(table, *tasks):
    """Runs these of the worker's tasks, and no other."""
    for task in tasks:
        tasks_of(table.site)[task](table.site)


def first_text_to(database, recipient):
    with database.reading() as session:
        theirs = select(OutgoingMail).filter_by(recipient=recipient).order_by(OutgoingMail.id)
        return Bodies(session).text(session.scalar(theirs))


def whole_database(table):
    """Each table as text. The outbox's has all that any bundle holds, whether in use or not."""
    with table.site.database.reading() as session:
        tables = Base.metadata.tables
        stored = {name: repr(session.execute(select(tables[name])).all()) for name in tables}
        bundled = map(zlib.decompress, session.scalars(select(Bundle.content)))
        stored["outbox"] += b"".join(bundled).decode(errors="replace")
    del stored["bundles"]
    return stored
