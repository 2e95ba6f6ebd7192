"""When a backup is due, how it is named, and which old ones may go."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Final, Self

from msgspec import Struct

_FIRST_HOUR: Final = datetime(2000, 1, 1, 4, tzinfo=UTC)
_FOLLOW_UPS: Final = (timedelta(minutes=5), timedelta(hours=1))
"""A new site's first backup holds only its first player, so more are due this long after it."""
_GRACE: Final = timedelta(hours=3)
_TIME_FORMAT: Final = "%Y%m%dT%H%M%SZ"
_NAME: Final = re.compile(r"samedeal-(\d{8}T\d{6}Z)-([0-9a-f]{8})\.backup", re.ASCII)


class BackupName(Struct, frozen=True, order=True):
    made_at: datetime
    database_id: str

    def __str__(self) -> str:
        return f"samedeal-{self.made_at.astimezone(UTC):{_TIME_FORMAT}}-{self.database_id}.backup"

    @classmethod
    def parse(cls, name: str) -> Self | None:
        """Returns None for a file that is not an automatic backup."""
        if found := _NAME.fullmatch(name):
            with suppress(ValueError):
                return cls(datetime.fromisoformat(found[1]), found[2])
        return None


class BackupState(Struct, frozen=True):
    database_id: str
    first_tried_at: datetime
    node_id: str | None
    made_at: datetime | None
    bytes: int | None
    error: str | None


class Schedule(Struct, frozen=True):
    interval: timedelta
    keep: int

    def is_due(self, state: BackupState, now: datetime) -> bool:
        """One is also due if a wrong clock has dated the last in a later period."""
        if state.made_at is None:
            return True
        return now >= self.next_at(state) or self._period(state.made_at) > self._period(now)

    def is_overdue(self, state: BackupState, now: datetime) -> bool:
        return now > self.next_at(state) + _GRACE

    def next_at(self, state: BackupState) -> datetime:
        if state.made_at is None:
            return state.first_tried_at
        regular = _FIRST_HOUR + (self._period(state.made_at) + 1) * self.interval
        follow_ups = (state.first_tried_at + delay for delay in _FOLLOW_UPS)
        # A backup's time is in whole seconds.
        return min(
            [regular, *(at for at in follow_ups if at.replace(microsecond=0) > state.made_at)]
        )

    def expired(self, names: Iterable[BackupName], made: BackupName) -> list[BackupName]:
        """Returns the backups that may go, now that `made` has passed its check.

        One must be both surplus and old, so that a run of extra backups replaces none of the rest.
        """
        own = sorted((n for n in names if n.database_id == made.database_id), reverse=True)
        old = made.made_at - (self.keep - 1) * self.interval
        return [name for name in own[self.keep :] if name.made_at < old]

    def _period(self, when: datetime) -> int:
        return (when - _FIRST_HOUR) // self.interval


class BackupJob(Struct, frozen=True):
    database: str
    folder: str
    name: BackupName
    schedule: Schedule
    reserve_mb: int


def newest_of_each_database(names: Iterable[BackupName]) -> list[BackupName]:
    return sorted({name.database_id: name for name in sorted(names)}.values())
