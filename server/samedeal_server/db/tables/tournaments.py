"""The tables of tournaments. Standings are worked out from these and from `results`."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    String,
    Table,
    UniqueConstraint,
)

from samedeal_server.db.tables.base import Instant, metadata

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("organiser_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("club_id", ForeignKey("clubs.id", ondelete="CASCADE"), index=True),
    Column("plan", JSON, nullable=False),
    Column("cycle_id", String, nullable=False),  # Repetitions share the id of the first.
    Column("edition", Integer, nullable=False),
    Column("repeat_every", String),
    Column("repeat_zone", String),
    Column("repeat_from", String),  # This is the first start in local time, in ISO 8601.
    Column("unattended", Integer, nullable=False),  # So many before it had too few entrants.
    Column("status", String, nullable=False, index=True),
    Column("cancelled_because", String),
    Column("round", Integer, nullable=False),
    Column("paused", Boolean, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("starts_at", Instant),
    Column("break_ends_at", Instant),  # It is set between rounds.
    Column("ended_at", Instant),
    Column("due_at", Instant, index=True),  # It must be advanced then, even if no race changes.
    Column("to_judge", Integer, nullable=False, index=True),  # It counts held wins.
    Column("version", Integer, nullable=False),
    Column("deals_missing", JSON, nullable=False),  # These two map games to numbers of deals.
    Column("deals_ahead", JSON, nullable=False),
    UniqueConstraint("cycle_id", "edition"),
)

tournament_entries = Table(
    "tournament_entries",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", ForeignKey("players.id"), primary_key=True, index=True),
    Column("number", Integer, nullable=False),  # It is the order of entry, and then the seed.
    Column("called", Boolean, nullable=False),  # The player has been part of a round.
    Column("departure", String),
    Column("podium", Integer),
)

tournament_races = Table(
    "tournament_races",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    # These outlast a lobby that expires.
    Column("race_id", ForeignKey("races.id", ondelete="SET NULL"), unique=True),
    Column("deal_id", ForeignKey("deals.id", ondelete="SET NULL"), index=True),
    Column("called", Integer, nullable=False),  # It was made with this many seats.
    Column("state", String, nullable=False, index=True),  # It follows the race when advanced.
    Column("showed_up", String),  # An expired lobby leaves its ready players' ids, with spaces.
)

tournament_ties = Table(
    "tournament_ties",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("winner", Integer, nullable=False),  # This is a seed. An undecided tie has no row.
    Column("reason", String, nullable=False),
)

tournament_rulings = Table(
    "tournament_rulings",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
    Column("race_id", ForeignKey("races.id"), primary_key=True, index=True),
    Column("player_id", ForeignKey("players.id"), primary_key=True, index=True),
    Column("verdict", String, nullable=False),
)
