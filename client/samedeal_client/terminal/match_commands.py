"""Racing strangers and ghosts."""

import click

from samedeal_client.terminal import options
from samedeal_client.terminal.play import play
from samedeal_client.terminal.visit import Visit


@click.command()
@options.words("game_name", "GAME")
@options.auto_option
@options.take_over_option
@options.visiting
async def quick(visit: Visit, game_name: str, auto: bool, take_over: bool) -> None:
    """Race whoever is waiting, for a rating."""
    game = await visit.game(game_name)
    await visit.sign_in()
    await play(visit, game, None, auto=auto, take_over=take_over)


@click.command()
@options.words("game_name", "GAME")
@options.auto_option
@options.visiting
async def ghost(visit: Visit, game_name: str, auto: bool) -> None:
    """Race a recorded run near your level, or else a bot."""
    game = await visit.game(game_name)
    await visit.sign_in()
    await play(visit, game, (await visit.client.race_ghost(game.id)).code, auto=auto, ready=True)
