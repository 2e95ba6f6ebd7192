"""The operator's command `invite`, which lets the first player into a private site."""

import os
from datetime import UTC, datetime

import click

from samedeal_server.cli_options import chosen_database, database_option
from samedeal_server.db.checks import check_current
from samedeal_server.features.admission.queries import add_invitation
from samedeal_server.features.admission.rules import (
    DEFAULT_DAYS,
    MAX_DAYS,
    MAX_NOTE_LENGTH,
    MAX_USES,
    InvitationTerms,
)
from samedeal_server.features.audit.queries import Act
from samedeal_server.settings import read_settings


@click.command("invite")
@click.option(
    "--uses",
    type=click.IntRange(0, MAX_USES),
    default=1,
    show_default=True,
    help="How many players it admits, or 0 for any number.",
)
@click.option(
    "--days",
    type=click.IntRange(0, MAX_DAYS),
    default=DEFAULT_DAYS,
    show_default=True,
    help="How long it lasts, or 0 for ever.",
)
@click.option("--note", default="", help="Whom it is for. Only moderators see this.")
@database_option
def invite_command(uses: int, days: int, note: str, database: str | None) -> None:
    """Print a link that admits someone to a private site.

    The server may be running.
    """
    if len(note) > MAX_NOTE_LENGTH:
        raise click.BadParameter(f"it has up to {MAX_NOTE_LENGTH} characters", param_hint="--note")
    settings, terms = read_settings(os.environ), InvitationTerms(note, days or None, uses or None)
    with chosen_database(database) as opened:
        check_current(opened, writes=True)
        with opened.transaction(writes=True) as connection:
            made = add_invitation(connection, Act(None, datetime.now(UTC)), terms)
    site = settings.public_url or f"http://localhost:{settings.port}"
    click.echo(f"{site.rstrip('/')}/invite#{made.code}")
    if not settings.public_url:
        click.echo(
            "SAMEDEAL_PUBLIC_URL is unset: put the site's own address in the link.", err=True
        )
