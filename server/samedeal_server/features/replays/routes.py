"""Routes for replays. Their JSON is already encoded, and is cast to the type that it encodes."""

from typing import cast

from samedeal_server.common.errors import ApiError
from samedeal_server.features.replays.rules import PlayerReplay, Replay, check_replayable
from samedeal_server.features.replays.service import Replays
from samedeal_server.race.race import Race
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("replays")


@routes.get("/api/races/{code}/replay", costly=True)
async def show_replay(call: Call, race: Race, replays: Replays) -> Replay:
    """Returns every player's timed actions, once the race is finished and its deal is open."""
    check_replayable(race)
    written = await replays.of_race(race, call.address)
    return cast(Replay, written)


@routes.get("/api/races/{code}/replay/{id}", costly=True)
async def show_steps(call: Call, race: Race, id: str, replays: Replays) -> PlayerReplay:
    """Returns one player's actions and what each did to the board, for clients without rules."""
    check_replayable(race)
    seat = race.seats.get(id)
    if seat is None:
        raise ApiError("not_found", f"nobody with the id {id[:32]!r} played in this race")
    written = await replays.of_seat(race, seat, call.address)
    return cast(PlayerReplay, written)
