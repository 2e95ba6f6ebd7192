"""What the commands have in common."""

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
    """The one that `serve` would use. It is neither locked nor migrated."""
    with closing(Database(read_settings(os.environ, database=option).database)) as database:
        yield database
