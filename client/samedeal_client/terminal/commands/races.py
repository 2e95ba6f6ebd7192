"""Defines the commands that open, join and watch a race."""

from pathlib import Path
from typing import Any

import click

from samedeal_client.errors import ClientError
from samedeal_client.links import parse_run_link
from samedeal_client.models import HouseRules
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.layouts import read_layout_file
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import counted, exact_time, say, table
from samedeal_client.terminal.ui.play import play
from samedeal_client.terminal.ui.tournament import play_tournament
from samedeal_client.terminal.views.pages import rules_page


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
@click.option(
    "--bots", is_flag=True, default=None, help="Let bot accounts sit. The race is then unranked."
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
@options.link_argument
@options.move_options
@options.take_over_option
@options.with_session
async def join(session: TerminalSession, link: str, auto: bool, take_over: bool) -> None:
    """Join a race, come back to one, or follow any other link."""
    if run := parse_run_link(link):
        await _race_run(session, await session.follow(link), run[2], auto=auto)
        return
    found = await session.race_at(link)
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
@options.link_argument
@options.with_session
async def watch(session: TerminalSession, link: str) -> None:
    """Follow a race without taking a seat."""
    found = await session.race_at(link)
    await play(session, await session.game(found.game), found.code, watch=True)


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
    session: TerminalSession,
    game_name: str,
    auto: bool,
    watch: bool,
    layout: Path | None,
    reading: int | None,
    **config: Any,
) -> None:
    game = await session.game(game_name)
    if layout and (config["deal"] or config["grade"]):
        raise ClientError("--layout is the deal, so it goes with neither --deal nor --grade")
    await session.sign_in()
    verdict = ""
    if layout:
        config["deal"], verdict = await read_layout_file(session.client, game.id, layout, reading)
    opened = await session.client.create_race(game.id, **config)
    await play(session, game, opened.code, auto=auto, watch=watch, intro=verdict)


async def _race_run(session: TerminalSession, code: str, player: str, *, auto: bool) -> None:
    run = await session.client.run(code, player)
    standing, time = run.standing, exact_time(run.standing.time_ms)
    outcome = "won" if standing.state == "won" else f"got {counted(standing.score, 'card')} home"
    await session.sign_in()
    opened = await session.client.race_run(code, player)
    intro = f"{standing.name} {outcome} in {time}."
    await play(session, await session.game(run.game), opened.code, auto=auto, intro=intro)
