"""Defines the commands that show the daily's leaderboards and the rating ladders."""

from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from typing import Any, Final, TypeAlias

import click

from samedeal_client.records import (
    DayBoard,
    DayEntry,
    Ladder,
    LadderEntry,
    PeriodBoard,
    PeriodEntry,
)
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.names import disambiguate
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import counted, exact_time, say, table
from samedeal_client.terminal.views.ratings import rating_in_words
from samedeal_client.terminal.views.standings import mark, state_in_words
from samedeal_input import clean_word

Ranking: TypeAlias = DayBoard | PeriodBoard | Ladder
Entry: TypeAlias = DayEntry | PeriodEntry | LadderEntry

_PERIODS: Final = ("day", "week", "month", "all")
_OVERALL: Final = "overall"
_ROWS_IN_OVERVIEW: Final = 3
_CLAIMED: Final = "✓"

_claimed = click.option("--claimed", is_flag=True, help="Rank only claimed names.")
_page = click.option("--page", type=options.number_up_to(1_000_000), default=1, metavar="N")
_around_me = click.option("--around-me", is_flag=True, help="Show the players next to you.")


def _paging_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return _claimed(_page(_around_me(options.limit_option(command))))


@click.command()
@options.words("subject", "[GAME|overall] [day|week|month|all]")
@click.option("--date", "day", type=options.day, metavar="DATE", help="Any day in the period.")
@click.option("--following", is_flag=True, help="Rank only you and the people you follow.")
@_paging_options
@options.with_session
async def leaderboard(
    session: TerminalSession,
    subject: str,
    day: date | None,
    following: bool,
    claimed: bool,
    page: int,
    around_me: bool,
    limit: int,
) -> None:
    """Show the best at the daily. Without GAME, the top of each."""
    words = [clean_word(word) for word in subject.split()]
    period = next((word for word in words if word in _PERIODS), "day")
    game_name = " ".join(word for word in words if word != period)
    client = session.client
    await session.resume_guest()
    if following:
        await session.require_profile()

    async def fetch(game: str, **where: object) -> Ranking:
        query = {"date": day, "claimed": claimed or None, "following": following or None, **where}
        if period == "day" and game != _OVERALL:
            return await client.day_board(game, **query)
        return await client.period_board(game, period, **query)

    titles = {_OVERALL: "Overall"} if game_name in ("", _OVERALL) else {}
    if game_name != _OVERALL:
        titles |= await _titles(session, game_name)
    await _print_boards(session, titles, fetch, page, around_me, limit)


@click.command()
@options.words("game_name", "[GAME]")
@_paging_options
@options.with_session
async def ladder(
    session: TerminalSession, game_name: str, claimed: bool, page: int, around_me: bool, limit: int
) -> None:
    """Show the highest ratings. Without GAME, the top of each."""
    fetch = partial(session.client.ladder, claimed=claimed or None)
    await session.resume_guest()
    await _print_boards(session, await _titles(session, game_name), fetch, page, around_me, limit)
    rating = None
    if game_name and session.guest:
        game = await session.game(game_name)
        rating = (await session.client.player(session.guest.id)).ratings.get(game.id)
    if rating:
        say(f"Your rating is {rating_in_words(rating)}.")
    if not rating or not rating.on_ladder:
        say("A place takes 10 quick matches, against 5 or more players who had each played 3.")


async def _titles(session: TerminalSession, game_name: str) -> dict[str, str]:
    """Returns the named game's title by its id, or else every game's."""
    games = [await session.game(game_name)] if game_name else await session.client.games()
    return {game.id: game.name for game in games}


async def _print_boards(
    session: TerminalSession,
    titles: dict[str, str],
    fetch: Callable[..., Awaitable[Ranking]],
    page: int,
    around_me: bool,
    limit: int,
) -> None:
    is_overview = len(titles) > 1
    limit = min(limit, _ROWS_IN_OVERVIEW) if is_overview else limit
    where = (
        {"around": (await session.require_profile()).id}
        if around_me
        else {"offset": (page - 1) * limit}
    )
    any_claimed = False
    for game, title in titles.items():
        board = await fetch(game, limit=limit, **where)
        any_claimed |= any(each.claimed for each in _shown(board))
        say(*board_lines(title, board))
        shown_to = board.offset + len(board.entries)
        if is_overview:
            say("")
        elif board.entries and len(board.entries) < board.total:
            more = f" Next: --page {page + 1}" if shown_to < board.total and not around_me else ""
            say(f"Showing {board.offset + 1} to {shown_to}.{more}")
    if any_claimed:
        say(f"{_CLAIMED} marks a claimed name.")


def board_lines(title: str, board: Ranking) -> list[str]:
    if isinstance(board, DayBoard):
        span, heads = str(board.date), ["Result", ">Cards", ">Moves", ">Time", ">Points", "Race"]
    elif isinstance(board, PeriodBoard):
        span = f"{board.start} to {board.end}" if board.start else "all time"
        if board.start and board.start == board.end:
            span = str(board.start)
        heads = [">Points", ">Played", ">Won"]
    else:
        span, heads = "ladder", [">Rating", ">Races"]
    lines = [f"{title} · {span} · {counted(board.total, 'player')}"]
    if not board.entries:
        return [*lines, "The board ends before that page."] if board.total else lines
    you = board.you.player if board.you else None
    names = disambiguate({each.player: each.name for each in _shown(board)})
    rows = [
        [_marks(each, you), each.place, names[each.player], *_figures(each)]
        for each in _shown(board)
    ]
    lines += table(["", ">#", "Player", *heads], rows)
    if len(rows) > len(board.entries):
        lines.insert(-1, "   …")
    return lines


def _shown(board: Ranking) -> list[Entry]:
    """Returns the page's entries, followed by the player's own if it is on another page."""
    entries: list[Entry] = list(board.entries)
    if entries and board.you and all(each.player != board.you.player for each in entries):
        entries.append(board.you)
    return entries


def _marks(entry: Entry, you: str | None) -> str:
    """Returns the marks, which have their own column because a name could imitate them."""
    return f"{mark(entry.player, you):1}{_CLAIMED if entry.claimed else ''}"


def _figures(entry: Entry) -> list[object]:
    if isinstance(entry, LadderEntry):
        return [entry.rating, entry.races]
    if isinstance(entry, PeriodEntry):
        return [entry.points, entry.played, entry.won]
    time = exact_time(entry.time_ms)
    return [state_in_words(entry), entry.score, entry.moves, time, entry.points, entry.code]
