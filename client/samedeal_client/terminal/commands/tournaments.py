"""Defines the command that lists, enters and plays tournaments."""

import click

from samedeal_client.errors import ApiError, ClientError
from samedeal_client.links import parse_tournament_link
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import say, sentence
from samedeal_client.terminal.ui.tournament import play_tournament
from samedeal_client.terminal.views.tournaments import tournament_listing


@click.command()
@options.words("link", "[ID-OR-LINK]")
@click.option("--watch", is_flag=True, help="Follow the table without entering.")
@click.option("--withdraw", is_flag=True, help="Leave the tournament.")
@options.move_options
@options.take_over_option
@options.with_session
async def tournament(
    session: TerminalSession, link: str, watch: bool, withdraw: bool, auto: bool, take_over: bool
) -> None:
    """List the tournaments, or enter one and play its races."""
    if not link and (watch or withdraw):
        raise ClientError("give the tournament's id or link")
    if not link:
        await _list(session)
        return
    server, id_ = parse_tournament_link(link)
    await session.switch_to(server)
    found = await session.client.tournament(id_)
    if withdraw:
        await session.require_profile()
        await session.client.withdraw(id_)
        say(f"You have withdrawn from {found.name}.")
        return
    notice = ""
    if not (watch or found.entered or found.over):
        await session.sign_in()
        try:
            await session.client.enter_tournament(id_)
        except ApiError as error:
            if error.retryable:
                raise
            notice = sentence(f"you could not enter: {error}")
    await play_tournament(session, id_, auto=auto, watch=watch, take_over=take_over, notice=notice)


async def _list(session: TerminalSession) -> None:
    own = await session.client.own_tournaments() if await session.resume_guest() else []
    ids = {each.id for each in own}
    found = own + [each for each in await session.client.tournaments() if each.id not in ids]
    if found:
        say(*tournament_listing(found, await session.game_names()), "")
        say(f"To enter one, or go back to it: {session.command('tournament', 'ID')}")
    else:
        say(f"No tournament is coming. To organise one, open {session.page('tournaments')}")
