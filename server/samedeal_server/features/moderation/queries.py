"""What the operator can do to a player or a result.

A result is off every board while it is held. A ban holds a player's results too, so no board
pays for bans when it is read.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import Connection, Row, select, update

from samedeal_input import clean_code, clean_id, tidy_name
from samedeal_server.common.errors import ApiError
from samedeal_server.db.hooks import Hooks
from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.db.tables.races import challenges, races, results
from samedeal_server.features.audit.queries import Act, Subject, log_action
from samedeal_server.features.evidence.queries import AWAITS_MODERATOR, set_confirmed, signs_of
from samedeal_server.features.evidence.rules import Sign
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.name_queries import IS_CLAIMED, owner_of
from samedeal_server.features.players.queries import find_player
from samedeal_server.race.kinds import RATED_KINDS
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Hold
from samedeal_server.rooms.store.notices import (
    PlayerGone,
    PlayerSignedOut,
    ResultJudged,
    post_notice,
)
from samedeal_server.rooms.store.result_hooks import ResultsRevised
from samedeal_server.rooms.store.results import (
    BANNED,
    held_by_ban,
    hold_columns,
    lock_player,
    lock_result,
)

_RESULTS: Final = (
    select(results, races.c.code, races.c.kind, players.c.name)
    .join(races, races.c.id == results.c.race_id)
    .join(players, players.c.id == results.c.player_id)
)
_URGENT_KINDS: Final = ("daily", "event", "tournament", *RATED_KINDS)
"""A result of these kinds changes other players' places or ratings."""


class Case(Struct, frozen=True):
    """A result and the evidence about it, which only a moderator may see."""

    result: Row[Any]
    """Is a row of `results`, with `code`, `kind` and `name`."""
    signs: list[Sign] | None
    """Is None if the result has not been examined."""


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


def set_moderator(connection: Connection, act: Act, player: Player, *, promoted: bool) -> None:
    lock_player(connection, player.id)
    row = connection.execute(select(players, IS_CLAIMED).where(players.c.id == player.id)).one()
    if promoted and row.bot_account:
        raise ApiError("bot_account", f"{player.name} is a bot account, so cannot be a moderator")
    if promoted and row.banned_at:
        raise ApiError("banned", f"{player.name} is banned, so cannot be a moderator")
    if promoted and not row.claimed:
        raise ApiError("not_claimed", f"{player.name} must claim their name first, under Account")
    if promoted != bool(row.moderator_since):
        since = act.now if promoted else None
        connection.execute(update(players).filter_by(id=player.id).values(moderator_since=since))
        subject = Subject("player", player.id, player.name, player.id)
        log_action(connection, act, "promote" if promoted else "demote", subject)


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
        _RESULTS.where(affected, results.c.challenge_id.in_(unarchived))
    ).all():
        post_notice(connection, ResultJudged(row.code, player_id, after))
    connection.execute(update(results).where(affected).values(hold_columns(after)))
    hooks.run(connection, ResultsRevised(player_id, None, True, now))
    if since:
        post_notice(connection, PlayerSignedOut(player_id))
        post_notice(connection, PlayerGone(player_id))


def held_results(connection: Connection, limit: int) -> Sequence[Row[Any]]:
    held = _RESULTS.where(results.c.held_code != "banned").order_by(results.c.id.desc())
    return connection.execute(held.limit(limit)).all()


def open_cases(connection: Connection, limit: int) -> list[Case]:
    """Returns the results that await a decision: the urgent kinds, then the rest, newest first.

    Those are the ones that fair play holds, and those that count despite strong evidence.
    """
    undecided = (
        results.c.held_code.in_(("too_fast", "unconfirmed")),
        results.c.held_code.is_(None) & AWAITS_MODERATOR,
    )
    # With a condition on the joined players, SQLite would read the results of each of them.
    banned = select(players.c.id).where(players.c.banned_at.is_not(None)).correlate(None)
    first = (
        _RESULTS.where(results.c.player_id.not_in(banned))
        .order_by(races.c.kind.not_in(_URGENT_KINDS), results.c.id.desc())
        .limit(limit)
    )
    rows = [row for condition in undecided for row in connection.execute(first.where(condition))]
    rows.sort(key=lambda row: (row.kind not in _URGENT_KINDS, -row.id))
    return with_evidence(connection, rows[:limit])


def with_evidence(connection: Connection, rows: Sequence[Row[Any]]) -> list[Case]:
    signs = signs_of(connection, [row.id for row in rows])
    return [Case(row, signs.get(row.id)) for row in rows]


def find_result(connection: Connection, typed_code: str, typed_player: str | None) -> Row[Any]:
    """Returns a row of `results`, with `code`, `kind` and `name`."""
    code = clean_code(typed_code)
    of_race = _RESULTS.where(races.c.code == code)
    if typed_player is not None:
        of_race = of_race.where(results.c.player_id == named_player(connection, typed_player).id)
    found = connection.execute(of_race).all()
    if not found:
        whose = "" if typed_player is None else f" for {typed_player!r}"
        raise ApiError("not_found", f"no race with the code {code!r} has a result{whose}")
    if len(found) > 1:
        listed = ", ".join(f"{row.player_id} ({row.name})" for row in found)
        raise ApiError("bad_request", f"say whose result in {code}: {listed}")
    return found[0]


def strike(
    connection: Connection, hooks: Hooks, result: Row[Any], reason: str | None, now: datetime
) -> None:
    lock_result(connection, result)
    _set_hold(connection, hooks, result, Hold("struck", reason=reason or None), now)


def release(connection: Connection, hooks: Hooks, result: Row[Any], now: datetime) -> None:
    """Lets a result count, and takes it out of the open cases."""
    is_flagged = select(results.c.id).where(results.c.id == result.id, AWAITS_MODERATOR)
    if result.held_code is None and not connection.scalar(is_flagged):
        raise ApiError("bad_request", "that result is not held, and no evidence awaits a decision")
    if result.held_code == "banned":
        raise ApiError("bad_request", "that result is held by a ban; use `player unban`")
    lock_result(connection, result)
    hold = held_by_ban(connection, result.player_id) if result.challenge_id else None
    _set_hold(connection, hooks, result, hold, now)
    set_confirmed(connection, result.id)


def _set_hold(
    connection: Connection, hooks: Hooks, result: Row[Any], hold: Hold | None, now: datetime
) -> None:
    connection.execute(update(results).filter_by(id=result.id).values(hold_columns(hold)))
    in_challenge = result.challenge_id is not None
    hooks.run(connection, ResultsRevised(result.player_id, result.race_id, in_challenge, now))
    post_notice(connection, ResultJudged(result.code, result.player_id, hold))
