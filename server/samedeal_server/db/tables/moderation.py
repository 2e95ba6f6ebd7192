"""The tables of moderation."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Index, String, Table

from samedeal_server.db.tables.base import Id, Instant, metadata
from samedeal_server.db.tables.social import UNKNOWN_TO_PLAYER

audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Id, primary_key=True),
    Column("made_at", Instant, nullable=False, index=True),
    Column("role", String, nullable=False),  # It is moderator, organiser or operator.
    Column("actor_id", ForeignKey("players.id"), index=True),  # It is null for the operator.
    Column("action", String, nullable=False),
    Column("kind", String, nullable=False),  # These three say what was acted on.
    Column("subject", String, nullable=False),
    Column("name", String, nullable=False),
    # This player was affected. They may not learn who acted.
    Column("player_id", ForeignKey("players.id"), index=True, info={UNKNOWN_TO_PLAYER: True}),
    Column("reason", String),
    Column("change", JSON, nullable=False),  # It holds what is needed to undo the action.
    Column("undoes", BigInteger, unique=True),  # That line may have expired.
    Index(None, "kind", "subject", "id"),
    sqlite_autoincrement=True,  # The id of a line that has expired is not used again.
)

reports = Table(
    "reports",
    metadata,
    Column("id", Id, primary_key=True),
    Column("made_at", Instant, nullable=False),
    Column("reporter_id", ForeignKey("players.id"), index=True),  # It is null for a visitor.
    Column("kind", String, nullable=False),  # These three say what was reported.
    Column("subject", String, nullable=False),
    Column("name", String),  # A player, a club or a tournament had this name at the time.
    # This is the reported player, or the organiser.
    Column(
        "player_id",
        ForeignKey("players.id"),
        nullable=False,
        index=True,
        info={UNKNOWN_TO_PLAYER: True},
    ),
    # A report is deleted with its subject.
    Column("result_id", ForeignKey("results.id", ondelete="CASCADE"), index=True),
    Column("club_id", ForeignKey("clubs.id", ondelete="CASCADE"), index=True),
    Column("tournament_id", ForeignKey("tournaments.id", ondelete="CASCADE"), index=True),
    Column("reason", String, nullable=False),
    Column("closed_by", ForeignKey("audit_log.id", ondelete="CASCADE")),
    Index(None, "closed_by", "kind", "subject"),
)

# A moderator has taken these results out of the queue, and left them as they were.
dismissed_results = Table(
    "dismissed_results",
    metadata,
    Column("result_id", ForeignKey("results.id", ondelete="CASCADE"), primary_key=True),
)

# These results do not count in their club's event or tournament.
club_strikes = Table(
    "club_strikes",
    metadata,
    Column("result_id", ForeignKey("results.id", ondelete="CASCADE"), primary_key=True),
    Column("club_id", ForeignKey("clubs.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("player_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("line_id", BigInteger, nullable=False),  # That line of the log may have expired.
    Column("reason", String),
    Column("by_opponent", Boolean, nullable=False),
    Column("made_at", Instant, nullable=False),
)

# Each tells a player of a decision about them, until they have read it.
decision_messages = Table(
    "decision_messages",
    metadata,
    Column("line_id", ForeignKey("audit_log.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("text", String, nullable=False),
    Column("made_at", Instant, nullable=False),
)
