"""The operator's commands `player` and `result`, which can run beside a running server."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, Final

import click
from sqlalchemy import Connection, Row

from samedeal_input import labelled_name
from samedeal_server.cli_options import chosen_database, database_option
from samedeal_server.common.errors import ApiError
from samedeal_server.db.checks import check_current
from samedeal_server.db.hooks import Hooks
from samedeal_server.features.accounts.queries import reset_password
from samedeal_server.features.audit.queries import Act
from samedeal_server.features.evidence.rules import is_strong
from samedeal_server.features.moderation import queries
from samedeal_server.features.players.name_queries import rename
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.ratings.queries import counts_for_ratings
from samedeal_server.race.kinds import RATED_KINDS
from samedeal_server.rooms.store.results import stored_standing

_MAX_FOUND: Final = 50
_MAX_REASON_LENGTH: Final = 200


@click.group("player")
def player_commands() -> None:
    """Find, rename or ban a player, or reset a password.

    PLAYER is an id, a link, or a name that only one player bears. The server may be running.
    """


@player_commands.command()
@click.argument("text")
@database_option
def find(text: str, database: str | None) -> None:
    """List the players with TEXT as their id or in their name."""
    with _transaction(database, writes=False) as connection:
        found = queries.search_players(connection, text, _MAX_FOUND)
    if not found:
        raise click.ClickException(f"no player has {text!r} as their id or in their name")
    for row in found:
        kind = "banned" if row.banned_at else "claimed" if row.claimed else "guest"
        name = labelled_name(row.name, row.bot_account)
        click.echo(f"{row.id}  {kind:7}  last seen {row.seen_at:%Y-%m-%d}  {name}")


@player_commands.command("rename")
@click.argument("player")
@click.argument("name")
@database_option
def rename_player(player: str, name: str, database: str | None) -> None:
    """Give PLAYER another NAME."""
    with _transaction(database) as connection:
        old = queries.named_player(connection, player)
        new = old.named(clean_name(name))
        rename(connection, new, datetime.now(UTC))
    click.echo(f"Renamed {old.name} ({old.id}) to {new.name}")


@player_commands.command()
@click.argument("player")
@database_option
@click.pass_obj
def ban(hooks: Hooks, player: str, database: str | None) -> None:
    """Shut PLAYER out, and take them off every board."""
    with _transaction(database) as connection:
        found = queries.named_player(connection, player)
        queries.set_banned(connection, hooks, found.id, datetime.now(UTC), banned=True)
    click.echo(f"Banned {found.name} ({found.id})")


@player_commands.command()
@click.argument("player")
@database_option
@click.pass_obj
def unban(hooks: Hooks, player: str, database: str | None) -> None:
    """Let PLAYER back in, and back on the boards."""
    with _transaction(database) as connection:
        found = queries.named_player(connection, player)
        queries.set_banned(connection, hooks, found.id, datetime.now(UTC), banned=False)
    click.echo(f"{found.name} ({found.id}) is not banned now")


@player_commands.command()
@click.argument("player")
@database_option
def promote(player: str, database: str | None) -> None:
    """Make PLAYER, who must have a claimed name, a moderator."""
    with _transaction(database) as connection:
        found = queries.named_player(connection, player)
        queries.set_moderator(connection, Act(None, datetime.now(UTC)), found, promoted=True)
    click.echo(f"{found.name} ({found.id}) is a moderator now. The console is at /moderation")


@player_commands.command()
@click.argument("player")
@database_option
def demote(player: str, database: str | None) -> None:
    """Make PLAYER an ordinary player again."""
    with _transaction(database) as connection:
        found = queries.named_player(connection, player)
        queries.set_moderator(connection, Act(None, datetime.now(UTC)), found, promoted=False)
    click.echo(f"{found.name} ({found.id}) is not a moderator now")


@player_commands.command("reset-password")
@click.argument("player")
@database_option
def reset_players_password(player: str, database: str | None) -> None:
    """Void PLAYER's password, and print a recovery code for them."""
    with _transaction(database) as connection:
        found = queries.named_player(connection, player)
        code = reset_password(connection, found)
    click.echo(f"{found.name} ({found.id}) is signed out. Give them this recovery code:\n{code}")


@click.group("result")
def result_commands() -> None:
    """List, examine, strike or release results.

    CODE is a race's code or link. PLAYER is needed if the race has more than one result. The server
    may be running.
    """


@result_commands.command()
@click.option("--limit", type=click.IntRange(1, 100_000), default=50, show_default=True)
@database_option
def held(limit: int, database: str | None) -> None:
    """List held, unconfirmed and struck results, newest first."""
    with _transaction(database, writes=False) as connection:
        rows = queries.held_results(connection, limit)
    if not rows:
        click.echo("No result is held", err=True)
    for row in rows:
        click.echo(_summary(row))


@result_commands.command()
@click.option("--limit", type=click.IntRange(1, 10_000), default=50, show_default=True)
@database_option
def queue(limit: int, database: str | None) -> None:
    """List the results that await your decision, with their evidence."""
    with _transaction(database, writes=False) as connection:
        cases = queries.open_cases(connection, limit)
    if not cases:
        click.echo("No result awaits a decision", err=True)
    for case in cases:
        _print_case(case)


@result_commands.command()
@click.argument("code")
@click.argument("player", required=False)
@database_option
def evidence(code: str, player: str | None, database: str | None) -> None:
    """Show the evidence about one result."""
    with _transaction(database, writes=False) as connection:
        [case] = queries.with_evidence(connection, [queries.find_result(connection, code, player)])
    _print_case(case)


@result_commands.command()
@click.argument("code")
@click.argument("player", required=False)
@click.option("--reason", help="Shown with the result, to anyone.")
@database_option
@click.pass_obj
def strike(
    hooks: Hooks, code: str, player: str | None, reason: str | None, database: str | None
) -> None:
    """Take a result off the boards, and a win out of the ratings."""
    if reason and not (reason.isprintable() and len(reason) <= _MAX_REASON_LENGTH):
        raise click.ClickException(f"a reason is one line of up to {_MAX_REASON_LENGTH} characters")
    with _transaction(database) as connection:
        result = queries.find_result(connection, code, player)
        queries.strike(connection, hooks, result, reason, datetime.now(UTC))
        outcome = _outcome(connection, result)
    click.echo(f"Struck {outcome}")


@result_commands.command()
@click.argument("code")
@click.argument("player", required=False)
@database_option
@click.pass_obj
def release(hooks: Hooks, code: str, player: str | None, database: str | None) -> None:
    """Confirm a result: let it count, and take it out of the queue."""
    with _transaction(database) as connection:
        result = queries.find_result(connection, code, player)
        queries.release(connection, hooks, result, datetime.now(UTC))
        outcome = _outcome(connection, result)
    click.echo(f"Released {outcome}")


def _summary(result: Row[Any]) -> str:
    why = stored_standing(result, result.name, None).held or "not held"
    if result.held_code == "unconfirmed":
        why = "unconfirmed"  # Its sentence is advice for the player.
    verb = "won" if result.state == "won" else f"{result.score} cards"
    played = f"{verb} in {(result.time_ms or 0) / 1000:.1f} s"
    when = f"{result.ended_at:%Y-%m-%d %H:%M}"
    game = f"{result.game} {result.kind}, {played}"
    return f"{result.code}  {result.player_id}  {when}  {game}  {result.name}: {why}"


def _print_case(case: queries.Case) -> None:
    strength = "; strong evidence" if is_strong(case.signs or ()) else ""
    click.echo(_summary(case.result) + strength)
    if not case.signs:
        click.echo("    not examined" if case.signs is None else "    no sign was found")
    for sign in case.signs or ():
        click.echo(f"    +{sign.weight}  {sign.text}")


def _outcome(connection: Connection, result: Row[Any]) -> str:
    """Describes the result, and for a finished quick match says whether it is rated now."""
    named = f"the result of {result.name} ({result.player_id}) in {result.code}"
    if result.kind not in RATED_KINDS or result.place is None:
        return named
    if counts_for_ratings(connection, result.race_id):
        return f"{named}\nThe race counts for ratings, as its winner's result is not held"
    return f"{named}\nThe race does not count for ratings"


@contextmanager
def _transaction(option: str | None, *, writes: bool = True) -> Iterator[Connection]:
    with chosen_database(option) as database:
        check_current(database, writes=writes)
        try:
            with database.transaction(writes=writes) as connection:
                yield connection
        except ApiError as error:
            raise click.ClickException(error.message) from None
