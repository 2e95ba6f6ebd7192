"""The quick-match queue."""

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Integer,
    String,
    Table,
)

from samedeal_server.db.tables.base import Instant, metadata

tickets = Table(
    "tickets",
    metadata,
    Column("player_id", ForeignKey("players.id"), primary_key=True),
    Column("game", String, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("joined_at", Instant, nullable=False),
    Column("requeued", Boolean, nullable=False),  # Their last opponent did not come.
    Column("node_id", ForeignKey("nodes.id", ondelete="SET NULL")),
    Column("socket", String, nullable=False),
    Column("race_id", ForeignKey("races.id", ondelete="CASCADE"), index=True),
)
