"""Defines the commands that find an opponent: the lobby, the queue and ghosts."""

import click

from samedeal_client.terminal.commands import options
from samedeal_client.terminal.session import TerminalSession, find_games
from samedeal_client.terminal.text import say
from samedeal_client.terminal.ui.play import play
from samedeal_client.terminal.views.lobby import lobby_listing


@click.command()
@options.with_session
async def lobby(session: TerminalSession) -> None:
    """List the open races, and who is waiting for a quick match."""
    await session.resume_guest()
    say(*lobby_listing(session, await session.client.lobby(), await session.game_names()))


@click.command()
@options.words("game_names", "GAME...")
@options.move_options
@options.take_over_option
@options.with_session
async def quick(session: TerminalSession, game_names: str, auto: bool, take_over: bool) -> None:
    """Race whoever is waiting, for a rating. Name several games, or 'any', to wait less."""
    game, *others = find_games(await session.client.games(), game_names)
    await session.sign_in()
    await play(session, game, None, also_queue_for=others, auto=auto, take_over=take_over)


@click.command()
@options.words("game_name", "GAME")
@options.move_options
@options.with_session
async def ghost(session: TerminalSession, game_name: str, auto: bool) -> None:
    """Race a recorded run near your level, or else a bot."""
    game = await session.game(game_name)
    await session.sign_in()
    await play(
        session, game, (await session.client.race_ghost(game.id)).code, auto=auto, ready=True
    )
