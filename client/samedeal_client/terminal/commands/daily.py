"""Defines the command that plays the daily and lists its archive."""

from datetime import date, timedelta

import click

from samedeal_client.errors import ClientError
from samedeal_client.models import Game
from samedeal_client.records import Daily
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import counted, exact_time, say, table
from samedeal_client.terminal.ui.play import play
from samedeal_client.terminal.views.dailies import (
    FIGURE_HEADS,
    calendar_lines,
    distribution_lines,
    figures_row,
    recap_lines,
)
from samedeal_client.terminal.views.pages import fair_play_notice
from samedeal_client.terminal.views.standings import state_in_words
from samedeal_client.terminal.views.summary import daily_result


@click.command()
@options.words("game_name", "[GAME]")
@click.option("--share", is_flag=True, help="Print only the day's result, to share.")
@click.option("--archive", is_flag=True, help="List earlier days.")
@click.option("--calendar", is_flag=True, help="Show a month of your dailies, and your streaks.")
@click.option(
    "--date",
    "day",
    type=options.day,
    metavar="DATE",
    help="Play an archived day, unranked. With --archive, list from that day back. "
    "With --calendar, show that day.",
)
@options.limit_option
@options.move_options
@options.take_over_option
@options.with_session
async def daily(
    session: TerminalSession,
    game_name: str,
    share: bool,
    archive: bool,
    calendar: bool,
    day: date | None,
    limit: int,
    auto: bool,
    take_over: bool,
) -> None:
    """Show today's deals and your streaks, or play one."""
    await session.resume_guest()
    if calendar:
        await _print_calendar(session, day)
        return
    if not (game_name or share or archive or day):
        await _print_overview(session)
        return
    game = await session.game(game_name)
    today = await session.client.daily(game.id)
    if archive:
        await _print_archive(session, game, day, limit)
    elif share:
        attempt = (await session.client.daily(game.id, date=day) if day else today).attempt
        if not attempt or not attempt.share:
            which = f"the {game.name} of {day}" if day else f"today's {game.name}"
            raise ClientError(f"you have not finished {which}")
        say(*attempt.share.splitlines())
    elif day and day != today.date:
        await _play_archived(session, game, day, auto)
    elif today.left_running and not day and not _is_in_progress(today):
        todays = session.command("daily", game.id, "--date", str(today.date))
        say(f"Resuming your attempt from before midnight. For today's: {todays}")
        await play(session, game, today.left_running, auto=auto, take_over=take_over)
    elif today.attempt and today.attempt.status == "finished":
        say(f"You have played today's {game.name}: {_attempt_in_words(today)}.")
        if today.attempt.standing and today.attempt.standing.held:
            say(fair_play_notice(today.attempt.standing.held))
        say(*distribution_lines(await session.client.distribution(game.id, date=today.date)))
        say(*daily_result(today))
    else:
        await session.sign_in()
        opened = await session.client.attempt_daily(game.id)
        await play(session, game, opened.code, auto=auto, take_over=take_over)


async def _print_overview(session: TerminalSession) -> None:
    names = {game.id: game.name for game in await session.client.games()}
    today = await session.client.today()
    dailies = today.games
    rows = [
        [
            names[each.game],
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
    for each in dailies:
        if each.left_running:
            name, resume = (
                names[each.game],
                session.command("join", each.left_running),
            )
            say(f"Your {name} from before midnight is still running: {resume}")
    if session.guest:
        yesterday = await session.client.recap(mine=True)
        say(*recap_lines(session, yesterday, names))
    say(f"Today's featured game is {names[today.featured]}.")
    say(f"To play: {session.command('daily', today.featured)}")


async def _print_calendar(session: TerminalSession, day: date | None) -> None:
    names = {game.id: game.name for game in await session.client.games()}
    month = await session.client.calendar(date=day)
    say(*calendar_lines(month, names), "")
    recap = await session.client.recap(date=day or month.today)
    rows = [
        [names[each.game], each.you and each.you.place, *figures_row(each)] for each in recap.games
    ]
    if rows:
        say(*table([str(recap.date), ">Place", *FIGURE_HEADS], rows), "")
        say(*recap_lines(session, recap, names))
        say(f"For its boards: {session.command('leaderboard', '--date', str(recap.date))}")


def _is_in_progress(today: Daily) -> bool:
    return today.attempt is not None and today.attempt.status in ("countdown", "running")


def _attempt_in_words(today: Daily) -> str:
    attempt = today.attempt
    if not attempt or attempt.status == "lobby":
        return "not played"
    if _is_in_progress(today) or not attempt.standing:
        return "in progress"
    standing = attempt.standing
    if standing.state == "won":
        return f"won in {exact_time(standing.time_ms)}"
    return f"{state_in_words(standing)} with {counted(standing.score, 'card')}"


async def _print_archive(
    session: TerminalSession, game: Game, day: date | None, limit: int
) -> None:
    days = await session.client.archive(game.id, before=day and _day_after(day), limit=limit)
    if not days:
        say(f"The archive of {game.name} has nothing {f'up to {day}' if day else 'yet'}.")
        return
    rows = [[each.date, each.grade, *figures_row(each), each.best] for each in days]
    say(*table(["Date", "Grade", *FIGURE_HEADS, "Best replay"], rows), "")
    say(f"To play one: {session.command('daily', game.id, '--date', str(days[0].date))}")


async def _play_archived(session: TerminalSession, game: Game, day: date, auto: bool) -> None:
    found = await session.client.archive(game.id, before=_day_after(day), limit=1)
    if not found or found[0].date != day:
        raise ClientError(f"{game.name} of {day} is not in the archive: --archive lists what is")
    await session.sign_in()
    practice = await session.client.create_race(game.id, seats=1, deal=found[0].deal)
    await play(session, game, practice.code, auto=auto)


def _day_after(day: date) -> date | None:
    return day + timedelta(days=1) if day < date.max else None
