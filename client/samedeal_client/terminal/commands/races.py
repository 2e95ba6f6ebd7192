"""Defines the commands that open, join, watch and replay a race."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from samedeal_client.errors import ClientError
from samedeal_client.links import parse_run_link
from samedeal_client.models import HouseRules, Race, Standing
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.names import find_player
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import counted, exact_time, say, sentence, table
from samedeal_client.terminal.ui.fullscreen import has_screen
from samedeal_client.terminal.ui.play import play
from samedeal_client.terminal.ui.replay import ReplayWindow, move_list
from samedeal_client.terminal.ui.tournament import play_tournament
from samedeal_client.terminal.views.pages import rules_page
from samedeal_client.terminal.views.standings import names_in, standings_table
from samedeal_client.terminal.views.summary import deal_check
from samedeal_client.terminal.views.terms import rules_in_words
from samedeal_input import clean_number, find_link

_link = options.words("link", "CODE-OR-LINK", required=True)


@click.command()
@options.words("game_name", "GAME")
@click.option(
    "--seats",
    type=options.seats,
    default="2",
    metavar="N",
    show_default=True,
    help="How many play. With 'any', up to 100 may sit and you start the race.",
)
@options.new_race_options
@click.option(
    "--first-to",
    type=options.number_up_to(10),
    metavar="N",
    help="Play a match, which ends when someone has N wins.",
)
@click.option("--no-undo", is_flag=True, help="House rule: nobody may undo.")
@click.option("--no-restart", is_flag=True, help="House rule: nobody may restart.")
@click.option("--no-auto-play", is_flag=True, help="House rule: nobody has auto-play.")
@click.option(
    "--last-call",
    type=options.duration,
    metavar="TIME",
    help="The time that the first win leaves the others.",
)
@click.option("--listed", is_flag=True, help="Show the race in the public lobby.")
@click.option(
    "--boards",
    type=click.Choice(["hidden", "host", "everyone"], case_sensitive=False),
    help="Who may watch the boards. Unless they are hidden, the race is unranked.",
)
@click.option("--watch", is_flag=True, help="Host the race without playing.")
@options.with_session
async def race(
    session: TerminalSession, no_undo: bool, no_restart: bool, no_auto_play: bool, **arguments: Any
) -> None:
    """Open a race and get a code for others to join."""
    house_rules = HouseRules(undo=not no_undo, restart=not no_restart, auto=not no_auto_play)
    await _open_race(session, house_rules=house_rules, **arguments)


@click.command()
@_link
@options.auto_option
@options.take_over_option
@options.with_session
async def join(session: TerminalSession, link: str, auto: bool, take_over: bool) -> None:
    """Join a race, come back to one, or follow any other link."""
    if run := parse_run_link(link):
        await _race_run(session, await session.follow(link), run[2], auto=auto)
        return
    found = await _race_at(session, link)
    await session.sign_in()
    if found.tournament and (await session.client.tournament(found.tournament)).entered:
        await play_tournament(session, found.tournament, auto=auto, take_over=take_over)
        return
    await play(session, await session.game(found.game), found.code, auto=auto, take_over=take_over)


@click.command()
@options.words("game_name", "GAME")
@options.new_race_options
@options.with_session
async def solo(session: TerminalSession, **arguments: Any) -> None:
    """Practise alone, with hints."""
    await _open_race(session, seats=1, watch=False, **arguments)


@click.command()
@_link
@options.with_session
async def watch(session: TerminalSession, link: str) -> None:
    """Follow a race without taking a seat."""
    found = await _race_at(session, link)
    await play(session, await session.game(found.game), found.code, watch=True)


@click.command()
@_link
@click.option("--player", metavar="WHO", help="A name or a place.  [default: you, or the winner]")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write the race as JSON, for samedeal-server verify.",
)
@options.with_session
async def replay(
    session: TerminalSession, link: str, player: str | None, save: Path | None
) -> None:
    """Step through a finished race, or save it."""
    found = await _race_at(session, link)
    if save:
        _save(await session.client.replay_json(found.code), save)
        return
    you = session.player_id
    fetch = partial(session.client.replay, found.code)
    chosen = _chosen(found, player or _player_in(link), you)
    first = await fetch(chosen.player)
    game = await session.game(found.game)
    if has_screen():
        await ReplayWindow(game, found, first, fetch).run()
    else:
        say(f"The moves of {names_in(found)[chosen.player]}", *move_list(first), "")
    say(f"{game.name} · {found.code}", *rules_in_words(found), *standings_table(found, you), "")
    say(*deal_check(found, found.commitment))


@click.command()
@_link
@options.with_session
async def why(session: TerminalSession, link: str) -> None:
    """Find the move that lost one of your games."""
    code = await session.follow(link)
    await session.require_profile()
    say(sentence((await session.client.analysis(code)).message))


@click.command()
@options.words("game_name", "[GAME]")
@options.with_session
async def rules(session: TerminalSession, game_name: str) -> None:
    """List the games, or show the rules of one."""
    if game_name:
        say(*rules_page(await session.game(game_name), 79))
    else:
        games = await session.client.games()
        say(*table(["Game", "Type it as"], [[game.name, game.id] for game in games]))


async def _open_race(
    session: TerminalSession, game_name: str, auto: bool, watch: bool, **config: Any
) -> None:
    game = await session.game(game_name)
    await session.sign_in()
    opened = await session.client.create_race(game.id, **config)
    await play(session, game, opened.code, auto=auto, watch=watch)


async def _race_at(session: TerminalSession, link: str) -> Race:
    code = await session.follow(link)
    return await session.client.race(code)


async def _race_run(session: TerminalSession, code: str, player: str, *, auto: bool) -> None:
    run = await session.client.run(code, player)
    standing, time = run.standing, exact_time(run.standing.time_ms)
    outcome = "won" if standing.state == "won" else f"got {counted(standing.score, 'card')} home"
    await session.sign_in()
    opened = await session.client.race_run(code, player)
    intro = f"{standing.name} {outcome} in {time}."
    await play(session, await session.game(run.game), opened.code, auto=auto, intro=intro)


def _player_in(text: str) -> str | None:
    if run := parse_run_link(text):
        return run[2]
    link = find_link(text)
    return link.query.get("player") if link else None


def _chosen(found: Race, who: str | None, you: str | None) -> Standing:
    if not found.standings:
        raise ClientError("nobody has played this race")
    if who is None:
        return found.standing_of(you) or found.standings[0]
    named = find_player(who, {each.player: each.name for each in found.standings})
    for each in found.standings:
        if each.player == named or (not named and each.place and each.place == clean_number(who)):
            return each
    raise ClientError(f"nobody called {who!r} played this race")


def _save(replay_json: bytes, path: Path) -> None:
    try:
        with click.open_file(path, "wb") as file:
            file.write(replay_json)
    except OSError as error:
        raise ClientError(f"cannot write {path} ({error.strerror})") from None
    if str(path) != "-":
        say(f"Saved. To check it: samedeal-server verify {path}")
