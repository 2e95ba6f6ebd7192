"""What a request can ask of a live room. Each is a value, so that it can travel to the owner."""

from typing import TypeAlias

from msgspec import Struct

from samedeal_server.race.messages import RaceView
from samedeal_server.race.players import Player


class _Errand(Struct, frozen=True, tag=True):
    code: str


class Wake(_Errand, frozen=True):
    """Only loads the room, and lets it do what is due."""


class HoldSeat(_Errand, frozen=True):
    player: Player


class Rematch(_Errand, frozen=True):
    player: Player


class OpenForHint(_Errand, frozen=True):
    player: Player


class Lapse(_Errand, frozen=True):
    pass


Errand: TypeAlias = Wake | HoldSeat | Rematch | OpenForHint | Lapse


class Outcome(Struct, frozen=True):
    race: RaceView
    is_new: bool = False
