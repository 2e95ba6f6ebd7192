"""Stores the journal's batches, with one row of actions per commit, and recovers from those rows.

A log row is a run of fixed-size entries: race id, seat and seq, then the entry of that seat's
record. A node's own row counts its batches. That count makes it harmless to retry a commit whose
outcome is unknown, and the epoch beside it stops a server that has been replaced.
"""

import struct
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Final

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from samedeal_server.db.database import Fenced
from samedeal_server.db.prepared import Prepared
from samedeal_server.db.tables.nodes import log, nodes
from samedeal_server.db.tables.races import races, seats
from samedeal_server.race.events import Event, RecordCheckpointed
from samedeal_server.race.record import ENTRY_SIZE
from samedeal_server.rooms.store.events import store_events, store_records
from samedeal_server.rooms.store.lease import Node
from samedeal_server.rooms.store.result_hooks import RunHooks

LOG_ENTRY: Final = struct.Struct(f"<QBH{ENTRY_SIZE}s")

_COUNT_BATCH: Final = Prepared(
    update(nodes)
    .where(nodes.c.id == bindparam("node"), nodes.c.epoch == bindparam("own_epoch"))
    .where(nodes.c.batch == bindparam("previous"))
    .values(batch=bindparam("next"), clock_ms=bindparam("reading"))
)
_APPEND: Final = Prepared(insert(log))


def commit_batch(
    connection: Connection,
    *,
    node: Node,
    batch: int,
    clock_ms: int,
    now: datetime,
    actions: bytes,
    events: Sequence[Event],
    run_hooks: RunHooks,
) -> None:
    if not _COUNT_BATCH.execute(
        connection,
        node=node.id,
        own_epoch=node.epoch,
        previous=batch - 1,
        next=batch,
        reading=clock_ms,
    ):
        stored = connection.execute(
            select(nodes.c.epoch, nodes.c.batch).where(nodes.c.id == node.id)
        ).one_or_none()
        if stored == (node.epoch, batch):
            return  # An earlier try was committed after all.
        raise Fenced
    if actions:
        _APPEND.execute(connection, node_id=node.id, epoch=node.epoch, batch=batch, actions=actions)
    if events:
        store_events(connection, events, now, run_hooks)


def trim_log(connection: Connection, node: Node, checkpointed_batch: int) -> None:
    connection.execute(
        delete(log).where(
            log.c.node_id == node.id, log.c.epoch == node.epoch, log.c.batch <= checkpointed_batch
        )
    )


def checkpoint_log(connection: Connection, node_id: str) -> None:
    """Moves all that a stopped node left in the log into its seats' records."""
    logged: defaultdict[tuple[int, int], dict[int, bytes]] = defaultdict(dict)
    rows = delete(log).where(log.c.node_id == node_id).returning(log.c.actions)
    for actions in connection.scalars(rows):
        for race_id, seat, seq, entry in LOG_ENTRY.iter_unpack(actions):
            logged[race_id, seat][seq] = entry

    in_play = (
        select(seats.c.race_id, seats.c.number, seats.c.record)
        .join(races)
        .where(races.c.node_id == node_id, races.c.status == "started")
    )
    checkpointed = []
    for race_id, seat, record in connection.execute(in_play):
        entries = logged[race_id, seat]
        missing = range(len(record) // ENTRY_SIZE + 1, max(entries, default=0) + 1)
        if missing:
            checkpointed.append(
                RecordCheckpointed(race_id, seat, record + b"".join(map(entries.pop, missing)))
            )
    store_records(connection, checkpointed)
