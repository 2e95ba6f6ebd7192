"""The featured game, a histogram's bins, runs of won days, and the text to share."""

from collections.abc import Collection, Iterable
from datetime import date, timedelta
from typing import Final, NamedTuple

from samedeal_engine.rules import GAMES, Rules
from samedeal_server.race.standings import Standing

_SQUARES: Final = 10
_MAX_BINS: Final = 12
_MIN_BINS: Final = 5
_BIN_SECONDS: Final = (5, 10, 15, 30, 60, 120, 300, 600, 900)
_DAY: Final = timedelta(days=1)


def featured_game(day: date) -> str:
    """Returns the game whose turn it is. A turn of six days moves each through the weekdays."""
    return list(GAMES)[day.toordinal() % len(GAMES)]


def bin_starts(fastest_ms: int, slow_ms: int) -> range:
    """Returns where each bin of a histogram starts, at round times that cover the two given."""
    for seconds in _BIN_SECONDS:
        width = seconds * 1000
        first, last = fastest_ms // width, slow_ms // width
        if last - first < _MAX_BINS:
            break
    count = min(max(last - first + 1, _MIN_BINS), _MAX_BINS)
    return range(first * width, (first + count) * width, width)


class Run(NamedTuple):
    """Is a stretch of days on each of which a daily was won."""

    first_day: date
    last_day: date


def joined(runs: Iterable[Run]) -> list[Run]:
    """Joins the runs that touch or overlap."""
    longest: list[Run] = []
    for run in sorted(runs):
        if longest and run.first_day <= longest[-1].last_day + _DAY:
            longest[-1] = Run(longest[-1].first_day, max(longest[-1].last_day, run.last_day))
        else:
            longest.append(run)
    return longest


def streak_up_to(day: date, runs: Iterable[Run], undecided: Collection[date]) -> int:
    """Counts the days won in a row up to `day`, skipping those that can still be won."""
    length = 0
    for run in sorted(runs, reverse=True):
        while day > run.last_day and day in undecided:
            day -= _DAY
        if day > run.last_day:
            break
        if day >= run.first_day:
            length += (day - run.first_day).days + 1
            day = run.first_day - _DAY
    return length


def best_streak(runs: Iterable[Run], undecided: Collection[date]) -> int:
    """Returns the longest streak. Only a run that follows an undecided day joins an earlier one."""
    runs = list(runs)
    streaks = (
        streak_up_to(run.last_day, runs if run.first_day - _DAY in undecided else [run], undecided)
        for run in runs
    )
    return max(streaks, default=0)


def share_text(
    site_name: str,
    rules: Rules,
    day: date,
    standing: Standing,
    points: int,
    players: int,
    streak: int,
) -> str:
    """Writes a result in a few lines for a chat. They name no card and no move."""
    filled = _SQUARES * standing.score // rules.cards
    if standing.state == "won":
        outcome = f"Won in {clock_time(standing.time_ms or 0)}"
    else:
        outcome = f"{standing.score} of {rules.cards} cards home"
    if standing.held_code == "unconfirmed":
        figures = ["Not yet confirmed for the leaderboard"]
    elif standing.held_code:
        figures = ["Held off the leaderboard"]
    else:
        figures = [f"#{standing.place} of {players}", f"{points} points"]
    if streak > 1:
        figures.append(f"{streak}-day streak")
    bar = "🟩" * filled + "⬜" * (_SQUARES - filled)
    return f"{site_name} {rules.name} {day}\n{bar} {outcome}\n{' · '.join(figures)}"


def clock_time(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
