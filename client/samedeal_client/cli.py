"""The `samedeal` command."""

import click

from samedeal_client.terminal import (
    account_commands,
    board_commands,
    daily_commands,
    match_commands,
    options,
    player_commands,
    race_commands,
)
from samedeal_client.terminal.link_commands import LinkGroup
from samedeal_input import plain_text


@click.group(
    cls=LinkGroup,
    commands=[
        match_commands.quick,
        match_commands.ghost,
        race_commands.race,
        race_commands.join,
        race_commands.solo,
        race_commands.watch,
        race_commands.replay,
        race_commands.why,
        race_commands.rules,
        daily_commands.daily,
        board_commands.leaderboard,
        board_commands.ladder,
        player_commands.unfinished,
        player_commands.history,
        player_commands.best,
        player_commands.versus,
        player_commands.rename,
        account_commands.claim,
        account_commands.login,
        account_commands.logout,
        account_commands.recover,
    ],
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": lambda word: plain_text(word).lower(),
    },
)
@click.option("--server", envvar="SAMEDEAL_SERVER", metavar="URL", help=options.SERVER_HELP)
@click.option("--name", envvar="SAMEDEAL_NAME", metavar="NAME", help=options.NAME_HELP)
@click.version_option(package_name="samedeal")
def main(server: str | None, name: str | None) -> None:
    """Race other people on the same solitaire deal.

    Start with `samedeal quick freecell` for an opponent, `samedeal solo freecell` to practise, or
    `samedeal race freecell` for a code to send to a friend.
    """
