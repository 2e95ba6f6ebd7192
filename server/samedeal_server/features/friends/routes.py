"""Routes for finding, following and blocking players."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy import Connection, Table

from samedeal_server.db.tables.social import blocks, follows
from samedeal_server.features.friends import queries
from samedeal_server.features.friends.limits import (
    BLOCKS_PER_PLAYER,
    FOLLOWS_PER_PLAYER,
    SEARCHES_PER_ADDRESS,
    SEARCHES_PER_PLAYER,
)
from samedeal_server.features.friends.queries import Person
from samedeal_server.features.friends.search_queries import search
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("people")


class SearchQuery(Struct):
    # In any script, this much still fits in a request's line.
    name: Annotated[str, Meta(max_length=500)] = ""


class People(Struct):
    players: list[Person]


@routes.get("/api/players")
async def find_players(call: Call, viewer: Player | None, query: SearchQuery) -> People:
    """Finds up to 20 players by the start of a name, by an id, or by a link to their page."""
    searcher = viewer.id if viewer else call.address
    call.limits.charge((SEARCHES_PER_PLAYER, searcher), (SEARCHES_PER_ADDRESS, call.address))
    return People(await call.database.read(search, viewer.id if viewer else None, query.name))


@routes.get("/api/players/{id}/relation")
async def show_relation(call: Call, viewer: Player | None, id: str) -> Person:
    """Says whether a player is online, and whether the caller follows or has blocked them."""
    return await call.database.read(queries.person, viewer.id if viewer else None, id)


@routes.get("/api/me/following")
async def list_following(call: Call, player: Player) -> People:
    """Lists everyone whom the caller follows, with those who are online first."""
    return People(await call.database.quick_read(queries.listed, follows, player.id))


@routes.add("PUT", "/api/me/following/{id}")
async def follow_player(call: Call, player: Player, id: str, inbox: Inbox) -> Person:
    """Follows a player, who is not told."""
    return await _change(call, inbox, queries.add, follows, player, id)


@routes.add("DELETE", "/api/me/following/{id}")
async def unfollow_player(call: Call, player: Player, id: str, inbox: Inbox) -> Person:
    """Stops following a player."""
    return await _change(call, inbox, queries.remove, follows, player, id)


@routes.get("/api/me/blocks")
async def list_blocks(call: Call, player: Player) -> People:
    """Lists everyone whom the caller has blocked."""
    return People(await call.database.quick_read(queries.listed, blocks, player.id))


@routes.add("PUT", "/api/me/blocks/{id}")
async def block_player(call: Call, player: Player, id: str, inbox: Inbox) -> Person:
    """Stops a player's duels and reactions, and being paired with them. They are not told."""
    return await _change(call, inbox, queries.add, blocks, player, id)


@routes.add("DELETE", "/api/me/blocks/{id}")
async def unblock_player(call: Call, player: Player, id: str, inbox: Inbox) -> Person:
    """Lifts a block."""
    return await _change(call, inbox, queries.remove, blocks, player, id)


async def _change(
    call: Call,
    inbox: Inbox,
    change: Callable[[Connection, Table, str, str], Person],
    table: Table,
    player: Player,
    other_id: str,
) -> Person:
    call.limits.charge((FOLLOWS_PER_PLAYER if table is follows else BLOCKS_PER_PLAYER, player.id))
    other = await call.database.write(change, table, player.id, other_id)
    await inbox.deliver()
    return other
