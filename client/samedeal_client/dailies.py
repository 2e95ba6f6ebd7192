"""Defines today's dailies, a day's histogram and recap, and the calendar as the API sends them."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.

from msgspec import Struct

from samedeal_client.models import Deal
from samedeal_client.records import Daily, DayEntry


class Today(Struct, frozen=True):
    date: dt.date
    featured: str
    games: list[Daily]


class DayFigures(Struct, frozen=True):
    players: int
    won: int
    median_ms: int | None


class TimeBin(Struct, frozen=True):
    from_ms: int
    to_ms: int | None
    count: int


class DayPosition(Struct, frozen=True):
    place: int
    tied: int
    ahead_of: int | None
    bin: int | None


class PlaceAmong(Struct, frozen=True):
    place: int | None
    players: int


class Distribution(DayFigures, frozen=True):
    date: dt.date
    bins: list[TimeBin]
    you: DayPosition | None
    following: PlaceAmong | None


class GameRecap(DayFigures, frozen=True):
    game: str
    deal: Deal | None
    """This is None until the day is archived, and its places are final."""
    you: DayEntry | None
    rival: DayEntry | None


class Recap(Struct, frozen=True):
    date: dt.date
    featured: str
    games: list[GameRecap]


class CalendarResult(Struct, frozen=True):
    game: str
    code: str
    outcome: str
    held_code: str | None = None


class CalendarDay(Struct, frozen=True):
    date: dt.date
    featured: str
    results: list[CalendarResult]


class Streak(Struct, frozen=True):
    game: str
    current: int
    best: int


class Calendar(Struct, frozen=True):
    today: dt.date
    first: dt.date | None
    days: list[CalendarDay]
    streaks: list[Streak]
