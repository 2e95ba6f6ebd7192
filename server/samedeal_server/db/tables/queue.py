"""The quick-match queue."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    String,
    Table,
)

from samedeal_server.db.tables.base import Instant, metadata

tickets = Table(
    "tickets",
    metadata,
    Column("player_id", ForeignKey("players.id"), primary_key=True),
    # It maps each game that they wait for, in the order asked for, to their rating in it.
    Column("ratings", JSON, nullable=False, server_default="{}"),
    Column("joined_at", Instant, nullable=False),
    Column("requeued", Boolean, nullable=False),  # Their last opponent did not come.
    Column("node_id", ForeignKey("nodes.id", ondelete="SET NULL")),
    Column("socket", String, nullable=False),
    Column("race_id", ForeignKey("races.id", ondelete="CASCADE"), index=True),
)
