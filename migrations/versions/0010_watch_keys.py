"""The watch keys of stream overlays."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "watch_keys",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("series_id", Id),
        sa.Column("tournament_id", sa.String()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_watch_keys"),
        sa.UniqueConstraint("hash", name="uq_watch_keys_hash"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_watch_keys_player_id"),
        sa.ForeignKeyConstraint(
            ["series_id"], ["races.id"], name="fk_watch_keys_series_id", ondelete="SET NULL"
        ),
    )
    op.create_index("ix_watch_keys_player_id", "watch_keys", ["player_id"])
    op.create_index("ix_watch_keys_series_id", "watch_keys", ["series_id"])
