"""The state of automatic backups, each node's warnings, and indexes for counting by day."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.create_table(
        "backup_state",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("database_id", sa.String(), nullable=False),
        sa.Column("first_tried_at", sa.DateTime(), nullable=False),
        sa.Column("node_id", sa.String(), sa.ForeignKey("nodes.id", ondelete="SET NULL")),
        sa.Column("made_at", sa.DateTime()),
        sa.Column("bytes", sa.BigInteger()),
        sa.Column("error", sa.String()),
    )
    op.create_table(
        "node_warnings",
        sa.Column(
            "node_id", sa.String(), sa.ForeignKey("nodes.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("warnings", sa.JSON(), nullable=False),
    )
    op.create_index("ix_results_ended_at", "results", ["ended_at"])
    op.create_index("ix_players_created_at", "players", ["created_at"])
