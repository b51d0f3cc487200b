"""How many copies of a mail may have left, and words that wait to be told their campaign."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column(
        "outbox", sa.Column("unconfirmed", sa.Integer(), nullable=False, server_default="0")
    )
    op.add_column("inbox", sa.Column("unplaced_words", sa.Text(), nullable=True))

    # A digest took answers for its one duty, even if it had news of other campaigns.
    op.execute(
        "UPDATE outbox SET seat_id = NULL, turn = NULL, phase = NULL"
        " WHERE kind = 'digest' AND list_name IS NULL"
        " AND person_id IN (SELECT person_id FROM seats GROUP BY person_id HAVING count(*) > 1)"
    )
