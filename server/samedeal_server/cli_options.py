"""The `--database` option, which the core commands and the features' commands share."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Final

import click
from sqlalchemy import Connection

from samedeal_server.common.errors import ApiError
from samedeal_server.db.checks import check_current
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


@contextmanager
def transaction(option: str | None, *, writes: bool = True) -> Iterator[Connection]:
    """Opens a transaction beside any running server, and reports a refusal as one line."""
    with chosen_database(option) as database:
        check_current(database, writes=writes)
        try:
            with database.transaction(writes=writes) as connection:
                yield connection
        except ApiError as error:
            raise click.ClickException(error.message) from None
