"""The table of the watch keys with which stream overlays connect."""

from sqlalchemy import Column, ForeignKey, String, Table

from samedeal_server.db.tables.base import Instant, metadata

watch_keys = Table(
    "watch_keys",
    metadata,
    Column("id", String, primary_key=True),
    Column("hash", String, nullable=False, unique=True),
    Column("player_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("title", String, nullable=False),
    # SQLite reuses the id of a lobby that has expired, and a key must not follow its next holder.
    Column("series_id", ForeignKey("races.id", ondelete="SET NULL"), index=True),
    Column("tournament_id", String),
    Column("created_at", Instant, nullable=False),
)
