"""The operator's commands `player`, `result` and `moderation`, which can run beside a server."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Final

import click
from sqlalchemy import Connection, Row

from samedeal_input import clean_id, labelled_name
from samedeal_server.cli_options import database_option, transaction
from samedeal_server.db.hooks import Hooks
from samedeal_server.features.accounts.queries import reset_password
from samedeal_server.features.audit.queries import Act, Subject, log_action
from samedeal_server.features.moderation import case_queries, result_queries
from samedeal_server.features.moderation.actions import AlreadySo, take_action, undo_action
from samedeal_server.features.moderation.limits import MAX_FOUND, MAX_REASON_LENGTH
from samedeal_server.features.moderation.log_queries import log_page
from samedeal_server.features.moderation.player_queries import (
    named_player,
    player_subject,
    search_players,
    set_moderator,
)
from samedeal_server.features.moderation.printing import case_text, line_text, result_text
from samedeal_server.features.moderation.views import CaseAction
from samedeal_server.features.ratings.queries import counts_for_ratings
from samedeal_server.features.reports.rules import clean_reason
from samedeal_server.features.reports.subject_queries import (
    existing_subject,
    find_subject,
    result_subject,
)
from samedeal_server.race.kinds import RATED_KINDS

_reason_option: Final = click.option("--reason", help="Why, for the audit log.")
_told_reason_option: Final = click.option("--reason", help="Why. The player is told.")
_limit_option: Final = click.option(
    "--limit", type=click.IntRange(1, 100_000), default=50, show_default=True
)


@click.group("player")
def player_commands() -> None:
    """Find, rename, ban or promote a player, or reset a password.

    PLAYER is an id, a link, or a name that only one player bears. The server may be running.
    """


@player_commands.command()
@click.argument("text")
@database_option
def find(text: str, database: str | None) -> None:
    """List the players with TEXT as their id or in their name."""
    with transaction(database, writes=False) as connection:
        found = search_players(connection, text, MAX_FOUND)
    if not found:
        raise click.ClickException(f"no player has {text!r} as their id or in their name")
    for row in found:
        kind = "banned" if row.banned_at else "claimed" if row.claimed else "guest"
        name = labelled_name(row.name, row.bot_account)
        role = "  (moderator)" if row.moderator_since else ""
        click.echo(f"{row.id}  {kind:7}  last seen {row.seen_at:%Y-%m-%d}  {name}{role}")


@player_commands.command("rename")
@click.argument("player")
@click.argument("name", required=False)
@_told_reason_option
@database_option
def rename_player(player: str, name: str | None, reason: str | None, database: str | None) -> None:
    """Give PLAYER another NAME, or a neutral one. Nobody can take the old name again."""
    with transaction(database) as connection:
        outcome = _rename(
            connection, player_subject(named_player(connection, player)), name, reason
        )
    click.echo(outcome)


@player_commands.command()
@click.argument("player")
@_told_reason_option
@database_option
def ban(player: str, reason: str | None, database: str | None) -> None:
    """Shut PLAYER out, and take them off every board."""
    with transaction(database) as connection:
        found = named_player(connection, player)
        _take(connection, "ban", player_subject(found), reason)
    click.echo(f"Banned {found.name} ({found.id})")


@player_commands.command()
@click.argument("player")
@_reason_option
@database_option
def unban(player: str, reason: str | None, database: str | None) -> None:
    """Let PLAYER back in, and back on the boards."""
    with transaction(database) as connection:
        found = named_player(connection, player)
        _take(connection, "unban", player_subject(found), reason)
    click.echo(f"{found.name} ({found.id}) is not banned now")


@player_commands.command()
@click.argument("player")
@database_option
def promote(player: str, database: str | None) -> None:
    """Make PLAYER, who must have a claimed name, a moderator."""
    with transaction(database) as connection:
        found = named_player(connection, player)
        set_moderator(connection, _act(), found, promoted=True)
    click.echo(f"{found.name} ({found.id}) is a moderator now. The console is at /moderation")


@player_commands.command()
@click.argument("player")
@database_option
def demote(player: str, database: str | None) -> None:
    """Make PLAYER an ordinary player again."""
    with transaction(database) as connection:
        found = named_player(connection, player)
        set_moderator(connection, _act(), found, promoted=False)
    click.echo(f"{found.name} ({found.id}) is not a moderator now")


@player_commands.command("reset-password")
@click.argument("player")
@database_option
def reset_players_password(player: str, database: str | None) -> None:
    """Void PLAYER's password, and print a recovery code for them."""
    with transaction(database) as connection:
        found = named_player(connection, player)
        code = reset_password(connection, found)
        log_action(connection, _act(), "reset_password", player_subject(found))
    click.echo(f"{found.name} ({found.id}) is signed out. Give them this recovery code:\n{code}")


@click.group("result")
def result_commands() -> None:
    """List, examine, strike or release results.

    CODE is a race's code or link. PLAYER is needed if the race has more than one result. The server
    may be running.
    """


@result_commands.command()
@_limit_option
@database_option
def held(limit: int, database: str | None) -> None:
    """List held, unconfirmed and struck results, newest first."""
    with transaction(database, writes=False) as connection:
        rows = result_queries.held_results(connection, limit)
    _print([result_text(row) for row in rows], "No result is held")


@result_commands.command()
@_limit_option
@database_option
def queue(limit: int, database: str | None) -> None:
    """List the results that await your decision, with their evidence."""
    with transaction(database, writes=False) as connection:
        rows = result_queries.undecided_results(connection, limit)
        texts = [case_text(connection, result_subject(row)) for row in rows]
    _print(texts, "No result awaits a decision")


@result_commands.command()
@click.argument("code")
@click.argument("player", required=False)
@database_option
def evidence(code: str, player: str | None, database: str | None) -> None:
    """Show the evidence about one result."""
    with transaction(database, writes=False) as connection:
        result = result_queries.find_result(connection, code, player)
        click.echo(case_text(connection, result_subject(result)))


@result_commands.command()
@click.argument("code")
@click.argument("player", required=False)
@click.option("--reason", help="Shown with the result, to anyone.")
@database_option
def strike(code: str, player: str | None, reason: str | None, database: str | None) -> None:
    """Take a result off the boards, and a win out of the ratings."""
    click.echo(f"Struck {_judge('strike', code, player, reason, database)}")


@result_commands.command()
@click.argument("code")
@click.argument("player", required=False)
@_reason_option
@database_option
def release(code: str, player: str | None, reason: str | None, database: str | None) -> None:
    """Confirm a result: let it count, and take it out of the queue."""
    click.echo(f"Released {_judge('release', code, player, reason, database)}")


@click.group("moderation")
def moderation_commands() -> None:
    """Read reports and the audit log, undo an action, or rename a club or a tournament.

    The server may be running.
    """


@moderation_commands.command()
@_limit_option
@database_option
def reports(limit: int, database: str | None) -> None:
    """List what has open reports, the most reported first."""
    with transaction(database, writes=False) as connection:
        subjects = case_queries.reported_subjects(connection, None, limit)
        texts = [case_text(connection, subject) for subject in subjects]
    _print(texts, "No report is open")


@moderation_commands.command()
@click.argument("case")
@_reason_option
@database_option
def dismiss(case: str, reason: str | None, database: str | None) -> None:
    """Take CASE out of the queue, and change nothing else.

    CASE is as `reports` prints it: player:ID, result:CODE:ID, club:ID or tournament:ID.
    """
    with transaction(database) as connection:
        subject = existing_subject(connection, *case_queries.parsed_key(case))
        _take(connection, "dismiss", subject, reason)
    click.echo(f"Dismissed {case}")


@moderation_commands.command("rename")
@click.argument("id_", metavar="ID")
@click.argument("name", required=False)
@_told_reason_option
@database_option
def rename_other(id_: str, name: str | None, reason: str | None, database: str | None) -> None:
    """Give the club or the tournament with this ID or link another NAME, or a neutral one."""
    with transaction(database) as connection:
        found = (find_subject(connection, kind, clean_id(id_)) for kind in ("club", "tournament"))
        if not (subject := next(filter(None, found), None)):
            raise click.ClickException(f"no club or tournament has the id {id_!r}")
        outcome = _rename(connection, subject, name, reason)
    click.echo(outcome)


@moderation_commands.command()
@click.option("--player", help="Only what this player did, or what was done to them.")
@click.option("--before", type=click.IntRange(1, 2**63 - 1), help="Only lines before this one.")
@_limit_option
@database_option
def log(player: str | None, before: int | None, limit: int, database: str | None) -> None:
    """List who did what and why, newest first."""
    with transaction(database, writes=False) as connection:
        player_id = player and named_player(connection, player).id
        page = log_page(connection, None, limit, before, player_id)
    _print([line_text(line) for line in page.lines], "Nothing is logged")


@moderation_commands.command()
@click.argument("line", type=click.IntRange(1, 2**63 - 1))
@_reason_option
@database_option
@click.pass_obj
def undo(hooks: Hooks, line: int, reason: str | None, database: str | None) -> None:
    """Undo the action on this LINE of the log."""
    with transaction(database) as connection:
        added = undo_action(connection, hooks, _act(reason), line)
    click.echo(line_text(added))


def _act(reason: str | None = None) -> Act:
    return Act(None, datetime.now(UTC), clean_reason(reason, MAX_REASON_LENGTH))


def _take(
    connection: Connection,
    action: CaseAction,
    subject: Subject,
    reason: str | None,
    name: str | None = None,
) -> None:
    hooks = click.get_current_context().obj
    with suppress(AlreadySo):
        take_action(connection, hooks, _act(reason), action, subject.kind, subject.id, name=name)


def _rename(connection: Connection, old: Subject, name: str | None, reason: str | None) -> str:
    _take(connection, "rename", old, reason, name)
    return f"Renamed {old.name} ({old.id}) to {existing_subject(connection, old.kind, old.id).name}"


def _judge(
    action: CaseAction, code: str, player: str | None, reason: str | None, database: str | None
) -> str:
    with transaction(database) as connection:
        result = result_queries.find_result(connection, code, player)
        _take(connection, action, result_subject(result), reason)
        return _outcome(connection, result)


def _print(texts: list[str], if_none: str) -> None:
    click.echo("\n".join(texts) or if_none, err=not texts)


def _outcome(connection: Connection, result: Row[Any]) -> str:
    """Describes the result, and for a finished quick match says whether it is rated now."""
    named = f"the result of {result.name} ({result.player_id}) in {result.code}"
    if result.kind not in RATED_KINDS or result.place is None:
        return named
    if counts_for_ratings(connection, result.race_id):
        return f"{named}\nThe race counts for ratings, as its winner's result is not held"
    return f"{named}\nThe race does not count for ratings"
