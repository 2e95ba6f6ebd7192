"""Assembles the `samedeal` command from its subcommands."""

import asyncio

import click

from samedeal_client.terminal.commands import (
    accounts,
    daily,
    leaderboards,
    matches,
    options,
    players,
    races,
    reports,
    reviews,
    tournaments,
)
from samedeal_client.terminal.commands.links import LinkGroup
from samedeal_input import plain_text


@click.group(
    cls=LinkGroup,
    commands=[
        matches.lobby,
        matches.quick,
        matches.ghost,
        races.race,
        races.join,
        tournaments.tournament,
        races.solo,
        races.watch,
        reviews.replay,
        reviews.review,
        reviews.notation,
        reviews.why,
        races.rules,
        daily.daily,
        leaderboards.leaderboard,
        leaderboards.ladder,
        players.unfinished,
        players.history,
        players.best,
        players.versus,
        players.rename,
        reports.report,
        accounts.accept,
        accounts.claim,
        accounts.login,
        accounts.logout,
        accounts.recover,
    ],
    context_settings={
        # `obj` runs a command's coroutine. A caller that has an event loop passes its own.
        "obj": asyncio.run,
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": lambda word: plain_text(word).lower(),
    },
)
@click.option("--server", envvar="SAMEDEAL_SERVER", metavar="URL", help=options.SERVER_HELP)
@click.option("--name", envvar="SAMEDEAL_NAME", metavar="NAME", help=options.NAME_HELP)
@options.notation_option("SAMEDEAL_NOTATION")
@click.version_option(package_name="samedeal")
def main(server: str | None, name: str | None, notation: str | None) -> None:
    """Race other people on the same solitaire deal.

    Start with `samedeal quick freecell` for an opponent, `samedeal solo freecell` to practise, or
    `samedeal race freecell` for a code to send to a friend.
    """
