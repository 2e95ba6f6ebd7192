"""Records the names that a moderator took away, so that nobody takes them again."""

from datetime import datetime

from sqlalchemy import Connection, delete, insert

from samedeal_server.db.tables.names import taken_names
from samedeal_server.features.players.name_queries import name_columns


def take_away(connection: Connection, name: str, holder_id: str, now: datetime) -> None:
    """Records the old name of a renamed player, club or tournament. A ban needs no record."""
    give_back(connection, name, holder_id)
    row = {"holder_id": holder_id, **name_columns(name), "taken_at": now}
    connection.execute(insert(taken_names), row)


def give_back(connection: Connection, name: str, holder_id: str) -> None:
    connection.execute(delete(taken_names).filter_by(holder_id=holder_id, name=name))
