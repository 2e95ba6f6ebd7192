"""Puts a daily's histogram, a day's recap and the calendar into lines."""

from typing import Final

from samedeal_client.dailies import Calendar, CalendarDay, DayFigures, Distribution, Recap
from samedeal_client.records import ArchivedDay
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import clock, counted, table

FIGURE_HEADS: Final = (">Players", ">Won", ">Median")
_BAR_WIDTH: Final = 30


def figures_row(day: DayFigures | ArchivedDay) -> list[object]:
    share = f"{day.won / day.players:.0%}" if day.players else None
    return [day.players, share, None if day.median_ms is None else clock(day.median_ms)]


def distribution_lines(times: Distribution) -> list[str]:
    """Returns nothing unless the player has a place, and someone to compare with."""
    you = times.you
    if not you or you.ahead_of is None:
        return []
    bars = [
        (f"{clock(each.from_ms)}{'+' if each.to_ms is None else ''}", each.count, at == you.bin)
        for at, each in enumerate(times.bins)
    ]
    if times.won < times.players:
        bars.append(("unsolved", times.players - times.won, you.bin is None))
    tallest = max(count for _, count, _ in bars)
    rows = [
        [">" if mine else "", label, count, "#" * -(-_BAR_WIDTH * count // tallest)]
        for label, count, mine in bars
    ]
    better = "Ahead of" if you.bin is None else "Faster than"
    lines = [*table(["", ">Time", ">Players", ""], rows)]
    lines.append(f"{better} {you.ahead_of}% of {counted(times.players - 1, 'other player')}.")
    if among := times.following:
        lines.append(f"Among the people you follow, you are {among.place} of {among.players}.")
    return lines


def recap_lines(session: TerminalSession, recap: Recap, names: dict[str, str]) -> list[str]:
    """Returns the player's place in each game of a day, and how to compare their game."""
    lines = []
    for each in recap.games:
        if not each.you:
            continue
        line = f"{names[each.game]} of {recap.date}: number {each.you.place} of {each.players}"
        if not each.deal:
            line += " so far"
        elif each.you.moves:
            is_beaten = each.rival and each.rival.place == 1
            purpose = "To compare with the winner" if is_beaten else "To review it"
            line += f". {purpose}: {session.command('review', each.you.code)}"
        lines.append(line)
    return lines


def calendar_lines(month: Calendar, names: dict[str, str]) -> list[str]:
    first = month.days[0].date
    cells = [""] * first.weekday() + [_cell(day) for day in month.days]
    weeks = [cells[start : start + 7] for start in range(0, len(cells), 7)]
    lines = [f"{first:%B %Y}", "Mo  Tu  We  Th  Fr  Sa  Su"]
    lines += ["".join(f"{cell:4}" for cell in week) for week in weeks]
    lines.append("* marks a day with a win, and - one without.")
    rows = [
        [names.get(each.game, "Any game"), each.current, each.best]
        for each in month.streaks
        if each.best
    ]
    return [*lines, "", *table(["Streak", ">Now", ">Longest"], rows)] if rows else lines


def _cell(day: CalendarDay) -> str:
    outcomes = {result.outcome for result in day.results}
    return f"{day.date.day:2}{'*' if 'won' in outcomes else '-' if outcomes else ''}"
