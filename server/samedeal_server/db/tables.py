"""The schema. `migrations/` builds it, and a test checks that the two agree."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
    true,
)


class Instant(TypeDecorator[datetime]):
    """A time that is stored as UTC without an offset, since SQLite would drop one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


# SQLite numbers rows by itself only for a key declared INTEGER, which there has 64 bits.
Id = BigInteger().with_variant(Integer, "sqlite")

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

players = Table(
    "players",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("name_key", String, index=True),  # `lookalikes.py` makes both keys.
    Column("look_key", String, index=True),
    Column("created_at", Instant, nullable=False),
    Column("seen_at", Instant, nullable=False),  # It is accurate to within a day.
    Column("banned_at", Instant, index=True),
)

accounts = Table(
    "accounts",
    metadata,
    Column("player_id", ForeignKey("players.id"), primary_key=True),
    Column("password_hash", String),
    Column("recovery_hash", String, nullable=False),
    Column("claimed_at", Instant, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("hash", String, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("created_at", Instant, nullable=False),
)

transfers = Table(
    "transfers",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("hash", String, nullable=False, unique=True),
    Column("expires_at", Instant, nullable=False),
)

nodes = Table(
    "nodes",
    metadata,
    Column("id", String, primary_key=True),
    Column("epoch", BigInteger, nullable=False),
    Column("batch", BigInteger, nullable=False),
    Column("clock_ms", BigInteger, nullable=False),  # The play clock read this at the last commit.
)

log = Table(
    "log",
    metadata,
    Column("node_id", ForeignKey("nodes.id"), primary_key=True),
    Column("epoch", BigInteger, primary_key=True),
    Column("batch", BigInteger, primary_key=True),
    Column("actions", LargeBinary, nullable=False),
)

deals = Table(
    "deals",
    metadata,
    Column("id", Id, primary_key=True),
    Column("game", String, nullable=False),
    Column("seed", String, nullable=False),
    Column("grade", String, nullable=False),
    Column("line", LargeBinary, nullable=False),
    Column("state", String, nullable=False),  # It is pooled, then sealed, then open.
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
_PRIVATE = text("private_to IS NOT NULL")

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
    Column("ghost_of", ForeignKey("players.id"), index=True),  # It is null for a bot.
    # The ghost's run is in this race, unless the ghost's seat has a copy.
    Column("ghost_race_id", BigInteger),
    Column("private_to", BigInteger),  # This is a challenge's id: see `visibility.py`.
    Column("deal_id", ForeignKey("deals.id")),
    Column("chosen_number", BigInteger),
    Column("chosen_seed", String),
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
    Index(None, "host_id", "private_to", sqlite_where=_PRIVATE, postgresql_where=_PRIVATE),
)

seats = Table(
    "seats",
    metadata,
    Column("race_id", ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("player_id", ForeignKey("players.id")),
    Column("record", LargeBinary, nullable=False),
    Index(None, "player_id", "race_id"),
)

series = Table(
    "series",
    metadata,
    Column("id", ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("host_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("finished_rounds", Integer, nullable=False),
)

rosters = Table(
    "rosters",
    metadata,
    Column("series_id", ForeignKey("series.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", ForeignKey("players.id"), primary_key=True, index=True),
    Column("removed", Boolean, nullable=False),
)

_ON_A_BOARD = text("challenge_id IS NOT NULL AND held_code IS NULL")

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
    Column("held_code", String),  # These three columns store a `Hold`.
    Column("held_moves", Integer),
    Column("held_reason", String),
    Column("ended_at", Instant, nullable=False),
    ForeignKeyConstraint(["race_id", "seat"], ["seats.race_id", "seats.number"]),
    UniqueConstraint("race_id", "seat"),
    Index(None, "player_id", "id"),
    Index(None, "player_id", "challenge_id", "state", "held_code"),
    Index(None, "player_id", "game", "state", "rank_key"),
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

notices = Table(
    "notices",
    metadata,
    Column("id", Id, primary_key=True),
    Column("node_id", ForeignKey("nodes.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("notice", LargeBinary, nullable=False),
)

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

clubs = Table(
    "clubs",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("organiser_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("invitation", String, nullable=False, unique=True),
    Column("approval", Boolean, nullable=False),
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
