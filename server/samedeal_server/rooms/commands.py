"""The commands that a request can give a live room. Each is a value, so it can be relayed."""

from typing import TypeAlias

from msgspec import Struct

from samedeal_engine.solver.hinted_lines import IndexedLine
from samedeal_server.race.messages import RaceView
from samedeal_server.race.seat import Player
from samedeal_server.rooms.hints import SeatHint


class _RoomCommand(Struct, frozen=True, tag=True):
    code: str


class LoadRoom(_RoomCommand, frozen=True):
    """Loads the room, which then does whatever is due."""


class ViewRace(_RoomCommand, frozen=True):
    """Loads the room on behalf of a viewer, who must be allowed to see the race."""

    player: Player | None


class HoldSeat(_RoomCommand, frozen=True):
    player: Player


class Rematch(_RoomCommand, frozen=True):
    player: Player


class OpenForHint(_RoomCommand, frozen=True):
    player: Player


class FindKnownHint(_RoomCommand, frozen=True):
    player: Player


class KeepHintedLine(_RoomCommand, frozen=True):
    line: IndexedLine


class GiveUpSeat(_RoomCommand, frozen=True):
    """Forfeits the player's seat in a lobby, or resigns their game."""

    player_id: str


class Expire(_RoomCommand, frozen=True):
    pass


RoomCommand: TypeAlias = (
    LoadRoom
    | ViewRace
    | HoldSeat
    | Rematch
    | OpenForHint
    | FindKnownHint
    | KeepHintedLine
    | GiveUpSeat
    | Expire
)


class CommandResult(Struct, frozen=True):
    """The race as a command left it. Only a rematch sets `is_new`, and only a lookup `hint`."""

    race: RaceView
    is_new: bool = False
    hint: SeatHint | None = None
