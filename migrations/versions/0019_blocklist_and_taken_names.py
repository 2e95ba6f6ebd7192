"""The moderators' changes to the blocklist, and the names that they took away."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "blocklist",
        sa.Column("spelling", sa.String(), primary_key=True),
        sa.Column("word", sa.String(), nullable=False),
        sa.Column("shape", sa.String(), nullable=False, index=True),
        sa.Column("allowed", sa.Boolean(), nullable=False),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "taken_names",
        sa.Column("holder_id", sa.String(), primary_key=True),
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("name_key", sa.String(), nullable=False, index=True),
        sa.Column("look_key", sa.String(), nullable=False, index=True),
        sa.Column("taken_at", sa.DateTime(), nullable=False),
    )
