"""The daily, its archive and the leaderboards."""

from datetime import date, timedelta
from typing import Final

import click

from samedeal_client.errors import ClientError
from samedeal_client.models import Game
from samedeal_client.records import Daily, DayBoard, DayEntry, PeriodBoard, PeriodEntry
from samedeal_client.terminal import options
from samedeal_client.terminal.pages import fair_play_notice
from samedeal_client.terminal.play import play
from samedeal_client.terminal.standings import mark, state_in_words
from samedeal_client.terminal.summary import daily_result
from samedeal_client.terminal.text import counted, exact_time, say, table
from samedeal_client.terminal.visit import Visit

_PERIODS: Final = ("day", "week", "month", "all")
_ROWS_IN_OVERVIEW: Final = 3


@click.command()
@options.words("game_name", "[GAME]")
@click.option("--share", is_flag=True, help="Print only today's result, to share.")
@click.option("--archive", is_flag=True, help="List earlier days.")
@click.option(
    "--date",
    "day",
    type=options.day,
    metavar="DATE",
    help="Play an archived day, unranked. With --archive, list from that day back.",
)
@options.limit_option
@options.auto_option
@options.take_over_option
@options.visiting
async def daily(
    visit: Visit,
    game_name: str,
    share: bool,
    archive: bool,
    day: date | None,
    limit: int,
    auto: bool,
    take_over: bool,
) -> None:
    """Show today's deals and your streaks, or play one."""
    await visit.recall()
    if not (game_name or share or archive or day):
        await _print_overview(visit)
        return
    game = await visit.game(game_name)
    today = await visit.client.daily(game.id)
    if archive:
        await _print_archive(visit, game, day, limit)
    elif share:
        if not today.attempt or not today.attempt.share:
            raise ClientError(f"you have not finished today's {game.name}")
        say(*today.attempt.share.splitlines())
    elif day and day != today.date:
        await _play_archived(visit, game, day, auto)
    elif today.attempt and today.attempt.status == "finished":
        say(f"You have played today's {game.name}: {_attempt_in_words(today)}.")
        if today.attempt.standing and today.attempt.standing.held:
            say(fair_play_notice(today.attempt.standing.held))
        say(*daily_result(today))
    else:
        await visit.sign_in()
        attempt = await visit.client.attempt_daily(game.id)
        await play(visit, game, attempt.code, auto=auto, take_over=take_over)


@click.command()
@options.words("subject", "[GAME] [day|week|month|all]")
@click.option("--date", "day", type=options.day, metavar="DATE", help="Any day in the period.")
@click.option("--page", type=click.IntRange(1, 1_000_000), default=1, metavar="N")
@click.option("--around-me", is_flag=True, help="Show the players next to you.")
@options.limit_option
@options.visiting
async def leaderboard(
    visit: Visit, subject: str, day: date | None, page: int, around_me: bool, limit: int
) -> None:
    """Show the best at the daily. Without GAME, the top of each."""
    words = subject.lower().split()
    period = next((word for word in words if word in _PERIODS), "day")
    game_name = " ".join(word for word in words if word != period)
    guest = await visit.recall()
    if around_me and not guest:
        raise ClientError(f"you have not played on {visit.client.server}")
    games = [await visit.game(game_name)] if game_name else await visit.client.games()
    limit = limit if game_name else min(limit, _ROWS_IN_OVERVIEW)
    where = {"around": guest.id} if guest and around_me else {"offset": (page - 1) * limit}
    for game in games:
        board = await (
            visit.client.day_board(game.id, date=day, limit=limit, **where)
            if period == "day"
            else visit.client.period_board(game.id, period, date=day, limit=limit, **where)
        )
        say(*board_lines(game, board))
        shown_to = board.offset + len(board.entries)
        if not game_name:
            say("")
        elif board.entries and len(board.entries) < board.total:
            more = f" Next: --page {page + 1}" if shown_to < board.total and not around_me else ""
            say(f"Showing {board.offset + 1} to {shown_to}.{more}")


def board_lines(game: Game, board: DayBoard | PeriodBoard) -> list[str]:
    if isinstance(board, DayBoard):
        span, heads = str(board.date), ["Result", ">Cards", ">Moves", ">Time", ">Points", "Race"]
    else:
        span = f"{board.start} to {board.end}" if board.start else "all time"
        heads = [">Points", ">Played", ">Won"]
    lines = [f"{game.name} · {span} · {counted(board.total, 'player')}"]
    if not board.entries:
        return [*lines, "The board ends before that page."] if board.total else lines
    you = board.you.player if board.you else None
    entries: list[DayEntry | PeriodEntry] = list(board.entries)
    apart = board.you and all(each.player != you for each in entries)
    if board.you and apart:
        entries.append(board.you)
    rows = [[mark(each.player, you), each.place, each.name, *_figures(each)] for each in entries]
    lines += table(["", ">#", "Player", *heads], rows)
    if apart:
        lines.insert(-1, "   …")
    return lines


def _figures(entry: DayEntry | PeriodEntry) -> list[object]:
    if isinstance(entry, PeriodEntry):
        return [entry.points, entry.played, entry.won]
    time = exact_time(entry.time_ms)
    return [state_in_words(entry), entry.score, entry.moves, time, entry.points, entry.code]


async def _print_overview(visit: Visit) -> None:
    names = {game.id: game.name for game in await visit.client.games()}
    dailies = await visit.client.dailies()
    rows = [
        [
            names.get(each.game, each.game),
            _attempt_in_words(each),
            each.attempt.standing.place if each.attempt and each.attempt.standing else None,
            each.players,
            each.streak or None,
        ]
        for each in dailies
    ]
    next_at = dailies[0].next_at.astimezone()
    say(f"The daily for {dailies[0].date}. New deals at {next_at:%H:%M %Z}.", "")
    say(*table(["Game", "You", ">Place", ">Players", ">Streak"], rows), "")
    say(f"To play: {visit.command('daily', 'GAME')}")


def _attempt_in_words(today: Daily) -> str:
    attempt = today.attempt
    if not attempt or attempt.status == "lobby":
        return "not played"
    if attempt.status != "finished" or not attempt.standing:
        return "in progress"
    standing = attempt.standing
    if standing.state == "won":
        return f"won in {exact_time(standing.time_ms)}"
    return f"{state_in_words(standing)} with {counted(standing.score, 'card')}"


async def _print_archive(visit: Visit, game: Game, day: date | None, limit: int) -> None:
    days = await visit.client.archive(game.id, before=day and _day_after(day), limit=limit)
    if not days:
        say(f"The archive of {game.name} has nothing {f'up to {day}' if day else 'yet'}.")
        return
    rows = [[each.date, each.grade, each.players] for each in days]
    say(*table(["Date", "Grade", ">Players"], rows), "")
    say(f"To play one: {visit.command('daily', game.id, '--date', str(days[0].date))}")


async def _play_archived(visit: Visit, game: Game, day: date, auto: bool) -> None:
    found = await visit.client.archive(game.id, before=_day_after(day), limit=1)
    if not found or found[0].date != day:
        raise ClientError(f"{game.name} of {day} is not in the archive: --archive lists what is")
    await visit.sign_in()
    practice = await visit.client.create_race(game.id, seats=1, deal=found[0].deal)
    await play(visit, game, practice.code, auto=auto)


def _day_after(day: date) -> date | None:
    return day + timedelta(days=1) if day < date.max else None
