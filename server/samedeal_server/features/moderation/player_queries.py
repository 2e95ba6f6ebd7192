"""Finds, promotes and bans players.

A ban holds a player's results, so no board pays for bans when it is read.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, select, update

from samedeal_input import clean_id, tidy_name
from samedeal_server.common.errors import ApiError
from samedeal_server.db.hooks import Hooks
from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.db.tables.races import challenges, results
from samedeal_server.features.audit.queries import Act, Subject, log_action
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.name_queries import IS_CLAIMED, owner_of
from samedeal_server.features.players.queries import find_player
from samedeal_server.features.reports.subject_queries import RESULTS
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import (
    PlayerGone,
    PlayerSignedOut,
    ResultJudged,
    post_notice,
)
from samedeal_server.rooms.store.result_hooks import ResultsRevised
from samedeal_server.rooms.store.results import BANNED, hold_columns, lock_player


def search_players(connection: Connection, text: str, limit: int) -> Sequence[Row[Any]]:
    """Returns matching rows of `players`, with `claimed`. Exact matches come first."""
    keys = name_keys(tidy_name(text))
    is_exact = (players.c.id == clean_id(text)) | (players.c.name_key == keys.name_key)
    found = is_exact
    for column, key in zip((players.c.name_key, players.c.look_key), keys, strict=True):
        if key:
            found |= column.contains(key, autoescape=True)
    order = (is_exact.desc().nulls_last(), IS_CLAIMED.desc(), players.c.seen_at.desc())
    matches = select(players, IS_CLAIMED).where(found).order_by(*order)
    return connection.execute(matches.limit(limit)).all()


def named_player(connection: Connection, typed: str) -> Player:
    """Finds a player by id or link, or by a name that only one player has."""
    name = tidy_name(typed)
    for player_id in filter(None, (clean_id(typed), owner_of(connection, name))):
        if player := find_player(connection, player_id):
            return player
    with_name = select(*PLAYER_COLUMNS).filter_by(name_key=name_keys(name).name_key)
    found = connection.execute(with_name.limit(2)).all()
    if not found:
        raise ApiError("not_found", f"no player has the id or name {typed!r}")
    if len(found) > 1:
        raise ApiError("bad_request", f"several guests are called {typed!r}; use an id from `find`")
    return Player(*found[0])


def player_row(connection: Connection, player_id: str | None) -> Row[Any]:
    """Returns a row of `players`, with `claimed`."""
    return connection.execute(select(players, IS_CLAIMED).where(players.c.id == player_id)).one()


def player_subject(player: Player) -> Subject:
    return Subject("player", player.id, player.name, player.id)


def set_moderator(connection: Connection, act: Act, player: Player, *, promoted: bool) -> None:
    lock_player(connection, player.id)
    row = player_row(connection, player.id)
    if promoted and row.bot_account:
        raise ApiError("bot_account", f"{player.name} is a bot account, so cannot be a moderator")
    if promoted and row.banned_at:
        raise ApiError("banned", f"{player.name} is banned, so cannot be a moderator")
    if promoted and not row.claimed:
        raise ApiError("not_claimed", f"{player.name} must claim their name first, under Account")
    if promoted != bool(row.moderator_since):
        since = act.now if promoted else None
        # Promotion admits for good, so that only a withdrawal shuts anyone out of a private site.
        change = {"moderator_since": since, "admitted_at": row.admitted_at or since}
        connection.execute(update(players).filter_by(id=player.id).values(change))
        log_action(connection, act, "promote" if promoted else "demote", player_subject(player))


def set_banned(
    connection: Connection, hooks: Hooks, player_id: str, now: datetime, *, banned: bool
) -> None:
    since = now if banned else None
    lock_player(connection, player_id)
    connection.execute(update(players).filter_by(id=player_id).values(banned_at=since))
    before, after = (None, BANNED) if banned else ("banned", None)
    affected = (
        (results.c.player_id == player_id)
        & results.c.challenge_id.is_not(None)
        & (results.c.held_code == before)
    )
    unarchived = select(challenges.c.id).where(challenges.c.state != "archived")
    for row in connection.execute(
        RESULTS.where(affected, results.c.challenge_id.in_(unarchived))
    ).all():
        post_notice(connection, ResultJudged(row.code, player_id, after))
    connection.execute(update(results).where(affected).values(hold_columns(after)))
    hooks.run(connection, ResultsRevised(player_id, None, True, now))
    if since:
        post_notice(connection, PlayerSignedOut(player_id))
        post_notice(connection, PlayerGone(player_id))
