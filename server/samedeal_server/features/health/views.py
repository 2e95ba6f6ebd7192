"""What a moderator is told of the site's health."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

WarningCode = Literal[
    "backup_failed",
    "backup_overdue",
    "no_backups",
    "other_backups",
    "unnamed_volume",
    "disk_low",
    "pending_hooks",
    "pool_empty",
    "untrusted_proxy",
    "everyone_trusted",
    "public_url_differs",
    "plain_http",
    "rate_limits_off",
    "fair_play_off",
    "origins_ignored",
    "no_public_url",
    "no_fc_solve",
    "disk_unknown",
]
"""Warnings are listed in this order, the most urgent first."""

BackupOutcome = Literal["off", "none_yet", "ok", "failed", "overdue"]


class HealthWarning(Struct, frozen=True):
    code: WarningCode
    problem: str
    remedy: str


class DayActivity(Struct, frozen=True):
    day: date
    players: int
    """Counts those who finished a game on this day, in UTC."""
    new_players: int
    races: int
    """Counts the races in which someone finished a game, solo ones included."""


class PoolStock(Struct, frozen=True):
    game: str
    deals: int
    capacity: int


class DiskSpace(Struct, frozen=True):
    free_bytes: int
    total_bytes: int
    reserve_bytes: int


class BackupStatus(Struct, frozen=True):
    state: BackupOutcome
    running: bool
    made_at: datetime | None
    """This and `bytes` describe the last good backup."""
    bytes: int | None
    next_at: datetime | None
    keep: int


class SiteHealth(Struct, frozen=True):
    version: str
    nodes: int
    warnings: list[HealthWarning]
    days: list[DayActivity]
    """Lists the last 30 days, with today last."""
    pool: list[PoolStock]
    disk: DiskSpace | None
    database_bytes: int
    backup: BackupStatus
