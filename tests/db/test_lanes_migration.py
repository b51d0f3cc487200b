"""The upgrade gives unread mail the lane that it would get on arriving."""

from importlib import import_module

from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import select

from pbem.db.mail_tables import IncomingMail
from tests.support.mails import letter

MIGRATION = import_module("migrations.versions.0017_inbox_lanes")


def test_unread_mail_gets_its_lane(table):
    call, game = table.last("ana"), "game@localhost"
    table.new_browser().get("/").press("link", {"email": "marta@example.org"})
    stranger = letter("Hello", From="someone@example.net", To=game)
    about_account = table.last("marta").reply("Thanks")
    for mail in (call.reply("PASS"), call.reply("READY", To=game), about_account, stranger):
        table.receive(mail)
    lanes = select(IncomingMail.lane, IncomingMail.addressee_id).order_by(IncomingMail.id)
    with table.site.database.writing_rows() as connection:
        on_arriving = connection.execute(lanes).all()
        with Operations.context(MigrationContext.configure(connection)) as operations:
            operations.drop_index("ix_inbox_status_lane_received_at_id")
            operations.drop_index("ix_inbox_addressee_id_status")
            for columns in ("restored", "ruleset_stopped_at", "stopped_at"):
                operations.drop_index(f"ix_campaigns_{columns}")
            operations.create_index("ix_inbox_status_received_at", "inbox", ["status"])
            for column in ("lane", "addressee_id", "rests_until"):
                operations.drop_column("inbox", column)
            MIGRATION.upgrade()
        assert connection.execute(lanes).all() == on_arriving
    assert on_arriving == [(1, None), (1, None), (-1, 1), (0, None)]
