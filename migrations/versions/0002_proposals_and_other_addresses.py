"""Proposals, a person's other addresses, and what tells signatures and responders."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "proposals",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("seat_id", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("orders", sa.JSON(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("in_time", sa.Boolean(), nullable=False),
        sa.Column("cut_from", sa.Text(), nullable=True),
        sa.Column("restored", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name=op.f("fk_proposals_campaign_id")
        ),
        sa.ForeignKeyConstraint(["seat_id"], ["seats.id"], name=op.f("fk_proposals_seat_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_proposals")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_proposals_campaign_id"), "proposals", ["campaign_id"])
    op.create_table(
        "other_addresses",
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_other_addresses_person_id")
        ),
        sa.PrimaryKeyConstraint("person_id", "address", name=op.f("pk_other_addresses")),
    )
    op.add_column("inbox", sa.Column("ending", sa.Text(), nullable=True))
    op.add_column("inbox", sa.Column("gist", sa.Text(), nullable=True))
    op.add_column("inbox", sa.Column("idle_run", sa.Integer(), nullable=True))
    op.add_column("outbox", sa.Column("question", sa.Text(), nullable=True))
