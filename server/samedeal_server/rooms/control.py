"""Applies a socket's control messages to a race. The room stores and announces the change."""

from collections.abc import Collection
from typing import Protocol, assert_never

from samedeal_server.common.errors import ApiError
from samedeal_server.race import ending
from samedeal_server.race.lobby import Lobby
from samedeal_server.race.messages import (
    ControlMessage,
    End,
    Readmit,
    Ready,
    Remove,
    Resign,
    Start,
    Unready,
)
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Seat
from samedeal_server.rooms.audience import Audience
from samedeal_server.rooms.clients import Client


class _Room(Protocol):
    race: Race
    lobby: Lobby
    audience: Audience

    def expire(self, showed_up: Collection[str], /) -> None: ...


def handle_control(room: _Room, client: Client, message: ControlMessage, now: int) -> None:
    race, lobby, in_lobby = room.race, room.lobby, room.race.status == "lobby"

    def own_seat() -> Seat:
        if seat := room.audience.seat_of(client):
            return seat
        raise ApiError("not_seated", "you have no seat in this race")

    if client.passive:
        raise ApiError("not_seated", "this connection can only watch")
    match message:
        case Start():
            lobby.order_start(client.player)
        case Remove(player_id):
            lobby.remove(client.player, player_id)
        case Readmit(player_id):
            is_back = lobby.readmit(client.player, player_id)
            if is_back and (back := room.audience.of_player(player_id)) and back.player:
                lobby.take_seat(back.player)
        case End():
            ending.end(race, client.player, now)
        case Ready() | Unready() if not in_lobby:
            own_seat()  # The message may have crossed with the start, which is no error.
        case Ready():
            if client.player and not client.watching:
                lobby.take_seat(client.player)
            lobby.set_ready(own_seat(), True)
        case Unready():
            lobby.set_ready(own_seat(), False)
        case Resign() if not in_lobby:
            race.resign(own_seat(), now)
        case Resign():
            give_up_seat(room, own_seat().player.id, now)
        case _:
            assert_never(message)


def give_up_seat(room: _Room, player_id: str, now: int) -> None:
    """Leaves the lobby, or resigns a game in play. A repeat changes nothing."""
    race, kind, seat = room.race, room.race.config.kind_rules, room.race.seats.get(player_id)
    if race.status != "lobby":
        if seat and not seat.has_ended:
            race.resign(seat, now)
    elif seat and kind.ready_within and not kind.forfeits:
        room.expire(race.seats.keys() - {player_id})
    else:
        room.lobby.leave(player_id)
