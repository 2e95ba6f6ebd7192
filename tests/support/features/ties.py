"""A tournament's race, made without a tournament."""

from samedeal_server.race.config import RaceConfig
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.store.new_races import RaceToAdd


async def new_tie(server, *guests, first_to=1, club=None):
    config = RaceConfig(
        kind="tournament",
        tournament="0123456789abcdef",
        game="freecell",
        host=guests[0].id,
        seats=len(guests),
        time_limit=600,
        first_to=first_to,
        ready_within=60,
    )
    wanted = RaceToAdd(config, reserved_for=tuple(guest.id for guest in guests), club=club)
    return (await server.services[Rooms].create(wanted))[0]
