"""The lanes of the inbox, which are read apart, and indexes for the sweep."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_TOKEN = re.compile(r"(?:\+|pbem\.)([a-z2-7]{24})[@\]]")
_MOST_TOKENS = 100

_inbox = sa.table(
    "inbox",
    *map(sa.column, ("id", "status", "lane", "addressee_id")),
    sa.column("envelope_recipients", sa.JSON),
    sa.column("raw", sa.LargeBinary),
)
_SENT = sa.text(
    "SELECT outbox.person_id, seats.campaign_id FROM outbox"
    " LEFT JOIN seats ON seats.id = outbox.seat_id WHERE outbox.token = :token"
)


def upgrade() -> None:
    op.add_column("inbox", sa.Column("lane", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("inbox", sa.Column("addressee_id", sa.Integer(), nullable=True))
    op.add_column("inbox", sa.Column("rests_until", sa.DateTime(), nullable=True))
    op.drop_index(op.f("ix_inbox_status_received_at"), "inbox")
    in_order = ["status", "lane", "received_at", "id"]
    op.create_index(op.f("ix_inbox_status_lane_received_at_id"), "inbox", in_order)
    has_one = sa.text("addressee_id IS NOT NULL")
    op.create_index(
        op.f("ix_inbox_addressee_id_status"),
        "inbox",
        ["addressee_id", "status"],
        sqlite_where=has_one,
        postgresql_where=has_one,
    )
    _index_campaigns()
    connection = op.get_bind()
    unread = sa.select(_inbox.c.id).where(_inbox.c.status.in_(("new", "waiting", "quarantined")))
    for mail_id in connection.scalars(unread).all():
        _give_lane(connection, mail_id)


def _index_campaigns() -> None:
    op.create_index(op.f("ix_campaigns_restored"), "campaigns", ["restored"])
    op.create_index(op.f("ix_campaigns_ruleset_stopped_at"), "campaigns", ["ruleset", "stopped_at"])
    is_stopped = sa.text("stopped_at IS NOT NULL")
    op.create_index(
        op.f("ix_campaigns_stopped_at"),
        "campaigns",
        ["stopped_at"],
        sqlite_where=is_stopped,
        postgresql_where=is_stopped,
    )


def _give_lane(connection: sa.Connection, mail_id: int) -> None:
    is_it = _inbox.c.id == mail_id
    whole = sa.select(_inbox.c.envelope_recipients, _inbox.c.raw).where(is_it)
    recipients, raw = connection.execute(whole).one()
    headers = re.split(rb"\r?\n\r?\n", raw, maxsplit=1)[0].decode("latin-1")
    for token in _TOKEN.findall(" ".join([*recipients, headers]).lower())[:_MOST_TOKENS]:
        if sent := connection.execute(_SENT, {"token": token}).first():
            lane = sent.campaign_id or -sent.person_id
            addressee_id = None if sent.campaign_id else sent.person_id
            filed = _inbox.update().where(is_it).values(lane=lane, addressee_id=addressee_id)
            connection.execute(filed)
            return
