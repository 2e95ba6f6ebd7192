"""What a request can ask of a live room. Each is a value, so that it can travel to the owner."""

from typing import TypeAlias

from msgspec import Struct

from samedeal_engine.solver.hints import IndexedLine
from samedeal_server.race.messages import RaceView
from samedeal_server.race.players import Player
from samedeal_server.rooms.hints import SeatHint


class _Errand(Struct, frozen=True, tag=True):
    code: str


class Wake(_Errand, frozen=True):
    """Only loads the room, and lets it do what is due."""


class Look(_Errand, frozen=True):
    """The same on behalf of someone, who must be allowed to see the race."""

    player: Player | None


class HoldSeat(_Errand, frozen=True):
    player: Player


class Rematch(_Errand, frozen=True):
    player: Player


class OpenForHint(_Errand, frozen=True):
    player: Player


class FindKnownHint(_Errand, frozen=True):
    player: Player


class KeepHintedLine(_Errand, frozen=True):
    line: IndexedLine


class Lapse(_Errand, frozen=True):
    pass


Errand: TypeAlias = (
    Wake | Look | HoldSeat | Rematch | OpenForHint | FindKnownHint | KeepHintedLine | Lapse
)


class Outcome(Struct, frozen=True):
    race: RaceView
    is_new: bool = False
    hint: SeatHint | None = None
