"""The periods over which the points of dailies are added up."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Final, Literal, TypeAlias

Period: TypeAlias = Literal["week", "month", "all"]
PERIODS: Final[tuple[Period, ...]] = ("week", "month", "all")


def period_start(period: Period, day: date) -> date:
    """Returns the first day of the period that contains `day`. Weeks start on Monday."""
    if period == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if period == "month" else date.min


def period_end(period: Period, day: date) -> date:
    """Returns the last day of the period that contains `day`, which is `date.max` at the latest."""
    if period == "week":
        return day + min(timedelta(days=6 - day.weekday()), date.max - day)
    return day.replace(day=monthrange(day.year, day.month)[1]) if period == "month" else date.max
