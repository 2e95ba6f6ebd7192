import math
from random import Random

import pytest

from samedeal_engine.actions import Restart
from samedeal_engine.rules import FREECELL
from samedeal_server.race.config import MAX_MOVES
from samedeal_server.race.ghosts import follow_script, ghost_seat
from samedeal_server.race.record import best_score, first_entries, pack_entry


@pytest.mark.parametrize(("moves", "state"), [(3, "resigned"), (MAX_MOVES, "timed_out")])
def test_a_ghost_that_does_not_win_ends_as_a_player_would(moves, state):
    ghost = ghost_seat("North", pack_entry(1, Restart(), 0) * moves)
    follow_script(ghost, FREECELL, math.inf)
    assert ghost.state == state


def test_a_ghost_followed_in_any_steps_shows_what_its_run_had_reached():
    random = Random(1)
    entries = [(n * 10, random.randrange(n // 20 + 1)) for n in range(1, 500)]
    script = b"".join(pack_entry(at_ms, Restart(), score) for at_ms, score in entries)
    ghost, elapsed_ms = ghost_seat("North", script), 0
    while (elapsed_ms := elapsed_ms + random.randrange(60)) < entries[-1][0]:
        follow_script(ghost, FREECELL, elapsed_ms)
        assert ghost.record == first_entries(script, elapsed_ms)
        assert (ghost.score, ghost.score_ms) == best_score(ghost.record, 0)
        better = (at_ms for at_ms, score in entries if score > ghost.score)
        assert ghost.next_change_ms == next(better, entries[-1][0])
