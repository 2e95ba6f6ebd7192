"""Stores whom each player follows and blocks. Only that player can learn what is on their lists."""

from functools import cache
from typing import Final

from msgspec import Struct
from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Table,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
)

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.db.tables.social import blocks, follows
from samedeal_server.features.players.name_queries import IS_ACTIVE, IS_CLAIMED
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.presence.queries import IS_ONLINE, PresenceChanged, notify

MAX_LISTED: Final = 500
"""A player may follow this many people, and block as many."""


class Person(Struct, frozen=True):
    """A player, as the caller sees them."""

    id: str
    name: str
    bot_account: bool
    claimed: bool
    online: bool
    """It is false for a player who hides it."""
    following: bool
    """The caller follows them."""
    blocked: bool
    """The caller has blocked them."""


def followed_by(player_id: str) -> Select[str]:
    """Selects the ids of those whom the player follows, for use in another query."""
    return select(follows.c.other_id).filter_by(player_id=player_id)


def has_blocked(
    player_id: ColumnElement[str] | str, other_id: ColumnElement[str] | str | None
) -> ColumnElement[bool]:
    return exists().where(blocks.c.player_id == player_id, blocks.c.other_id == other_id)


def blockers_of(connection: Connection, player_id: str) -> set[str]:
    """Returns the ids of those who have blocked the player, who must never learn of them."""
    return set(connection.scalars(select(blocks.c.player_id).filter_by(other_id=player_id)))


def is_either_blocked(connection: Connection, one: str, other: str) -> bool:
    return bool(connection.scalar(select(has_blocked(one, other) | has_blocked(other, one))))


def people(
    viewer_id: ColumnElement[str] | str | None,
) -> Select[str, str, bool, bool, bool, bool, bool]:
    """Selects the fields of a `Person` for every player."""
    following, blocked = (_is_listed(table, viewer_id) for table in (follows, blocks))
    return select(*PLAYER_COLUMNS, IS_CLAIMED, IS_ONLINE, following, blocked)


def person(connection: Connection, viewer_id: str | None, player_id: str) -> Person:
    row = connection.execute(people(viewer_id).where(players.c.id == player_id)).first()
    if row is None:
        raise _no_such_player(player_id)
    return Person(*row)


def listed(connection: Connection, table: Table, player_id: str) -> list[Person]:
    """Returns the player's `follows` or `blocks`, with those who are online first."""
    found = [Person(*row) for row in connection.execute(_list_in(table), {"viewer": player_id})]
    return sorted(found, key=lambda each: (not each.online, each.name.casefold(), each.id))


@cache
def _list_in(table: Table) -> Select[str, str, bool, bool, bool, bool, bool]:
    viewer = bindparam("viewer", type_=players.c.id.type)
    ids = select(table.c.other_id).filter_by(player_id=viewer)
    return people(viewer).where(players.c.id.in_(ids))


def add(connection: Connection, table: Table, player_id: str, other_id: str) -> Person:
    """Follows or blocks a player. Nobody is on both lists, so this takes them off the other."""
    verb, opposite = ("follow", blocks) if table is follows else ("block", follows)
    if other_id == player_id:
        raise ApiError("bad_request", f"you cannot {verb} yourself")
    lock_players(connection, player_id, other_id)
    other = person(connection, player_id, other_id)
    if other.blocked and table is follows:
        raise ApiError("blocked", f"you have blocked {other.name}; unblock them first")
    if other.blocked or (other.following and table is follows):
        return other
    count = select(func.count()).select_from(table).filter_by(player_id=player_id)
    if connection.execute(count).scalar_one() >= MAX_LISTED:
        raise ApiError("limit_reached", f"you can {verb} at most {MAX_LISTED} players")
    connection.execute(insert(table), {"player_id": player_id, "other_id": other_id})
    connection.execute(delete(opposite).filter_by(player_id=player_id, other_id=other_id))
    return _changed(connection, table, player_id, other_id)


def remove(connection: Connection, table: Table, player_id: str, other_id: str) -> Person:
    connection.execute(delete(table).filter_by(player_id=player_id, other_id=other_id))
    return _changed(connection, table, player_id, other_id)


def lock_players(connection: Connection, player_id: str, other_id: str) -> None:
    """Makes other nodes wait with changes between the two. Refuses a banned or deleted other."""
    both = select(players.c.id).where(players.c.id.in_([player_id, other_id]), IS_ACTIVE)
    locked = connection.scalars(both.order_by(players.c.id).with_for_update(key_share=True))
    if other_id not in locked.all():
        raise _no_such_player(other_id)


def tell_followers(connection: Connection, changed: PresenceChanged) -> None:
    """Tells those who seem offline too, as another node may not have stored their arrival yet."""
    followers = select(follows.c.player_id).where(follows.c.other_id.in_(changed.player_ids))
    notify(connection, connection.scalars(followers), "friends")


def forget_player(connection: Connection, deleted: PlayerDeleted) -> None:
    tell_followers(connection, PresenceChanged([deleted.player_id]))
    for table in (follows, blocks):
        for column in (table.c.player_id, table.c.other_id):
            connection.execute(delete(table).where(column == deleted.player_id))


def _is_listed(table: Table, viewer_id: ColumnElement[str] | str | None) -> ColumnElement[bool]:
    return exists().where(table.c.player_id == viewer_id, table.c.other_id == players.c.id)


def _changed(connection: Connection, table: Table, player_id: str, other_id: str) -> Person:
    notify(connection, [player_id], "friends")
    if table is blocks:  # A block hides that player's duels.
        notify(connection, [player_id], "duels")
    return person(connection, player_id, other_id)


def _no_such_player(player_id: str) -> ApiError:
    return ApiError("not_found", f"there is no player with the id {player_id[:32]!r}")
