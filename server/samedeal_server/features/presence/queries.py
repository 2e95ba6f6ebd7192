"""Stores who is online, and tells a player's open pages that something of theirs has changed.

A player has a row for each node to which they are connected, so nothing is written while they stay.
"""

from collections.abc import Collection, Iterable
from typing import Final, Literal, TypeAlias

from msgspec import Struct
from sqlalchemy import (
    Connection,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    text,
    update,
)

from samedeal_server.db.hooks import Hooks
from samedeal_server.db.tables.moderation import decision_messages
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.social import presence
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.rooms.store.lease import Node, hold_lease
from samedeal_server.rooms.store.notices import post_signal
from samedeal_server.rooms.topics import Topic

Subject: TypeAlias = Literal["duels", "friends", "messages", "tournaments"]

CHANGES: Final = Topic[str]("changes", str)
"""Each player has one of these topics, on which a `Subject` is delivered."""

_HAS_MESSAGES: Final = select(exists().where(decision_messages.c.player_id == bindparam("player")))

PLAYERS_PER_WRITE: Final = 500
IS_CONNECTED: Final = presence.c.node_id.is_not(None)
"""Matches the rows of `presence` whose node is running."""
IS_ONLINE: Final = ~players.c.hides_online & (
    exists().where(presence.c.player_id == players.c.id, IS_CONNECTED).correlate(players)
)
"""Says whether others may see a player as online, in a query that reads `players`."""


class PresenceChanged(Struct, frozen=True):
    """The fact that others may now see these players as online, or no longer."""

    player_ids: Collection[str]


def notify(connection: Connection, player_ids: Iterable[str], subject: Subject) -> None:
    """Has each of these players' `/ws/me` sockets sent `changed`, once this is committed."""
    if topics := [CHANGES.of(id_) for id_ in dict.fromkeys(player_ids)]:
        post_signal(connection, topics, subject)


def has_messages(connection: Connection, player_id: str) -> bool:
    return bool(connection.scalar(_HAS_MESSAGES, {"player": player_id}))


def count_online(connection: Connection) -> int:
    # A partial index serves only a query that spells out its condition.
    hidden = select(players.c.id).where(text("hides_online"))
    bots = select(players.c.id).where(text("bot_account"))
    shown = select(presence.c.player_id).where(IS_CONNECTED).except_(hidden, bots)
    return connection.execute(select(func.count()).select_from(shown.subquery())).scalar_one()


def store_presence(
    connection: Connection, node: Node, is_here: dict[str, bool], hooks: Hooks
) -> None:
    """Stores whether each of these players is connected to the node. It is safe to repeat."""
    hold_lease(connection, node)
    connection.execute(
        delete(presence).where(presence.c.player_id.in_(is_here), presence.c.node_id == node.id)
    )
    here = players.c.id.in_([id_ for id_ in is_here if is_here[id_]])
    rows = select(players.c.id, literal(node.id)).where(here)
    connection.execute(insert(presence).from_select(["player_id", "node_id"], rows))
    _announce(connection, is_here, hooks)


def has_orphans(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(~IS_CONNECTED))))


def remove_orphans(connection: Connection, hooks: Hooks) -> None:
    """Removes some of the rows that stopped nodes have left."""
    some = select(presence.c.id).where(~IS_CONNECTED).limit(PLAYERS_PER_WRITE)
    removal = delete(presence).where(presence.c.id.in_(some.with_for_update(skip_locked=True)))
    _announce(connection, connection.scalars(removal.returning(presence.c.player_id)).all(), hooks)


def is_hidden(connection: Connection, player_id: str) -> bool:
    return bool(connection.scalar(select(players.c.hides_online).filter_by(id=player_id)))


def set_hidden(connection: Connection, player_id: str, hidden: bool, hooks: Hooks) -> None:
    change = update(players).where(players.c.id == player_id, players.c.hides_online != hidden)
    if connection.execute(change.values(hides_online=hidden)).rowcount:
        notify(connection, [player_id], "friends")
        if connection.scalar(select(exists().where(presence.c.player_id == player_id))):
            hooks.run(connection, PresenceChanged([player_id]))


def forget_player(connection: Connection, deleted: PlayerDeleted) -> None:
    connection.execute(delete(presence).filter_by(player_id=deleted.player_id))


def _announce(connection: Connection, player_ids: Collection[str], hooks: Hooks) -> None:
    """Leaves out those who hide, since even the moment of a `changed` would give them away."""
    shown = select(players.c.id).where(players.c.id.in_(player_ids), ~players.c.hides_online)
    if ids := connection.scalars(shown).all():
        hooks.run(connection, PresenceChanged(ids))
