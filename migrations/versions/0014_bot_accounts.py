"""A player can be a bot account, and a race can allow such players to sit."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    for table, name in (("players", "bot_account"), ("races", "bots")):
        op.add_column(
            table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )

    is_bot = sa.text("bot_account")
    op.create_index(
        "ix_players_bots", "players", ["id"], sqlite_where=is_bot, postgresql_where=is_bot
    )
