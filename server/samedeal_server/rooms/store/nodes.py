"""Records which node owns which race.

A node's row is its lease. Every commit checks the row's epoch and counts a batch in it, so a count
that stands still means that the node has stopped. Retiring that node deletes the row, which fences
it, and leaves its races without an owner. Their times are then counted from the node's last commit,
as if on a clock stopped at zero, until another node claims them and adds its own clock's reading.
"""

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from samedeal_server.db.tables.base import metadata
from samedeal_server.db.tables.nodes import nodes
from samedeal_server.db.tables.races import races
from samedeal_server.rooms.store.lease import Node, hold_lease
from samedeal_server.rooms.store.log import checkpoint_log


class Lease(Struct, frozen=True):
    node_id: str
    epoch: int
    batch: int


def begin_epoch(connection: Connection, node_id: str) -> Node:
    """Starts a node, and fences its last epoch. One that has run keeps its races and its clock."""
    row = connection.execute(
        update(nodes)
        .where(nodes.c.id == node_id)
        .values(epoch=nodes.c.epoch + 1, batch=0)
        .returning(nodes.c.epoch, nodes.c.clock_ms)
    ).one_or_none()
    if row is None:
        connection.execute(insert(nodes).values(id=node_id, epoch=1, batch=0, clock_ms=0))
        return Node(node_id, 1, 0)
    checkpoint_log(connection, node_id)
    # What it held in memory, such as pooled deals and sockets, is released as if it had retired.
    for table in metadata.sorted_tables:
        for key in table.foreign_keys:
            if key.references(nodes) and key.ondelete == "SET NULL":
                connection.execute(
                    update(table).where(key.parent == node_id).values({key.parent: None})
                )
    return Node(node_id, row.epoch, row.clock_ms)


def begin_alone(connection: Connection) -> Node:
    """Starts the only server on a database, and retires any nodes that a cluster left there."""
    for lease in leases(connection):
        if lease.node_id != "main":
            retire(connection, lease)
    return begin_epoch(connection, "main")


def leases(connection: Connection) -> set[Lease]:
    return {
        Lease(*row) for row in connection.execute(select(nodes.c.id, nodes.c.epoch, nodes.c.batch))
    }


def retire(connection: Connection, lease: Lease) -> bool:
    """Retires a node. Returns False if it has committed since, is committing, or is gone."""
    clock_ms = connection.scalar(
        select(nodes.c.clock_ms)
        .filter_by(id=lease.node_id, epoch=lease.epoch, batch=lease.batch)
        .with_for_update(skip_locked=True)
    )
    if clock_ms is None:
        return False
    checkpoint_log(connection, lease.node_id)
    _hand_over(connection, races.c.node_id == lease.node_id, None, -clock_ms)
    connection.execute(delete(nodes).filter_by(id=lease.node_id))
    return True


def retire_self(connection: Connection, node: Node) -> None:
    for lease in leases(connection):
        if lease.node_id == node.id:
            retire(connection, lease)


def claim_race(connection: Connection, node: Node, clock_ms: int, code: str) -> None:
    """Takes a race that has no owner. `clock_ms` must be a reading that is committed."""
    hold_lease(connection, node)
    _hand_over(connection, (races.c.code == code) & races.c.node_id.is_(None), node.id, clock_ms)


def claim_orphans(connection: Connection, node: Node, clock_ms: int, limit: int) -> None:
    """Takes races that nobody has come back to, so that their time runs out."""
    hold_lease(connection, node)
    some = select(races.c.id).where(_is_orphan()).limit(limit).with_for_update(skip_locked=True)
    _hand_over(connection, races.c.id.in_(connection.scalars(some).all()), node.id, clock_ms)


def any_orphans(connection: Connection) -> bool:
    return connection.scalar(select(races.c.id).where(_is_orphan()).limit(1)) is not None


def _is_orphan() -> ColumnElement[bool]:
    return races.c.node_id.is_(None) & races.c.due_ms.is_not(None)


def _hand_over(
    connection: Connection, which: ColumnElement[bool], node_id: str | None, shift_ms: int
) -> None:
    times = {name: races.c[name] + shift_ms for name in ("start_ms", "end_ms", "due_ms")}
    connection.execute(update(races).where(which).values(node_id=node_id, **times))
