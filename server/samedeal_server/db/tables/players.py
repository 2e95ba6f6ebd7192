"""The tables of players, and of the ways in which they sign in."""

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    String,
    Table,
    false,
    text,
)

from samedeal_server.db.tables.base import Instant, metadata

_HIDDEN = text("hides_online")
_BANNED = text("banned_at IS NOT NULL")
_BOT = text("bot_account")
_INVITED = text("invitation_id IS NOT NULL")

players = Table(
    "players",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("name_key", String),  # `lookalikes.py` makes both keys.
    Column("look_key", String),
    Column("created_at", Instant, nullable=False, index=True),
    Column("seen_at", Instant, nullable=False),  # It is accurate to within a day.
    Column("banned_at", Instant),
    Column("moderator_since", Instant),  # Deletion clears it, and a ban suspends it.
    Column("admitted_at", Instant),  # A private site lets in only those who have one.
    Column("invitation_id", String),  # It stays when the admission is withdrawn.
    Column("hides_online", Boolean, nullable=False, server_default=false()),
    Column("bot_account", Boolean, nullable=False, server_default=false()),  # It never changes.
    # In bytewise order, an index also finds the keys that begin with what was typed.
    Index(None, "name_key", postgresql_ops={"name_key": "text_pattern_ops"}),
    Index(None, "look_key", postgresql_ops={"look_key": "text_pattern_ops"}),
    Index("ix_players_hidden", "id", sqlite_where=_HIDDEN, postgresql_where=_HIDDEN),
    # With everyone in this index, SQLite would begin a search for unbanned players from it.
    Index("ix_players_banned", "id", sqlite_where=_BANNED, postgresql_where=_BANNED),
    Index("ix_players_bots", "id", sqlite_where=_BOT, postgresql_where=_BOT),
    Index("ix_players_invited", "invitation_id", sqlite_where=_INVITED, postgresql_where=_INVITED),
)

PLAYER_COLUMNS = players.c["id", "name", "bot_account"]
"""These are the fields of a `Player`, in order."""
IS_MODERATOR = players.c.moderator_since.is_not(None) & players.c.banned_at.is_(None)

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
