"""The periods over which the points of dailies are added up."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Final, Literal, TypeAlias

Period: TypeAlias = Literal["day", "week", "month", "all"]
PERIODS: Final[tuple[Period, ...]] = ("week", "month", "all")
"""A game has no totals for a day, because that board ranks the results themselves."""

OVERALL: Final = "overall"
"""The totals of all games together are stored under this name, in place of a game's id."""


def periods_of(game: str) -> tuple[Period, ...]:
    return ("day", *PERIODS) if game == OVERALL else PERIODS


def boards_of(game: str, day: date) -> list[tuple[str, Period, date]]:
    """Returns the game, period and start of each total that a daily's result adds to."""
    return [
        (name, period, period_start(period, day))
        for name in (game, OVERALL)
        for period in periods_of(name)
    ]


def period_start(period: Period, day: date) -> date:
    """Returns the first day of the period that contains `day`. Weeks start on Monday."""
    if period == "day":
        return day
    if period == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if period == "month" else date.min


def period_end(period: Period, day: date) -> date:
    """Returns the last day of the period that contains `day`, which is `date.max` at the latest."""
    if period == "day":
        return day
    if period == "week":
        return day + min(timedelta(days=6 - day.weekday()), date.max - day)
    return day.replace(day=monthrange(day.year, day.month)[1]) if period == "month" else date.max
