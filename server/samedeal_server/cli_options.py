"""The `--database` option, which the core commands and the features' commands share."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Final

import click

from samedeal_server.db.database import Database
from samedeal_server.settings import read_settings

database_option: Final = click.option(
    "--database", metavar="URL", help="[default: $SAMEDEAL_DATABASE, or sqlite:///samedeal.db]"
)


@contextmanager
def chosen_database(option: str | None) -> Iterator[Database]:
    """Opens the database that `serve` would use, without locking or migrating it."""
    with closing(Database(read_settings(os.environ, database=option).database)) as database:
        yield database
