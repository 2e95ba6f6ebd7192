"""Mounts the `backups` feature on the server."""

from collections.abc import Callable
from typing import Final

from prometheus_client import Gauge

from samedeal_server.common.clock import Clock
from samedeal_server.common.limits import HOUR
from samedeal_server.common.metrics import Metrics
from samedeal_server.db.database import Database
from samedeal_server.features.backups.service import Backups
from samedeal_server.features.feature import Feature
from samedeal_server.periodic import PeriodicTasks
from samedeal_server.rooms.store.lease import Node
from samedeal_server.settings import Settings

_CHECK_SECONDS: Final = 10


async def start(
    settings: Settings,
    tasks: PeriodicTasks,
    clock: Clock,
    database: Database,
    node: Node,
    metrics: Metrics,
) -> Backups | None:
    if (folder := settings.backup_path()) is None:
        return None
    backups = Backups(settings, folder, clock, database, node)
    await backups.warn_if_data_lost()
    tasks.every(_CHECK_SECONDS, backups.make_if_due)
    tasks.every(HOUR, backups.warn_if_overdue)
    _add_gauges(metrics, backups)
    return backups


def _add_gauges(metrics: Metrics, backups: Backups) -> None:
    def add(name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"samedeal_backup_{name}", meaning, registry=metrics.registry).set_function(read)

    def made_at() -> float:
        return backups.state.made_at.timestamp() if backups.state and backups.state.made_at else 0

    def has_failed() -> bool:
        return backups.state is not None and backups.state.error is not None

    add("timestamp_seconds", "When the last good backup began, or 0", made_at)
    add("failed", "1 if the last attempt failed", has_failed)
    add("overdue", "1 while a backup is hours late", backups.is_overdue)


FEATURE: Final = Feature(start=start)
