"""The tables of moderation."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Index, String, Table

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
