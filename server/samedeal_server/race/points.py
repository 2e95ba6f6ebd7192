"""What an attempt at a challenge is worth on the boards that span several deals.

Times on different deals do not compare, so a win is measured against that deal's par. Points do
not depend on who else played: they are final at once, and a crowd of made-up losers adds nothing.
"""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Final, Literal, TypeAlias

from samedeal_engine.actions import Action, Move

Period: TypeAlias = Literal["week", "month", "all"]
PERIODS: Final[tuple[Period, ...]] = ("week", "month", "all")


def par_ms(line: Iterable[Action]) -> int:
    """Four seconds for each move of the solver's line, and one for a draw or a card sent home."""
    return sum(
        4000 if isinstance(action, Move) and not action.target.startswith("f") else 1000
        for action in line
    )


def points_for_win(time_ms: int, par: int) -> int:
    """From 500 to 1,000, and 750 at par."""
    return 500 + 500 * par // (par + time_ms)


def points_for_cards(played_home: int, to_play: int) -> int:
    """Under 400, for a game that was not won."""
    return 400 * played_home // to_play


def period_start(period: Period, day: date) -> date:
    """Weeks start on Monday."""
    if period == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if period == "month" else date.min


def period_end(period: Period, day: date) -> date:
    """Its last day. The calendar's last week is cut short."""
    if period == "week":
        return day + min(timedelta(days=6 - day.weekday()), date.max - day)
    return day.replace(day=monthrange(day.year, day.month)[1]) if period == "month" else date.max
