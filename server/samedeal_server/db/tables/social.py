"""The tables of who is online, who follows or blocks whom, and duels."""

from typing import Final

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, String, Table

from samedeal_server.db.tables.base import Id, Instant, metadata

UNKNOWN_TO_PLAYER: Final = "unknown_to_player"
"""With this key in a column's `info`, a row is not exported to the player whom the column names."""

presence = Table(
    "presence",
    metadata,
    Column("id", Id, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    # It is null once the node has stopped, until the player's followers have been told.
    Column("node_id", ForeignKey("nodes.id", ondelete="SET NULL"), index=True),
    Index(None, "player_id", "node_id"),
)


def _list_of_players(name: str) -> Table:
    """Returns a table of each player's list of others, who are not told that they are on it."""
    return Table(
        name,
        metadata,
        Column("player_id", ForeignKey("players.id"), primary_key=True),
        Column(
            "other_id",
            ForeignKey("players.id"),
            primary_key=True,
            index=True,
            info={UNKNOWN_TO_PLAYER: True},
        ),
    )


follows = _list_of_players("follows")
blocks = _list_of_players("blocks")

duels = Table(
    "duels",
    metadata,
    # A duel outlasts a lobby that is deleted, so it keeps a copy of its code and terms.
    Column("code", String, primary_key=True),
    Column("challenger_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("opponent_id", ForeignKey("players.id"), nullable=False, index=True),
    Column("game", String, nullable=False),
    Column("first_to", Integer),
    Column("allows_undo", Boolean, nullable=False),
    Column("allows_restart", Boolean, nullable=False),
    Column("allows_auto", Boolean, nullable=False),
    Column("status", String, nullable=False, index=True),  # See `duels/rules.py`.
    Column("created_at", Instant, nullable=False),
)
