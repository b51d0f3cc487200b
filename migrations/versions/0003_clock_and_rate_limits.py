"""What the clock must remember, and one count for every rate limit."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("time_returned_at", sa.DateTime(), nullable=True))
    op.add_column("campaigns", sa.Column("stopped_at", sa.DateTime(), nullable=True))
    op.add_column(
        "campaigns",
        sa.Column("dice_thrown", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("outbox", sa.Column("refused_at", sa.DateTime(), nullable=True))
    op.drop_column("people", "inviting_since")
    op.drop_column("people", "invitations")
    op.drop_column("api_tokens", "requests")
    op.execute("ALTER TABLE api_tokens RENAME COLUMN counting_since TO used_at")
    events = op.create_table(
        "rate_events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rate_events")),
    )
    op.create_index(op.f("ix_rate_events_key_at"), "rate_events", ["key", "at"])
    op.create_index(op.f("ix_rate_events_at"), "rate_events", ["at"])

    # A provider's quota does not begin again with an upgrade.
    sent_at = sa.table("outbox", sa.column("sent_at", sa.DateTime())).c.sent_at
    yesterday = datetime.now(UTC).replace(tzinfo=None) - timedelta(days=1)
    sent = sa.select(sa.literal("sent mail"), sent_at).where(sent_at > yesterday)
    op.execute(events.insert().from_select(["key", "at"], sent))
