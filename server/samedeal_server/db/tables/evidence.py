"""The evidence about results, which only a moderator sees."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, String, Table, false, text

from samedeal_server.db.tables.base import NEVER_COPIED, Instant, metadata
from samedeal_server.db.tables.social import UNKNOWN_TO_PLAYER

_DUE = text("due_at IS NOT NULL")

examinations = Table(
    "examinations",
    metadata,
    Column("result_id", ForeignKey("results.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "player_id",
        ForeignKey("players.id"),
        nullable=False,
        index=True,
        info={UNKNOWN_TO_PLAYER: True},
    ),
    Column("due_at", Instant),  # It is null once the result has been examined.
    Column("signs", String),  # This holds a list of `Sign` as JSON.
    # The sign that names another player is kept apart, so that it can stop naming them.
    Column("scout_sign", String),
    Column("scout_id", ForeignKey("players.id"), index=True, info={UNKNOWN_TO_PLAYER: True}),
    Column("flagged", Boolean, nullable=False, server_default=false()),
    Column("confirmed", Boolean, nullable=False, server_default=false()),
    Index(None, "due_at", sqlite_where=_DUE, postgresql_where=_DUE),
    Index(
        "ix_examinations_flagged",
        "result_id",
        sqlite_where=text("flagged = 1"),  # SQLite uses it only for a query that is spelt the same.
        postgresql_where=text("flagged"),
    ),
)

# Each challenge has its own key, so its marks cannot be matched with another's.
mark_keys = Table(
    "mark_keys",
    metadata,
    Column("challenge_id", ForeignKey("challenges.id", ondelete="CASCADE"), primary_key=True),
    Column("secret", String, nullable=False),
    info={NEVER_COPIED: True},
)

marks = Table(
    "marks",
    metadata,
    Column("race_id", ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("network_hash", String, primary_key=True, index=True),
    Column("browser_hash", String, index=True),
    Column("challenge_id", ForeignKey("challenges.id", ondelete="CASCADE"), nullable=False),
    Column(
        "player_id",
        ForeignKey("players.id"),
        nullable=False,
        index=True,
        info={UNKNOWN_TO_PLAYER: True},
    ),
    Column("made_at", Instant, nullable=False),
    info={NEVER_COPIED: True},
)
