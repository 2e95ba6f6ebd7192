"""Guests, profiles and names."""

from msgspec import Struct

from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import CHANGES_PER_PLAYER, GUESTS_PER_ADDRESS
from samedeal_server.features.players import name_queries as names
from samedeal_server.features.players import queries as players
from samedeal_server.features.ratings.ladder_queries import Rating, ratings_of
from samedeal_server.race.players import Player, clean_name
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("players")


class Name(Struct):
    name: str


class Guest(Player, frozen=True):
    token: str


class Me(Player, frozen=True):
    claimed: bool


class Profile(Me, frozen=True):
    ratings: dict[str, Rating]


@routes.post("/api/players", 201)
async def create_guest(call: Call, body: Name) -> Guest:
    """Makes a guest. Its token is shown only here."""
    site, name = call.site, clean_name(body.name)
    site.limits.charge((GUESTS_PER_ADDRESS, call.address))
    player, token = await site.database.quick_write(players.add_guest, name, site.clock.now())
    return Guest(player.id, player.name, token)


@routes.get("/api/players/{id}")
async def show_player(call: Call, id: str) -> Profile:
    """A player's public profile."""
    player = await described(call, await existing_player(call, id))
    ratings = await call.site.database.read(ratings_of, player.id)
    return Profile(player.id, player.name, player.claimed, ratings)


@routes.add("PATCH", "/api/me")
async def rename(call: Call, player: Player, body: Name) -> Me:
    """Changes the caller's name everywhere. A claim moves with it."""
    site, renamed = call.site, Player(player.id, clean_name(body.name))
    site.limits.charge((CHANGES_PER_PLAYER, player.id))
    await site.database.write(names.rename, renamed, site.clock.now())
    await site.notices.deliver()
    return await described(call, renamed)


async def described(call: Call, player: Player) -> Me:
    return Me(player.id, player.name, await call.site.database.read(names.is_claimed, player.id))


async def existing_player(call: Call, player_id: str) -> Player:
    player = await call.site.database.read(players.find_player, player_id)
    if player is None:
        raise ApiError("not_found", f"there is no player with the id {player_id[:32]!r}")
    return player
