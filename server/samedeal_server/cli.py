"""`samedeal-server`."""

import logging
import os

import click

from samedeal_server.serve import serve
from samedeal_server.settings import BadSetting, read_settings
from samedeal_server.storage.database import StorageError


@click.group()
@click.version_option(package_name="samedeal")
def main() -> None:
    """Host solitaire races."""


@main.command("serve")
@click.option("--host", help="Address to listen on.  [default: 127.0.0.1]")
@click.option("--port", help="Port to listen on.  [default: 8080]")
@click.option("--database", metavar="URL", help="[default: sqlite:///samedeal.db]")
def serve_command(host: str | None, port: str | None, database: str | None) -> None:
    """Migrate the database and serve races until stopped."""
    try:
        settings = read_settings(os.environ, host=host, port=port, database=database)
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        logging.getLogger("samedeal_server").setLevel(settings.log_level.upper())
        serve(settings)
    except* (BadSetting, StorageError, OSError) as failures:
        raise click.ClickException(str(failures.exceptions[0])) from None
