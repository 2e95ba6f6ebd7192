"""The players of each match, noted from the results that are stored so far."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.create_table(
        "match_players",
        sa.Column("player_id", sa.String, nullable=False),
        sa.Column("series_id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "series_id", name="pk_match_players"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_match_players_player_id"),
        sqlite_with_rowid=False,
    )
    recount(op.get_bind())


def recount(connection: sa.Connection) -> None:
    """Fills the empty table. The benchmarks call this too."""
    connection.exec_driver_sql(
        """INSERT INTO match_players (player_id, series_id)
        SELECT DISTINCT player_id, coalesce(series_id, races.id)
        FROM races JOIN results ON race_id = races.id
        WHERE first_to IS NOT NULL AND player_id IS NOT NULL"""
    )
