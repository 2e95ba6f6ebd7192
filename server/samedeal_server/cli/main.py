"""The entry point of `samedeal-server`, which gathers the commands of every feature."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from samedeal_server.cli.backups import backup, copy, restore
from samedeal_server.cli.serve import serve
from samedeal_server.cli_options import database_option
from samedeal_server.common.urls import may_hold_password
from samedeal_server.db.database import StorageError
from samedeal_server.mounted import FEATURES, HOOKS
from samedeal_server.settings import BadSetting, read_settings


@contextmanager
def _keeping_passwords_out() -> Iterator[None]:
    """Replaces an error that would print a misplaced database URL, and with it a password."""
    try:
        yield
    except click.ClickException as error:
        if may_hold_password(error.format_message()):
            raise click.UsageError("a URL is in the wrong place; write --database URL") from None
        raise


class _Commands(click.Group):
    """Reports an error that the operator can fix as one line, not as a traceback."""

    def invoke(self, ctx: click.Context) -> None:
        try:
            with _keeping_passwords_out():
                super().invoke(ctx)
        except* (BadSetting, StorageError, OSError) as failures:
            cause = str(failures.exceptions[0])
        else:
            return
        # Before Python 3.11.4, what is raised inside `except*` comes out wrapped in a group.
        raise click.ClickException(cause)


@click.group(
    cls=_Commands,
    commands=[backup, restore, copy, *(command for f in FEATURES for command in f.commands)],
    context_settings={"obj": HOOKS},
)
@click.version_option(package_name="samedeal")
def main() -> None:
    """Host solitaire races."""


@main.command("serve")
@click.option("--host", help="Address to listen on.  [default: 127.0.0.1]")
@click.option("--port", help="Port to listen on.  [default: 8080]")
@database_option
@click.option(
    "--workers",
    metavar="N",
    help="Processes on this port; needs Redis and PostgreSQL.  [default: 1]",
)
def serve_command(**options: str | None) -> None:
    """Migrate the database and serve races until stopped."""
    serve(read_settings(os.environ, **options))
