"""Races without a server, for tests that pass the time in."""

import msgspec
import pytest

from samedeal_engine.deals import Deal
from samedeal_server.common.errors import ApiError
from samedeal_server.race.config import AssignedDeal, RaceConfig
from samedeal_server.race.lobby import Lobby
from samedeal_server.race.match import Match
from samedeal_server.race.messages import FromClient
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player
from samedeal_server.race.series import Series
from tests.support.lines import winning_line

_, LINE = winning_line("freecell")
HOST, NORTH, EAST = (Player(name.lower(), name) for name in ("Host", "North", "East"))


def waiting_race(*players, game="freecell", seats=None, time_limit=1200, kind=None, **rules):
    """Returns a race of `HOST`'s in which these players have sat down, and its lobby."""
    kind = kind or ("practice" if seats == 1 else "friendly")
    config = RaceConfig(
        kind=kind, game=game, host=HOST.id, seats=seats, time_limit=time_limit, **rules
    )
    series = Series(1, HOST.id, match=Match() if config.first_to else None)
    race = Race(id=1, code="CODE", config=config, due_ms=config.lobby_ms, series=series)
    lobby = Lobby(race)
    for player in players:
        lobby.take_seat(player)
    return race, lobby


def started_race(*players, start_ms=0, **config):
    """Returns a race as it is at time zero, which is in its countdown if `start_ms` is later."""
    race, _ = waiting_race(*players, seats=len(players), **config)
    race.start(AssignedDeal(Deal(**winning_line(race.config.game)[0])), start_ms)
    race.advance(0)
    return race


def act(race, player, action, now=0):
    seat = race.seat_of(player)
    return race.act(seat, msgspec.convert({"seq": seat.moves + 1, **action}, FromClient), now)


def play(race, player, actions, now=0):
    race.advance(now)
    for action in actions:
        act(race, player, action, now)


def refusal(function, *arguments):
    """Returns the code of the error that the call must raise."""
    with pytest.raises(ApiError) as refused:
        function(*arguments)
    return refused.value.code


def states(race):
    return {seat.player.name: seat.state for seat in race.seats.values()}
