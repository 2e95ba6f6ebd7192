"""The periods over which points are added up, and the buckets in which entries are counted."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Final, Literal, NamedTuple, TypeAlias

from samedeal_engine.rules import GAMES
from samedeal_server.race.standings import rank_key

Period: TypeAlias = Literal["day", "week", "month", "all"]
PERIODS: Final[tuple[Period, ...]] = ("week", "month", "all")
"""A game has no totals for a day, because that board ranks the results themselves."""

OVERALL: Final = "overall"
"""The totals of all games together are stored under this name, in place of a game's id."""

_MOST_CARDS: Final = max(rules.cards for rules in GAMES.values())
BEST_LOSS: Final = rank_key(won=False, score=_MOST_CARDS, score_ms=0, moves=1)
"""Every win has a lower rank key than this, and no other result has."""
_ONE_CARD: Final = rank_key(won=False, score=_MOST_CARDS - 1, score_ms=0, moves=1) - BEST_LOSS
_BUCKET_BITS: Final = 6


class Board(NamedTuple):
    game: str
    period: Period | Literal["ladder"]
    start: date = date.min


def bucket_of(key: int) -> int:
    """Names the bucket that holds a rank key, a sum of points or a rating, by its lowest key."""
    return bucket_keys(key).start


def bucket_keys(key: int) -> range:
    """Returns the keys that share a bucket with this one.

    A bucket spans 2 to 3% of its keys' value, so a board has a few hundred however large it grows.
    Lost games have one for each score. Buckets are stored, so a change here needs a migration.
    """
    bits = max(key, ~key).bit_length()  # A rating may be negative.
    width = _ONE_CARD if key >= BEST_LOSS else 1 << max(0, bits - _BUCKET_BITS)
    start = key - key % width
    return range(start, start + width)


def periods_of(game: str) -> tuple[Period, ...]:
    return ("day", *PERIODS) if game == OVERALL else PERIODS


def boards_of(game: str, day: date) -> list[Board]:
    """Returns the board of each total that a daily's result adds to."""
    return [
        Board(name, period, period_start(period, day))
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
