"""Counts a day's play and the pool's deals, and shares each node's warnings with the others."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select

from samedeal_server.db.disk import database_bytes
from samedeal_server.db.tables.nodes import nodes
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import deals, pending_hooks, results
from samedeal_server.db.tables.upkeep import node_warnings
from samedeal_server.features.backups.queries import read_state
from samedeal_server.features.backups.rules import BackupState
from samedeal_server.features.health.views import DayActivity, HealthWarning
from samedeal_server.rooms.store.lease import Node, hold_lease


class StoredHealth(Struct, frozen=True):
    of_other_nodes: list[list[HealthWarning]]
    pooled: Counter[str]
    pending_hooks: int
    database_bytes: int
    backup: BackupState | None


def day_activity(connection: Connection, day: date) -> DayActivity:
    start = datetime.combine(day, time(), UTC)
    end = start + timedelta(days=1)
    played, races = connection.execute(
        select(func.count(results.c.player_id.distinct()), func.count(results.c.race_id.distinct()))
        .where(results.c.ended_at >= start, results.c.ended_at < end)
        .where(results.c.player_id.is_not(None))
    ).one()
    joined = select(func.count()).where(players.c.created_at >= start, players.c.created_at < end)
    return DayActivity(day, played, connection.execute(joined).scalar_one(), races)


def stored_health(connection: Connection, node: Node) -> StoredHealth:
    others = select(node_warnings.c.warnings).select_from(nodes.outerjoin(node_warnings))
    pooled = select(deals.c.game, func.count()).filter_by(state="pooled").group_by(deals.c.game)
    return StoredHealth(
        [
            msgspec.convert(warnings or [], list[HealthWarning])
            for warnings in connection.scalars(others.where(nodes.c.id != node.id))
        ],
        Counter(dict(connection.execute(pooled).all())),
        connection.execute(select(func.count()).select_from(pending_hooks)).scalar_one(),
        database_bytes(connection),
        read_state(connection),
    )


def store_warnings(connection: Connection, node: Node, warnings: list[HealthWarning]) -> None:
    hold_lease(connection, node)
    connection.execute(delete(node_warnings).filter_by(node_id=node.id))
    row = {"node_id": node.id, "warnings": msgspec.to_builtins(warnings)}
    connection.execute(insert(node_warnings), row)
