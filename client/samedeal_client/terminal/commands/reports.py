"""Defines the command that reports something to the server's moderators."""

import click

from samedeal_client.errors import ClientError
from samedeal_client.links import server_url
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.commands.players import find_anyone
from samedeal_client.terminal.names import find_player
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import say
from samedeal_input import find_link


@click.command()
@options.words("subject", "WHO-OR-LINK", required=True)
@click.option("--reason", required=True, metavar="TEXT", help="What is wrong.")
@click.option("--race", metavar="CODE", help="Report WHO's result in this race.")
@options.with_session
async def report(session: TerminalSession, subject: str, reason: str, race: str | None) -> None:
    """Report a player, a result, a club or a tournament to the moderators.

    Give a recent opponent's name, a player's id, or a link to any of those four.
    """
    link = find_link(subject)
    await session.switch_to(server_url(link.server) if link and link.server else None)
    match link.path if link else None:
        case None | ("players", _) if race:
            about = await _result(session, race, link.path[1] if link else subject)
        case None:
            about = {"player": (await find_anyone(session, subject)).id}
        case ("clubs", "join", invitation):
            about = {"club": invitation}
        case ("players" | "clubs" | "tournaments" as kind, found):
            about = {kind.removesuffix("s"): found}
        case ("r", _, *_):
            about = await _result(session, subject, None)
        case _:
            raise ClientError("that link is not to a player, a race, a club or a tournament")
    await session.client.report(reason, **about)
    say("Thank you. A moderator will look at your report.")


async def _result(session: TerminalSession, link: str, who: str | None) -> dict[str, str]:
    """Finds the result of `who` in a race, or else of the only other player."""
    race = await session.race_at(link)
    names = {
        each.player: each.name
        for each in race.standings
        if each.kind == "person" and each.player != session.player_id
    }
    if not names:
        raise ClientError(f"nobody else played in {race.code}")
    sole = next(iter(names)) if len(names) == 1 else None
    if not (player := find_player(who, names) if who else sole):
        command = f"report NAME --race {race.code}"
        raise ClientError(f"choose one of {', '.join(names.values())}, as in: {command}")
    return {"player": player, "code": race.code}
