"""The tables that are worked out from results."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    UniqueConstraint,
    false,
)

from samedeal_server.db.tables.base import Id, Instant, metadata

totals = Table(
    "totals",
    metadata,
    Column("game", String, primary_key=True),
    Column("period", String, primary_key=True),
    Column("start", Date, primary_key=True),
    Column("player_id", ForeignKey("players.id"), primary_key=True, index=True),
    Column("points", Integer, nullable=False),
    Column("played", Integer, nullable=False),
    Column("won", Integer, nullable=False),
    Index(None, "game", "period", "start", "points", "player_id"),
    # PostgreSQL deduplicates the ties in this index, and so counts faster.
    Index(None, "game", "period", "start", "points"),
)

# See `leaderboards/count_queries.py`. A bucket's counts are the sums over its slots.
board_counts = Table(
    "board_counts",
    metadata,
    Column("game", String, primary_key=True),
    Column("period", String, primary_key=True),
    Column("start", Date, primary_key=True),
    Column("bucket", BigInteger, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("entries", Integer, nullable=False),
    Column("claimed", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# A run is a longest stretch of days on each of which the player won that daily.
daily_runs = Table(
    "daily_runs",
    metadata,
    Column("player_id", ForeignKey("players.id"), primary_key=True),
    Column("last_day", Date, primary_key=True),
    Column("game", String, primary_key=True),
    Column("first_day", Date, nullable=False),
    sqlite_with_rowid=False,
)

# A player is in a match once they have a result in one of its races.
match_players = Table(
    "match_players",
    metadata,
    Column("player_id", ForeignKey("players.id"), primary_key=True),
    Column("series_id", Id, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)

ratings = Table(
    "ratings",
    metadata,
    Column("player_id", ForeignKey("players.id"), primary_key=True),
    Column("game", String, primary_key=True),
    Column("mu", Double, nullable=False),  # It still includes reverted changes.
    Column("sigma", Double, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("races", Integer, nullable=False),
    Column("on_ladder", Boolean, nullable=False),
    Index(None, "game", "on_ladder", "rating", "player_id"),
)

rating_changes = Table(
    "rating_changes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("race_id", ForeignKey("races.id"), nullable=False),
    Column("player_id", ForeignKey("players.id"), nullable=False),
    Column("game", String, nullable=False),
    Column("opponent_id", ForeignKey("players.id"), nullable=False),
    Column("opponent_races", Integer, nullable=False),  # The count leaves out this race.
    Column("mu_change", Double, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("change", Integer, nullable=False),
    Column("rated_at", Instant, nullable=False),
    # A change is reverted while the race's winner is struck.
    Column("reverted", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("race_id", "player_id"),
    Index(None, "player_id", "game", "id"),
    Index(None, "opponent_id", "player_id", "rated_at"),
)
