"""Creates a race against a recorded run, or against a bot where there is none."""

from msgspec.structs import replace

from samedeal_engine.rules import GAMES
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.ghosts.queries import run_near, unplayed_open_deal
from samedeal_server.features.replays.rules import check_replayable
from samedeal_server.race.config import MAX_TIME_LIMIT, RaceConfig
from samedeal_server.race.race import Race
from samedeal_server.race.record import ENTRY_SIZE, unpack_record
from samedeal_server.race.seat import Player, Seat
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.store.new_races import Ghost, RaceToAdd


def recorded_run(race: Race, player_id: str) -> Seat:
    check_replayable(race)
    if race.config.branched:
        raise ApiError("no_run", "practice from a position of another game cannot be raced")
    seat = race.seats.get(player_id)
    if seat is None or seat is race.ghost or not seat.record:
        raise ApiError("no_run", "that player made no move in this race")
    if seat.player.bot_account:
        raise ApiError("no_run", "a bot account's game never becomes a ghost")
    return seat


async def race_a_run(rooms: Rooms, player: Player, code: str, runner_id: str) -> str:
    """Creates a race against one player's run in the race `code`, and returns the new code."""
    source = await rooms.visible_race(code, player.id)
    run = recorded_run(source, runner_id)
    assert source.assigned is not None
    (last,) = unpack_record(run.record[-ENTRY_SIZE:])
    config = _config(source.config.game, player, at_least=last.at_ms // 1000 + 60)
    assigned = replace(source.assigned, fresh=False)
    ghost = Ghost(run.player.id, source.id)
    race = RaceToAdd(config, assigned, ghost, (player.id,), source_privacy=source.privacy)
    return (await rooms.create(race))[0]


async def race_any_ghost(rooms: Rooms, database: Database, player: Player, game: str) -> str:
    """Creates a race against a run near the player's rating or a bot, and returns its code."""
    if run := await database.read(run_near, game, player.id):
        return await race_a_run(rooms, player, *run)
    # Without an open deal, the race gets a fresh one from the pool.
    assigned = await database.read(unplayed_open_deal, game, player.id)
    race = RaceToAdd(_config(game, player), assigned, Ghost(), (player.id,))
    return (await rooms.create(race))[0]


def _config(game: str, player: Player, at_least: int = 0) -> RaceConfig:
    time_limit = min(max(GAMES[game].time_limit, at_least), MAX_TIME_LIMIT)
    return RaceConfig(
        game=game,
        host=player.id,
        seats=2,
        time_limit=time_limit,
        kind="ghost",
        bots=player.bot_account,
    )
