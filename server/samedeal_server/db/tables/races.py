"""The tables of deals, races and results."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
    false,
    text,
    true,
)

from samedeal_server.db.tables.base import Id, Instant, metadata

deals = Table(
    "deals",
    metadata,
    Column("id", Id, primary_key=True),
    Column("game", String, nullable=False),
    Column("seed", String, nullable=False),
    Column("grade", String, nullable=False),
    Column("line", LargeBinary, nullable=False),
    Column("state", String, nullable=False),  # It is pooled or reserved, sealed, then open.
    # This node has the deal in its pool.
    Column("node_id", ForeignKey("nodes.id", ondelete="SET NULL"), index=True),
    Index(None, "state", "game", "grade", "id"),
)

challenges = Table(
    "challenges",
    metadata,
    Column("id", Id, primary_key=True),
    Column("game", String, nullable=False),
    Column("day", Date),
    Column("deal_id", ForeignKey("deals.id"), nullable=False, unique=True),
    Column("par_ms", Integer, nullable=False),
    Column("closes_at", Instant, nullable=False),
    Column("state", String, nullable=False, index=True),  # It is open, closed, then archived.
    UniqueConstraint("game", "day"),
)

_UNFINISHED = text("status <> 'finished'")
_LISTED = text("listed")
_BRANCHED = text("branched")
_NUMBERED = text("chosen_number IS NOT NULL")
_FOLLOWS = text("follows IS NOT NULL")
_PRIVATE = text("is_private")

races = Table(
    "races",
    metadata,
    Column("id", Id, primary_key=True),
    Column("code", String, nullable=False, unique=True),
    Column("game", String, nullable=False),
    Column("host_id", ForeignKey("players.id"), nullable=False),
    Column("seats", Integer),
    Column("time_limit", Integer, nullable=False),
    Column("grade", String),  # The host asked for this grade.
    Column("challenge_id", ForeignKey("challenges.id")),
    Column("series_id", BigInteger),  # It is null in the first round, whose id the series takes.
    Column("round", Integer, nullable=False),
    Column("kind", String, nullable=False, server_default="friendly"),  # See `race/kinds.py`.
    Column("last_call", Integer),
    Column("allows_undo", Boolean, nullable=False, server_default=true()),
    Column("allows_restart", Boolean, nullable=False, server_default=true()),
    Column("allows_auto", Boolean, nullable=False, server_default=true()),
    Column("listed", Boolean, nullable=False, server_default=false()),
    Column("boards", String, nullable=False, server_default="hidden"),
    Column("first_to", Integer),
    Column("bots", Boolean, nullable=False, server_default=false()),
    Column("ready_within", Integer),
    Column("tournament_id", String),  # The tournament may be gone.
    Column("follows", BigInteger),  # This race is the rematch of the match with that series' id.
    Column("ghost_of", ForeignKey("players.id"), index=True),  # It is null for a bot.
    # The ghost's run is in this race, unless the ghost's seat has a copy.
    Column("ghost_race_id", BigInteger),
    Column("private_to", BigInteger),  # This is a challenge's id: see `visibility.py`.
    Column("club_id", String),  # The race is private to this club, which may be gone.
    Column("deal_id", ForeignKey("deals.id")),
    Column("chosen_number", BigInteger),
    Column("chosen_seed", String),
    Column("chosen_layout", String),
    # The layout is a position from another game.
    Column("branched", Boolean, nullable=False, server_default=false()),
    Column("status", String, nullable=False),  # It is lobby, started or finished.
    Column("sealed", Boolean, nullable=False),  # An attempt follows its challenge instead.
    Column("ranked", Boolean, nullable=False),
    Column("hinted", Boolean, nullable=False, server_default=false()),
    Column("node_id", ForeignKey("nodes.id")),
    Column("start_ms", BigInteger),  # These three are read from that node's play clock.
    Column("end_ms", BigInteger),
    Column("due_ms", BigInteger),
    Column("ends_ms", Integer),  # The host brought the end forward to this race time.
    Column("created_at", Instant, nullable=False),
    UniqueConstraint("host_id", "challenge_id"),
    UniqueConstraint("series_id", "round"),
    Index(None, "challenge_id", "status"),
    Index(None, "node_id", "due_ms"),
    Index(None, "id", sqlite_where=_UNFINISHED, postgresql_where=_UNFINISHED),
    Index(None, "host_id", "id"),
    Index("ix_races_listed", "id", sqlite_where=_LISTED, postgresql_where=_LISTED),
    Index("ix_races_branched", "host_id", sqlite_where=_BRANCHED, postgresql_where=_BRANCHED),
    Index(None, "chosen_number", sqlite_where=_NUMBERED, postgresql_where=_NUMBERED),
    Index(None, "follows", unique=True, sqlite_where=_FOLLOWS, postgresql_where=_FOLLOWS),
)

seats = Table(
    "seats",
    metadata,
    Column("race_id", ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("player_id", ForeignKey("players.id")),
    Column("record", LargeBinary, nullable=False),
    Column("checked_in", Boolean, nullable=False, server_default=false()),
    # This repeats the race's privacy, so that an index finds a player's few private races.
    Column("is_private", Boolean, nullable=False, server_default=false()),
    Index(None, "player_id", "race_id"),
    Index(None, "player_id", sqlite_where=_PRIVATE, postgresql_where=_PRIVATE),
)

series = Table(
    "series",
    metadata,
    Column("id", ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("host_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("finished_rounds", Integer, nullable=False),
    Column("winner_id", ForeignKey("players.id"), index=True),  # Only a match has a winner.
    Column("won_at", Instant),
    Column("by_forfeit", Boolean, nullable=False, server_default=false()),
)

rosters = Table(
    "rosters",
    metadata,
    Column("series_id", ForeignKey("series.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", ForeignKey("players.id"), primary_key=True, index=True),
    Column("removed", Boolean, nullable=False),
)

_ON_A_BOARD = text("challenge_id IS NOT NULL AND held_code IS NULL")
_HELD = text("held_code IS NOT NULL")

results = Table(
    "results",
    metadata,
    Column("id", Id, primary_key=True),
    Column("race_id", Id, nullable=False),
    Column("seat", Integer, nullable=False),
    Column("player_id", ForeignKey("players.id")),
    Column("game", String, nullable=False),
    Column("challenge_id", ForeignKey("challenges.id")),
    Column("state", String, nullable=False),
    Column("score", Integer, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("time_ms", Integer),
    Column("rank_key", BigInteger, nullable=False),
    Column("place", Integer),  # It is set when the race finishes.
    Column("points", Integer),
    Column("ranked", Boolean, nullable=False),
    Column("held_code", String),  # These four columns store a `Hold`.
    Column("held_moves", Integer),
    Column("held_reason", String),
    Column("held_by_moderator", Boolean),
    Column("ended_at", Instant, nullable=False, index=True),
    ForeignKeyConstraint(["race_id", "seat"], ["seats.race_id", "seats.number"]),
    UniqueConstraint("race_id", "seat"),
    Index(None, "player_id", "id"),
    Index(None, "player_id", "game", "id"),
    Index(None, "player_id", "challenge_id", "state", "held_code"),
    Index(None, "player_id", "game", "state", "rank_key"),
    Index("ix_results_held", "id", sqlite_where=_HELD, postgresql_where=_HELD),
    Index(
        None,
        "challenge_id",
        "rank_key",
        "id",
        sqlite_where=_ON_A_BOARD,
        postgresql_where=_ON_A_BOARD,
    ),
)

pending_hooks = Table(
    "pending_hooks",
    metadata,
    Column("race_id", ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
)
