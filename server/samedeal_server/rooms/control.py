"""What each command from a socket does to a race. The room stores and announces the change."""

from collections.abc import Collection
from typing import Protocol, assert_never

from samedeal_server.common.errors import Problem
from samedeal_server.race import ending
from samedeal_server.race.lobby import Lobby
from samedeal_server.race.messages import (
    Command,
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
from samedeal_server.rooms.audience import Audience, Visitor


class _Room(Protocol):
    race: Race
    lobby: Lobby
    audience: Audience

    def lapse(self, let_down: Collection[str], /) -> None: ...


def handle_command(room: _Room, visitor: Visitor, command: Command, now: int) -> None:
    race, lobby, in_lobby = room.race, room.lobby, room.race.status == "lobby"

    def own_seat() -> Seat:
        if seat := room.audience.seat_of(visitor):
            return seat
        raise Problem("not_seated", "you have no seat in this race")

    match command:
        case Start():
            lobby.order_start(visitor.player)
        case Remove(player_id):
            lobby.remove(visitor.player, player_id)
        case Readmit(player_id):
            is_back = lobby.readmit(visitor.player, player_id)
            if is_back and (back := room.audience.of_player(player_id)) and back.player:
                lobby.sit(back.player)
        case End():
            ending.end(race, visitor.player, now)
        case Ready() | Unready() if not in_lobby:
            own_seat()  # it may have crossed with the start, which is no fault
        case Ready():
            if visitor.player and not visitor.watching:
                lobby.sit(visitor.player)
            lobby.set_ready(own_seat(), True)
        case Unready():
            lobby.set_ready(own_seat(), False)
        case Resign() if not in_lobby:
            race.resign(own_seat(), now)
        case Resign() if race.terms.rated:
            room.lapse(race.seats.keys() - {own_seat().player.id})
        case Resign():
            lobby.leave(own_seat())
        case _:
            assert_never(command)
