"""The operator's command `blocklist`, which can run beside a running server."""

import os
from datetime import UTC, datetime
from typing import Final

import click

from samedeal_server.cli_options import database_option, transaction
from samedeal_server.features.audit.queries import Act
from samedeal_server.features.blocklist.queries import WordRule, listed_words, set_rule
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.players.screening.queries import refusal
from samedeal_server.settings import read_settings

_words_argument: Final = click.argument("words", nargs=-1, required=True)


@click.group("blocklist")
def blocklist_commands() -> None:
    """Block or allow words in names.

    Put a phrase in quotes. The server may be running.
    """


@blocklist_commands.command("list")
@database_option
def list_words(database: str | None) -> None:
    """List the changes to the built-in list, newest first."""
    with transaction(database, writes=False) as connection:
        words = listed_words(connection)
    if not words:
        click.echo("The built-in list is unchanged", err=True)
    for each in words:
        click.echo(f"{each.changed_at:%Y-%m-%d}  {each.rule}  {each.word}")


@blocklist_commands.command()
@_words_argument
@database_option
def block(words: tuple[str, ...], database: str | None) -> None:
    """Refuse new names that hold one of WORDS."""
    _set_rules(database, words, "blocked")


@blocklist_commands.command()
@_words_argument
@database_option
def allow(words: tuple[str, ...], database: str | None) -> None:
    """Let WORDS pass, or free names that were taken away."""
    _set_rules(database, words, "allowed")


@blocklist_commands.command()
@_words_argument
@database_option
def reset(words: tuple[str, ...], database: str | None) -> None:
    """Leave WORDS to the built-in list again."""
    _set_rules(database, words, "default")


@blocklist_commands.command()
@click.argument("name")
@database_option
def check(name: str, database: str | None) -> None:
    """Say why a new player could not take NAME, and fail if so."""
    site_name = read_settings(os.environ, database=database).site_name
    with transaction(database, writes=False) as connection:
        if error := refusal(connection, clean_name(name), site_name):
            raise error
    click.echo("The name passes")


def _set_rules(database: str | None, words: tuple[str, ...], rule: WordRule) -> None:
    act = Act(None, datetime.now(UTC))
    with transaction(database) as connection:
        changes = [set_rule(connection, act, word, rule) for word in words]
    for change in changes:
        click.echo(f"{change.word}: {change.rule} (was {change.before})")
