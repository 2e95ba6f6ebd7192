"""Defines a replay, which is a finished race action by action, and when it may be shown."""

from collections.abc import Iterator

from msgspec import Struct

from samedeal_engine.solitaire import Solitaire
from samedeal_engine.view import Change, View, diff
from samedeal_server.common.errors import ApiError
from samedeal_server.race.messages import RaceView
from samedeal_server.race.race import Race
from samedeal_server.race.record import TimedAction, unpack_record
from samedeal_server.race.seat import Seat


class Run(Struct):
    player: str
    name: str
    actions: list[TimedAction]


class Replay(Struct):
    race: RaceView
    board: View
    players: list[Run]


class Step(TimedAction, frozen=True):
    changes: list[Change]


class PlayerReplay(Struct):
    player: str
    name: str
    board: View
    steps: list[Step]


def check_open(race: Race) -> None:
    if race.sealed:
        until = "the last attempt at it has ended" if race.config.challenge else "the race is over"
        raise ApiError("sealed", f"this deal is sealed until {until}")


def check_replayable(race: Race) -> None:
    check_open(race)
    if race.status != "finished":
        raise ApiError("in_play", "there is no replay until the race is over")


def steps(race: Race, seat: Seat) -> Iterator[Step]:
    game = Solitaire(race.rules, race.dealt)
    for entry in unpack_record(seat.record):
        before = game.board
        game.apply(entry.action)
        yield Step(entry.at_ms, entry.score, entry.action, diff(before, game.board))
