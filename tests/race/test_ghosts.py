import math

import pytest

from samedeal_server.game.actions import Restart
from samedeal_server.game.rules import FREECELL
from samedeal_server.race.ghosts import follow_script, ghost_seat
from samedeal_server.race.record import pack_entry
from samedeal_server.race.terms import MOST_MOVES


@pytest.mark.parametrize(("moves", "state"), [(3, "resigned"), (MOST_MOVES, "timed_out")])
def test_a_ghost_that_does_not_win_ends_as_a_player_would(moves, state):
    ghost = ghost_seat("North", pack_entry(1, Restart(), 0) * moves)
    follow_script(ghost, FREECELL, math.inf)
    assert ghost.state == state
