"""Routes for making, listing, changing and revoking watch keys."""

from typing import Annotated

from msgspec import Meta, Struct

from samedeal_input import clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.features.overlays import queries
from samedeal_server.features.overlays.limits import KEY_CHANGES_PER_PLAYER
from samedeal_server.features.overlays.queries import NewWatchKey, Subject, WatchKey
from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.registry import Rooms
from samedeal_server.web.endpoints import Call, Done, Routes

routes = Routes("overlays")


class WatchKeySubject(Struct):
    race: Annotated[str, Meta(max_length=300)] | None = None
    """Holds the code of any round of the series to follow."""
    tournament: Annotated[str, Meta(max_length=300)] | None = None


class WatchKeys(Struct):
    keys: list[WatchKey]


@routes.post("/api/watch-keys", 201)
async def create_watch_key(
    call: Call, player: Player, body: WatchKeySubject, rooms: Rooms, tournaments: Tournaments
) -> NewWatchKey:
    """Makes a key with which an overlay sees what the caller may see as a spectator."""
    call.limits.charge((KEY_CHANGES_PER_PLAYER, player.id))
    subject = await _visible_subject(body, player, rooms, tournaments)
    return await call.database.write(queries.add_key, player.id, subject, call.now())


@routes.get("/api/watch-keys")
async def list_watch_keys(call: Call, player: Player) -> WatchKeys:
    """Lists the caller's keys, oldest first, without their secrets."""
    return WatchKeys(await call.database.read(queries.keys_of, player.id))


@routes.add("PATCH", "/api/watch-keys/{id}")
async def change_watch_key(
    call: Call,
    player: Player,
    id: str,
    body: WatchKeySubject,
    rooms: Rooms,
    tournaments: Tournaments,
    inbox: Inbox,
) -> WatchKey:
    """Makes a key follow something else. Its open overlays change over at once."""
    call.limits.charge((KEY_CHANGES_PER_PLAYER, player.id))
    subject = await _visible_subject(body, player, rooms, tournaments)
    key = await call.database.write(queries.change_subject, player.id, id, subject)
    await inbox.deliver()
    return key


@routes.add("DELETE", "/api/watch-keys/{id}")
async def revoke_watch_key(call: Call, player: Player, id: str, inbox: Inbox) -> Done:
    """Revokes a key, and closes its overlays."""
    await call.database.write(queries.revoke_key, player.id, id)
    await inbox.deliver()
    return Done()


async def _visible_subject(
    body: WatchKeySubject, player: Player, rooms: Rooms, tournaments: Tournaments
) -> Subject:
    if body.race and not body.tournament:
        race = await rooms.visible_race(body.race, player.id)
        return Subject(f"{race.rules.name} race", series_id=race.config.series or race.id)
    if body.tournament and not body.race:
        tournament = await tournaments.view(clean_id(body.tournament), player.id)
        return Subject(tournament.name, tournament_id=tournament.id)
    raise ApiError("bad_request", "name either a `race` or a `tournament`")
