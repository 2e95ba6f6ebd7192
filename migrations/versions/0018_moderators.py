"""A player can be a moderator, and an audit log says who did what."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("players", sa.Column("moderator_since", sa.DateTime()))
    op.create_table(
        "audit_log",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("made_at", sa.DateTime(), nullable=False, index=True),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("actor_id", sa.String(), sa.ForeignKey("players.id"), index=True),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("player_id", sa.String(), sa.ForeignKey("players.id"), index=True),
        sa.Column("reason", sa.String()),
        sa.Column("change", sa.JSON(), nullable=False),
        sa.Column("undoes", sa.BigInteger(), unique=True),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_audit_log_kind_subject_id", "audit_log", ["kind", "subject", "id"])
