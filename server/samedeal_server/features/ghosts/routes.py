"""Routes for racing against a recorded run or a bot."""

from msgspec import Struct

from samedeal_engine.rules import Rules
from samedeal_server.features.ghosts.service import race_a_run, race_any_ghost, recorded_run
from samedeal_server.features.races.routes import answer_with, charge_for_race
from samedeal_server.race.messages import RaceView
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Standing
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("ghosts")


class RecordedRun(Struct):
    game: str
    standing: Standing


@routes.post("/api/ghosts/{game}", 201)
async def race_ghost(
    call: Call, player: Player, rules: Rules, rooms: Rooms, router: RoomRouter
) -> RaceView:
    """Creates a race against the run of a player near the caller's level, or else against a bot."""
    charge_for_race(call, player)
    code = await race_any_ghost(rooms, call.database, player, rules.id)
    return await answer_with(call, router, code, is_new=True)


@routes.get("/api/races/{code}/runs/{id}")
async def show_run(race: Race, id: str) -> RecordedRun:
    """Returns the run behind a "beat my run" link."""
    return RecordedRun(race.config.game, recorded_run(race, id).standing(None))


@routes.post("/api/races/{code}/runs/{id}", 201)
async def race_run(
    call: Call, player: Player, code: str, id: str, rooms: Rooms, router: RoomRouter
) -> RaceView:
    """Creates a race against a recorded run, on the same deal."""
    charge_for_race(call, player)
    return await answer_with(call, router, await race_a_run(rooms, player, code, id), is_new=True)
