"""The tables of the running servers, with their logs of moves and their inboxes."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    LargeBinary,
    String,
    Table,
)

from samedeal_server.db.tables.base import Id, metadata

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

notices = Table(
    "notices",
    metadata,
    Column("id", Id, primary_key=True),
    Column("node_id", ForeignKey("nodes.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("notice", LargeBinary, nullable=False),
)
