"""The table of the invitations to a private site."""

from sqlalchemy import Column, ForeignKey, Integer, String, Table

from samedeal_server.db.tables.base import Instant, metadata

site_invitations = Table(
    "site_invitations",
    metadata,
    Column("id", String, primary_key=True),
    Column("hash", String, nullable=False, unique=True),
    Column("note", String, nullable=False),
    Column("maker_id", ForeignKey("players.id"), index=True),  # It is null for the operator.
    Column("created_at", Instant, nullable=False),
    Column("expires_at", Instant),
    Column("max_uses", Integer),
    Column("uses", Integer, nullable=False),
    Column("revoked_at", Instant),
)
