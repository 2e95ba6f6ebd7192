"""The state of the automatic backups, and what each node finds wrong with itself."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Integer, String, Table

from samedeal_server.db.tables.base import NEVER_COPIED, Instant, metadata

# It has one row, from the first attempt at a backup.
backup_state = Table(
    "backup_state",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    # This is in each backup's name, so that a new database leaves a lost one's backups alone.
    Column("database_id", String, nullable=False),
    Column("first_tried_at", Instant, nullable=False),
    Column("node_id", ForeignKey("nodes.id", ondelete="SET NULL")),  # It is making a backup now.
    Column("made_at", Instant),  # These two describe the last good backup.
    Column("bytes", BigInteger),
    Column("error", String),  # It is null unless the last attempt failed.
)

node_warnings = Table(
    "node_warnings",
    metadata,
    Column("node_id", ForeignKey("nodes.id", ondelete="CASCADE"), primary_key=True),
    Column("warnings", JSON, nullable=False),
    info={NEVER_COPIED: True},
)
