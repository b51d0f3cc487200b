"""Mails and posts that are drawn after their commit, and mail that is stored compressed."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

_PARENTS = {"mailing_id": "mailings", "text_bundle_id": "bundles", "html_bundle_id": "bundles"}


def upgrade() -> None:
    op.create_table(
        "mailings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("moment", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("draw_at", sa.DateTime(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name=op.f("fk_mailings_campaign_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mailings")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "bundles",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("is_passing", sa.Boolean(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bundles")),
    )
    op.create_index(op.f("ix_bundles_is_passing"), "bundles", ["is_passing"])
    with op.batch_alter_table("outbox") as batch:
        for column, parent in _PARENTS.items():
            batch.add_column(sa.Column(column, sa.Integer(), nullable=True))
            batch.create_foreign_key(op.f(f"fk_outbox_{column}"), parent, [column], ["id"])
        batch.add_column(sa.Column("told", sa.JSON(none_as_null=True), nullable=True))
        for column in ("text_lines", "html_lines", "whole_lines"):
            batch.add_column(sa.Column(column, sa.Text(), nullable=True))
        batch.add_column(sa.Column("erasures", sa.Integer(), nullable=False, server_default="0"))
    for table in ("inbox", "outbox"):
        op.add_column(
            table, sa.Column("is_packed", sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("dispatches", sa.Column("moment", sa.JSON(none_as_null=True), nullable=True))
    for column in _PARENTS:
        _index_some("outbox", column, column, sa.text(f"{column} IS NOT NULL"))
    unpacked = ~sa.column("is_packed", sa.Boolean())
    _index_some("outbox", "loose", "sent_at", unpacked & sa.column("sent_at").is_not(None))
    _index_some("outbox", "erasing", "erasures", sa.text("erasures > 0"))
    _index_some("outbox", "owed", "person_id", sa.text("coalesce(mailing_id, 0) > 0"))
    receipts = sa.text("due_at IS NOT NULL AND kind = 'receipt'")
    _index_some("outbox", "receipts", "due_at", receipts)
    _index_some("inbox", "unpacked", "received_at", unpacked)


def _index_some(table: str, name: str, column: str, rows: sa.ClauseElement) -> None:
    op.create_index(f"ix_{table}_{name}", table, [column], sqlite_where=rows, postgresql_where=rows)
