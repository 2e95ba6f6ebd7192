"""The next round of a series."""

from msgspec.structs import replace

from samedeal_server.hosting.room import Room
from samedeal_server.hosting.rooms import Rooms
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem


async def rematch(rooms: Rooms, room: Room, player: Player) -> tuple[Room, bool]:
    """The next round's room, with a seat held for the player, and whether it is new."""
    race, terms = room.race, room.race.terms
    seat = race.seats.get(player.id)
    if terms.challenge:
        raise Problem("no_rematch", "a challenge has one attempt each, and no rematch")
    if seat is None and player.id != terms.host:
        raise Problem("not_in_race", "only a player or the host can ask for a rematch")
    if race.status == "lobby" or (seat and not seat.has_ended):
        raise Problem("no_rematch", "a rematch has to wait until your game is over")

    host_stays = terms.host not in race.seats or room.audience.of_player(terms.host)
    next_terms = replace(
        terms,
        host=terms.host if host_stays else player.id,
        series=terms.series or race.id,
        round=terms.round + 1,
    )
    next_room, is_new = await rooms.create(next_terms)
    if seat:
        next_room.hold_seat(player)
    room.amend(lambda race: setattr(race, "rematch", next_room.race.code))
    return next_room, is_new
