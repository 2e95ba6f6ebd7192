"""The tables of the words and the names that nobody may take."""

from sqlalchemy import Boolean, Column, String, Table

from samedeal_server.db.tables.base import Instant, metadata

blocklist = Table(
    "blocklist",
    metadata,
    Column("spelling", String, primary_key=True),  # `words.py` makes this and the shape.
    Column("word", String, nullable=False),
    Column("shape", String, nullable=False, index=True),
    Column("allowed", Boolean, nullable=False),
    Column("changed_at", Instant, nullable=False),
)
"""Holds the moderators' changes to the built-in list."""

taken_names = Table(
    "taken_names",
    metadata,
    # The row outlasts this player, club or tournament, or deleting would free the name.
    Column("holder_id", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("name_key", String, nullable=False, index=True),
    Column("look_key", String, nullable=False, index=True),
    Column("taken_at", Instant, nullable=False),
)
