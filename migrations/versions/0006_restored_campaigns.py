"""Which campaigns have come from a backup, and still have its dice's secret."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "campaigns", sa.Column("restored", sa.Boolean(), nullable=False, server_default=sa.false())
    )
