"""Decides who may use a name. A claimed name, and all that look like it, belong to one player."""

import random
from datetime import datetime, timedelta
from operator import eq
from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from samedeal_input import tidy_name
from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.players import accounts, players
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.rules import MAX_NAME_LENGTH
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import PlayerRenamed, post_notice


def has_account(player_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Looks up one account. For an EXISTS, PostgreSQL may read all of them."""
    own = select(accounts.c.player_id).where(accounts.c.player_id == player_id)
    return own.correlate_except(accounts).scalar_subquery().is_not(None)


DELETED_NAME: Final = "Deleted player"
IS_CLAIMED: Final = has_account(players.c.id).label("claimed")
"""Is a column that says whether a player has an account, for a query that reads `players`."""
IS_ACTIVE: Final = players.c.banned_at.is_(None) & players.c.name_key.is_not(None)
"""Matches the players who are neither deleted nor banned."""

_NAMES_LOCK: Final = 0x6E616D6573
_SET_NAME: Final = update(players).where(players.c.id == bindparam("player"))
_MAY_BE_IN_A_ROOM: Final = timedelta(days=2)


def name_columns(name: str) -> dict[str, str]:
    return {"name": name, **name_keys(name)._asdict()}


def is_claimed(connection: Connection, player_id: str) -> bool:
    return bool(connection.scalar(select(IS_CLAIMED).where(players.c.id == player_id)))


def owner_of(connection: Connection, name: str) -> str | None:
    """Returns the id of the account that signs in with this name, in any letter case.

    Accounts that were claimed under earlier keys may share a key now. The closest name then wins.
    """
    owners = select(players.c.id, players.c.name).join(accounts).order_by(accounts.c.claimed_at)
    found = connection.execute(owners.where(players.c.name_key == name_keys(name).name_key))
    closest = min(
        found,
        key=lambda row: (row.name != name, row.name.upper().casefold() != name.upper().casefold()),
        default=None,
    )
    return closest.id if closest else None


def lock_names(connection: Connection) -> None:
    """Until the transaction ends, no other node can give anyone a name or change the blocklist."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_NAMES_LOCK)))


def check_free(connection: Connection, name: str, player_id: str) -> None:
    """Refuses a name that looks like another player's claimed name."""
    lock_names(connection)
    owners = select(players.c.name).join(accounts).where(_others_like(name, player_id))
    if claimed := connection.scalar(owners.limit(1)):
        raise ApiError("name_taken", f"{claimed!r} is a claimed name; sign in, or choose another")


def rename(connection: Connection, player: Player, now: datetime) -> None:
    """Renames the player. If they have an account, this also claims the name."""
    check_free(connection, player.name, player.id)
    if is_claimed(connection, player.id):
        check_claimable(player.name)
        _number_namesakes(connection, player, now)
    connection.execute(_SET_NAME, {"player": player.id, **name_columns(player.name)})
    post_notice(connection, PlayerRenamed(player))


def check_claimable(name: str) -> None:
    """Refuses the names that the server hands out: numbered ones, and that of deleted players."""
    keys = name_keys(name)
    if any("#" in key for key in keys):
        raise ApiError("bad_name", "a name with # cannot be claimed; choose another")
    if any(map(eq, keys, name_keys(DELETED_NAME))):
        raise ApiError("bad_name", f"{DELETED_NAME!r} cannot be claimed; choose another")


def _number_namesakes(connection: Connection, owner: Player, now: datetime) -> None:
    guests = connection.execute(select(players).where(_others_like(owner.name, owner.id))).all()
    rows = []
    for guest in guests:
        number = f" #{random.randrange(1000, 10_000)}"
        name = tidy_name(guest.name[: MAX_NAME_LENGTH - len(number)] + number)
        rows.append({"player": guest.id, **name_columns(name)})
        if now - guest.seen_at < _MAY_BE_IN_A_ROOM:
            post_notice(connection, PlayerRenamed(Player(guest.id, name, guest.bot_account)))
    if rows:
        connection.execute(_SET_NAME, rows)


def _others_like(name: str, player_id: str) -> ColumnElement[bool]:
    keys = name_keys(name)
    is_like = (players.c.name_key == keys.name_key) | (players.c.look_key == keys.look_key)
    return is_like & (players.c.id != player_id)
