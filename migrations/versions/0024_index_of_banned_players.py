"""An index of only the banned players, in place of one that held everyone."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    banned = sa.text("banned_at IS NOT NULL")
    op.drop_index("ix_players_banned_at", "players")
    op.create_index(
        "ix_players_banned", "players", ["id"], sqlite_where=banned, postgresql_where=banned
    )
