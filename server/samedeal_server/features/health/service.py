"""Gathers the site's health from this node, the other nodes and the database."""

import asyncio
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Final, get_args

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES
from samedeal_server.common.clock import Clock
from samedeal_server.db.database import Database
from samedeal_server.db.disk import Disk
from samedeal_server.features.backups.folder import schedule_of
from samedeal_server.features.backups.queries import read_state
from samedeal_server.features.backups.rules import BackupState
from samedeal_server.features.health import warnings
from samedeal_server.features.health.queries import day_activity, store_warnings, stored_health
from samedeal_server.features.health.views import (
    BackupOutcome,
    BackupStatus,
    DayActivity,
    DiskSpace,
    HealthWarning,
    PoolStock,
    SiteHealth,
    WarningCode,
)
from samedeal_server.rooms.store.lease import Node
from samedeal_server.settings import VERSION, Settings
from samedeal_server.web.callers import Callers

_DAYS: Final = 30
_LATE_RESULTS: Final = timedelta(minutes=10)


class HealthChecks:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        database: Database,
        node: Node,
        disk: Disk,
        callers: Callers,
    ) -> None:
        self._settings, self._clock, self._database = settings, clock, database
        self._node, self._disk, self._callers = node, disk, callers
        self._past_days: dict[date, DayActivity] = {}
        self._shared: list[HealthWarning] = []

    async def report(self, of_request: Iterable[HealthWarning]) -> SiteHealth:
        stored = await self._database.read(stored_health, self._node)
        by_node = [await self._own_warnings(stored.backup), *stored.of_other_nodes]
        # One node with a backup folder is enough.
        is_off = all(warnings.NO_BACKUPS in own for own in by_node)
        of_nodes = (w for own in by_node for w in own if is_off or w != warnings.NO_BACKUPS)
        backup = self._backup_status(stored.backup, is_off=is_off)
        found = {*of_request, *of_nodes, *warnings.of_stored(stored, backup)}
        capacity = self._settings.pool_size * len(GRADES) * len(by_node)
        return SiteHealth(
            VERSION,
            len(by_node),
            sorted(found, key=lambda w: (get_args(WarningCode).index(w.code), w.problem)),
            await self._days(self._clock.now()),
            [PoolStock(game, stored.pooled[game], capacity) for game in GAMES],
            self._disk_space(),
            stored.database_bytes,
            backup,
        )

    async def share_warnings(self) -> None:
        """Stores this node's warnings when they change, since any node may be asked for them."""
        own = await self._own_warnings(await self._database.read(read_state))
        if own != self._shared:
            await self._database.write(store_warnings, self._node, own)
            self._shared = own

    async def _own_warnings(self, backup: BackupState | None) -> list[HealthWarning]:
        return await asyncio.to_thread(
            lambda: [
                *warnings.of_settings(self._settings),
                *warnings.of_disk(self._disk),
                *warnings.of_backup_folder(self._settings.backup_path(), backup),
                *warnings.of_proxy(self._callers.untrusted_proxy),
            ]
        )

    async def _days(self, now: datetime) -> list[DayActivity]:
        """Counts a day that is over only once, so a later visit reads only today's results."""
        days = [now.date() - timedelta(days=back) for back in reversed(range(_DAYS))]
        counted = [
            self._past_days.get(day) or await self._database.read(day_activity, day) for day in days
        ]
        self._past_days = {a.day: a for a in counted if a.day < (now - _LATE_RESULTS).date()}
        return counted

    def _disk_space(self) -> DiskSpace | None:
        disk = self._disk
        if disk.free_bytes is None:
            return None
        return DiskSpace(disk.free_bytes, disk.total_bytes, disk.reserve_bytes)

    def _backup_status(self, state: BackupState | None, *, is_off: bool) -> BackupStatus:
        schedule = schedule_of(self._settings)
        if state is None:
            return BackupStatus(
                "off" if is_off else "none_yet", False, None, None, None, schedule.keep
            )
        if is_off:
            return BackupStatus("off", False, state.made_at, state.bytes, None, schedule.keep)
        outcome: BackupOutcome = "ok" if state.made_at else "none_yet"
        if state.error:
            outcome = "failed"
        elif schedule.is_overdue(state, self._clock.now()):
            outcome = "overdue"
        is_running = state.node_id is not None
        next_at = schedule.next_at(state) if state.made_at else None
        return BackupStatus(outcome, is_running, state.made_at, state.bytes, next_at, schedule.keep)
