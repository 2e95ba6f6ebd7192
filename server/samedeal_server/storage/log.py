"""The journal's side in the database: one row of actions per commit, and recovery from them.

A log row is a run of fixed-size entries: race id, seat and seq, then the entry of that seat's
record. A node's own row counts its batches. That count makes it harmless to retry a commit whose
outcome is unknown, and the epoch beside it stops a server that has been replaced.
"""

import struct
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from samedeal_server.race.events import Event, RecordFolded
from samedeal_server.race.record import ENTRY_SIZE
from samedeal_server.storage.database import StorageError
from samedeal_server.storage.race_events import store_events
from samedeal_server.storage.tables import log, nodes, seats

LOG_ENTRY: Final = struct.Struct(f"<QBH{ENTRY_SIZE}s")

_COUNT_BATCH: Final = (
    update(nodes)
    .where(nodes.c.id == bindparam("node"), nodes.c.epoch == bindparam("own_epoch"))
    .where(nodes.c.batch == bindparam("previous"))
)
_APPEND: Final = insert(log)


class Node(Struct, frozen=True):
    id: str
    epoch: int
    clock_ms: int
    """Where the play clock stood when this epoch began."""


class Fenced(StorageError):
    def __init__(self) -> None:
        super().__init__("another server has taken over the database")


def take_over(connection: Connection, node_id: str, now: datetime) -> Node:
    """Begins a new epoch, and folds what the last one left in the log."""
    row = connection.execute(
        update(nodes)
        .where(nodes.c.id == node_id)
        .values(epoch=nodes.c.epoch + 1, batch=0)
        .returning(nodes.c.epoch, nodes.c.clock_ms)
    ).one_or_none()
    if row is None:
        connection.execute(insert(nodes).values(id=node_id, epoch=1, batch=0, clock_ms=0))
        return Node(node_id, 1, 0)
    store_events(connection, _unfolded(connection, node_id), now)
    connection.execute(delete(log).where(log.c.node_id == node_id))
    return Node(node_id, row.epoch, row.clock_ms)


def commit_batch(
    connection: Connection,
    *,
    node: Node,
    batch: int,
    clock_ms: int,
    now: datetime,
    actions: bytes,
    events: Sequence[Event],
) -> None:
    own_row = {"node": node.id, "own_epoch": node.epoch, "previous": batch - 1}
    counted = connection.execute(_COUNT_BATCH, own_row | {"batch": batch, "clock_ms": clock_ms})
    if counted.rowcount == 0:
        stored = connection.execute(
            select(nodes.c.epoch, nodes.c.batch).where(nodes.c.id == node.id)
        ).one_or_none()
        if stored == (node.epoch, batch):
            return  # an earlier try went through after all
        raise Fenced
    if actions:
        connection.execute(
            _APPEND, {"node_id": node.id, "epoch": node.epoch, "batch": batch, "actions": actions}
        )
    store_events(connection, events, now)


def trim_log(connection: Connection, node: Node, folded_batch: int) -> None:
    connection.execute(
        delete(log).where(
            log.c.node_id == node.id, log.c.epoch == node.epoch, log.c.batch <= folded_batch
        )
    )


def _unfolded(connection: Connection, node_id: str) -> list[RecordFolded]:
    logged: defaultdict[tuple[int, int], dict[int, bytes]] = defaultdict(dict)
    for actions in connection.scalars(select(log.c.actions).where(log.c.node_id == node_id)):
        for race_id, seat, seq, entry in LOG_ENTRY.iter_unpack(actions):
            logged[race_id, seat][seq] = entry

    folded = []
    stored_record = select(seats.c.record).where(
        seats.c.race_id == bindparam("race"), seats.c.number == bindparam("seat")
    )
    for (race_id, seat), entries in logged.items():
        record = connection.execute(stored_record, {"race": race_id, "seat": seat}).scalar_one()
        missing = range(len(record) // ENTRY_SIZE + 1, max(entries) + 1)
        if missing:
            folded.append(
                RecordFolded(race_id, seat, record + b"".join(entries[n] for n in missing))
            )
    return folded
