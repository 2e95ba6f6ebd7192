"""The tables of clubs and their events."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    String,
    Table,
    false,
)

from samedeal_server.db.tables.base import Instant, metadata

clubs = Table(
    "clubs",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("organiser_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("invitation", String, nullable=False, unique=True),
    Column("approval", Boolean, nullable=False),
    Column("public_boards", Boolean, nullable=False, server_default=false()),
    Column("created_at", Instant, nullable=False),
)

members = Table(
    "members",
    metadata,
    Column("club_id", ForeignKey("clubs.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", ForeignKey("players.id"), primary_key=True, index=True),
    Column("admitted", Boolean, nullable=False),
    Column("since", Instant, nullable=False),
)

club_removals = Table(
    "club_removals",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("club_id", String, primary_key=True),  # The club may be gone.
    Column("name", String, nullable=False),  # The club had this name at the time.
    Column("reason", String, nullable=False),  # It is declined, removed or club_deleted.
    Column("removed_at", Instant, nullable=False),
)

club_events = Table(
    "club_events",
    metadata,
    Column("id", String, primary_key=True),
    Column("club_id", ForeignKey("clubs.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("name", String, nullable=False),
    Column("opens_at", Instant, nullable=False),
    Column("closes_at", Instant, nullable=False),
    Column("time_limit", Integer, nullable=False),
    Column("points", JSON, nullable=False),
)

event_deals = Table(
    "event_deals",
    metadata,
    Column("event_id", ForeignKey("club_events.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("game", String, nullable=False),
    Column("challenge_id", ForeignKey("challenges.id", ondelete="SET NULL"), unique=True),
)

event_dropouts = Table(
    "event_dropouts",
    metadata,
    Column("event_id", ForeignKey("club_events.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", ForeignKey("players.id"), primary_key=True, index=True),
)
