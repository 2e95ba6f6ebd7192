import msgspec
import pytest

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.advice import hint
from samedeal_engine.solver.hinted_lines import HintedLines
from samedeal_server.race.record import actions_of
from samedeal_server.rooms.hints import known_hint
from tests.server.race.races import HOST, play, started_race, states
from tests.support.lines import winning_line


@pytest.mark.parametrize("auto", [True, False])
@pytest.mark.parametrize("game", GAMES)
def test_after_one_search_every_hint_to_the_win_is_known(game, auto):
    race, (_, line), lines = started_race(HOST, game=game), winning_line(game), HintedLines()
    seat = race.seat_of(HOST)
    play(race, HOST, line[: len(line) // 2])
    lines.add(hint(race.rules, race.assigned.deal, list(actions_of(seat.record))).line)
    while race.status == "running":
        known = known_hint(race, HOST, lines)
        assert known.seq == seat.moves
        play(race, HOST, [msgspec.to_builtins(known.action) | {"auto": auto}])
    assert states(race) == {"Host": "won"}
