"""The solver's verdicts on finished games."""

from sqlalchemy import Column, ForeignKey, Integer, String, Table

from samedeal_server.db.tables.base import metadata

reviews = Table(
    "reviews",
    metadata,
    Column("race_id", ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("player_id", ForeignKey("players.id"), index=True),  # It is null for a ghost or a bot.
    Column("verdicts", String, nullable=False),  # See `deals/solver_verdicts.py`.
)
