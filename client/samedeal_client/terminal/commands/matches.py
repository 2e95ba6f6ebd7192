"""Defines the commands that race a stranger or a ghost."""

import click

from samedeal_client.terminal.commands import options
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.ui.play import play


@click.command()
@options.words("game_name", "GAME")
@options.auto_option
@options.take_over_option
@options.with_session
async def quick(session: TerminalSession, game_name: str, auto: bool, take_over: bool) -> None:
    """Race whoever is waiting, for a rating."""
    game = await session.game(game_name)
    await session.sign_in()
    await play(session, game, None, auto=auto, take_over=take_over)


@click.command()
@options.words("game_name", "GAME")
@options.auto_option
@options.with_session
async def ghost(session: TerminalSession, game_name: str, auto: bool) -> None:
    """Race a recorded run near your level, or else a bot."""
    game = await session.game(game_name)
    await session.sign_in()
    await play(
        session, game, (await session.client.race_ghost(game.id)).code, auto=auto, ready=True
    )
