"""Records who is making a backup, and how the last one went."""

import secrets
from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.upkeep import backup_state
from samedeal_server.features.backups.rules import BackupState
from samedeal_server.rooms.store.lease import Node, hold_lease


def read_state(connection: Connection) -> BackupState | None:
    row = connection.execute(select(*backup_state.c[BackupState.__struct_fields__])).first()
    return BackupState(*row) if row else None


def has_players(connection: Connection) -> bool:
    return connection.scalar(select(players.c.id).limit(1)) is not None


def begin_state(connection: Connection, now: datetime) -> BackupState:
    """Returns the state, and gives the database its id if this is the first attempt."""
    if state := read_state(connection):
        return state
    first = {"id": 1, "database_id": secrets.token_hex(4), "first_tried_at": now}
    connection.execute(insert(backup_state), first)
    return begin_state(connection, now)


def claim_backup(
    connection: Connection, node: Node, last_made_at: datetime | None, now: datetime
) -> BackupState | None:
    """Claims the next backup, unless another node is making it or has just made it.

    The claim ends with the node's lease, so another node takes over from one that dies.
    """
    hold_lease(connection, node)
    state = begin_state(connection, now)
    is_free = backup_state.c.node_id.is_(None) | (backup_state.c.node_id == node.id)
    claim = update(backup_state).where(is_free).filter_by(made_at=last_made_at)
    return state if connection.execute(claim.values(node_id=node.id)).rowcount else None


def record_success(connection: Connection, made_at: datetime, size: int) -> None:
    connection.execute(update(backup_state).values(made_at=made_at, bytes=size, error=None))


def end_attempt(
    connection: Connection, node: Node, began_at: datetime, size_or_error: int | str
) -> None:
    hold_lease(connection, node)
    if isinstance(size_or_error, int):
        record_success(connection, began_at, size_or_error)
    else:
        connection.execute(update(backup_state).values(error=size_or_error))
    connection.execute(update(backup_state).values(node_id=None))
