"""Works out when a tournament that repeats at a local time next starts."""

from datetime import UTC, datetime, timedelta
from typing import Final, Literal, TypeAlias
from zoneinfo import ZoneInfo

RepeatPeriod: TypeAlias = Literal["daily", "weekly"]

_STEPS: Final = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}


def local_time(instant: datetime, zone: str) -> datetime:
    """Returns what the zone's clocks show, with no offset."""
    return instant.astimezone(ZoneInfo(zone)).replace(tzinfo=None, fold=0)


def next_start(first: datetime, every: RepeatPeriod, zone: str, after: datetime) -> datetime:
    """Returns the first repetition of the local time `first` that is later than `after`.

    A time that the clocks show twice counts the first time. One that they skip comes as much later
    as they were put forward, on that day only.
    """
    step = _STEPS[every]
    count = max(1, (local_time(after, zone) - first) // step)
    while (start := (first + count * step).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)) <= after:
        count += 1
    return start
