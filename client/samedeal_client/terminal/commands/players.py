"""Defines the commands for a player's name, history, best times and head-to-head scores."""

from datetime import datetime
from typing import Final

import click

from samedeal_client.errors import ApiError, ClientError
from samedeal_client.kinds import traits_of
from samedeal_client.models import Player, Profile, Standing
from samedeal_client.records import Result
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.names import find_player, same_name, shown_name
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import exact_time, say, table
from samedeal_client.terminal.views.ratings import rating_in_words
from samedeal_client.terminal.views.standings import labelled, state_in_words
from samedeal_input import clean_id

_RECENT_RACES: Final = 10
_RECENT_OPPONENTS: Final = 20

_before = click.option("--before", metavar="MARK", help="Go on from where an earlier list ended.")


@click.command()
@options.limit_option
@_before
@options.with_session
async def unfinished(session: TerminalSession, limit: int, before: str | None) -> None:
    """List the games that you can go back to, from any device."""
    await session.require_profile()
    found = await session.client.unfinished(limit=limit, before=before)
    rows = [
        [
            _when(each.created_at),
            each.game,
            traits_of(each.kind).name,
            each.status,
            f"{'watch' if each.role == 'host' else 'join'} {each.code}",
        ]
        for each in found.races
    ]
    if not rows:
        say("You have no unfinished game.")
        return
    say(*table(["Opened", "Game", "Kind", "Status", "Command"], rows), "")
    say(f"To go back to one: {session.command('COMMAND')}")
    _say_next_page(found.next)


@click.command()
@options.words("game_name", "[GAME]")
@options.player_option
@options.limit_option
@_before
@options.with_session
async def history(
    session: TerminalSession, game_name: str, player: str | None, limit: int, before: str | None
) -> None:
    """List your games, newest first."""
    game = (await session.game(game_name)).id if game_name else None
    subject = await find_anyone(session, player)
    found = await session.client.history(subject.id, game=game, limit=limit, before=before)
    say(f"{shown_name(subject)} · id {subject.id}")
    heads = ["Ended", "Game", "Race", ">Place", "Result", ">Cards", ">Time"]
    head, *rows = table(heads, map(_result_row, found.results))
    say(head if rows else "No games yet.")
    for row, result in zip(rows, found.results, strict=True):
        say(row, f"  {_about(result)}")
    _say_next_page(found.next)


@click.command()
@options.words("game_name", "[GAME]")
@options.player_option
@options.with_session
async def best(session: TerminalSession, game_name: str, player: str | None) -> None:
    """Show your ratings, wins and best times, or more for one GAME."""
    subject = await session.client.player((await find_anyone(session, player)).id)
    stats = await session.client.stats(subject.id)
    if game_name:
        game = await session.game(game_name)
        rows = [
            [exact_time(win.standing.time_ms), win.standing.moves, _when(win.ended_at), win.code]
            for each in stats
            if each.game == game.id
            for win in each.best
        ]
        say(f"{shown_name(subject)} · {game.name}")
        say(*table([">Time", ">Moves", "Ended", "Race"], rows) if rows else ["No ranked wins yet."])
        await _print_rating(session, subject, game.id)
        return
    names = await session.game_names()
    ratings = {
        game: f"{each.rating}{'?' if each.provisional else ''}"
        for game, each in subject.ratings.items()
    }
    rows = [
        [
            names[each.game],
            each.played,
            each.won,
            each.streak,
            exact_time(each.best[0].standing.time_ms if each.best else None),
            ratings.get(each.game),
        ]
        for each in stats
    ]
    account = "claimed name" if subject.claimed else "guest"
    say(f"{shown_name(subject)} · {account} · id {subject.id}")
    say(*table(["Game", ">Played", ">Won", ">Streak", ">Best time", ">Rating"], rows))
    if any(each.provisional for each in subject.ratings.values()):
        say("? marks a provisional rating.")


@click.command()
@options.words("opponent", "[NAME-OR-ID]")
@options.with_session
async def versus(session: TerminalSession, opponent: str) -> None:
    """Show your score against one player, or recent opponents."""
    me = await session.require_profile()
    rows = []
    others = [await find_anyone(session, opponent)] if opponent else await _opponents(session, me)
    for other in others[:_RECENT_OPPONENTS]:
        score = await session.client.versus(me.id, other.id)
        rows.append([shown_name(other), score.wins, score.losses, score.ties, other.id])
    heads = ["Against", ">Won", ">Lost", ">Tied", "Id"]
    say(*table(heads, rows) if rows else ["You have not raced anyone lately."])


@click.command()
@options.words("new_name", "NEW-NAME", required=True)
@options.with_session
async def rename(session: TerminalSession, new_name: str) -> None:
    """Change your name and keep your results."""
    me = await session.require_profile()
    guest = await session.sign_in()
    if not same_name(guest.name, new_name) and any(
        same_name(other.name, new_name)
        for other in session.guests.for_server(session.client.server)
    ):
        raise ClientError(f"another guest of yours is called {new_name}: --name chooses that one")
    renamed = await session.client.rename(new_name)
    session.rename(guest, renamed.name)
    say(f"{me.name} is now {renamed.name}.")


async def _print_rating(session: TerminalSession, subject: Profile, game: str) -> None:
    if not (rating := subject.ratings.get(game)):
        return
    recent = await session.client.rating_history(subject.id, game, limit=_RECENT_RACES)
    rows = [
        [_when(each.rated_at), each.opponent.name, f"{each.change:+}", each.rating, each.code]
        for each in recent.changes
    ]
    say("", f"Rating {rating_in_words(rating)}.")
    say(*table(["Ended", "Against", ">Change", ">Rating", "Race"], rows))


async def find_anyone(session: TerminalSession, who: str | None) -> Player:
    """Finds a player by id, or by name among recent opponents, since names are not unique."""
    if who is None:
        return await session.require_profile()
    if me := session.guest or await session.resume_guest():
        names = {other.id: other.name for other in await _opponents(session, me)}
        if found := find_player(who, names):
            return Player(found, names[found])
        if same_name(me.name, who):
            return me
    try:
        return await session.client.player(clean_id(who))
    except ApiError as error:
        if error.retryable or error.code == "not_invited":
            raise
        raise ClientError(f"{who!r} is neither a recent opponent nor a player's id") from None


async def _opponents(session: TerminalSession, me: Player) -> list[Player]:
    results = (await session.client.history(me.id, limit=100)).results
    shared = [each for each in results if each.players > 1 and each.kind != "daily"]
    found: dict[str, Player] = {}
    for result in shared[:_RECENT_RACES]:
        for each in (await session.client.race(result.code)).standings:
            if each.kind == "person" and not each.bot_account:
                found.setdefault(each.player, Player(each.player, each.name))
    return [player for player in found.values() if player.id != me.id]


def _result_row(result: Result) -> list[object]:
    standing = result.standing
    place = f"{standing.place or '-'}/{result.players}" if result.players > 1 else None
    return [
        _when(result.ended_at),
        result.game,
        result.code,
        place,
        state_in_words(standing) + _held_mark(standing),
        standing.score,
        exact_time(standing.time_ms),
    ]


def _about(result: Result) -> str:
    facts = [traits_of(result.kind).name + (f" of {result.daily}" if result.daily else "")]
    if result.opponents:
        unnamed = result.players - 1 - len(result.opponents)
        others = f" and {unnamed} more" if unnamed > 0 else ""
        facts.append(f"against {', '.join(map(labelled, result.opponents))}{others}")
    deal = result.deal
    facts.append(f"deal {deal.number or deal.seed or 'from a layout'}" if deal else "deal sealed")
    return " · ".join([*facts, *(["hinted"] if result.hinted else [])])


def _say_next_page(cursor: int | None) -> None:
    if cursor is not None:
        say(f"For older games add: --before {cursor}")


def _when(instant: datetime) -> str:
    return f"{instant.astimezone():%Y-%m-%d %H:%M}"


def _held_mark(standing: Standing) -> str:
    if standing.held_code == "unconfirmed":
        return ", unconfirmed"
    return ", held" if standing.held_code else ""
