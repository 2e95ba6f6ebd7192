"""Judges whether a person could have played a game as fast as it was played.

Only the total counts, not the gaps, so a burst that is resent after a reconnect passes. Auto-play
adds no action, and a run of cards to the foundations is cheap, as a one-tap finish sends one.
"""

from typing import Final

from samedeal_engine.actions import Move
from samedeal_server.race.record import unpack_record
from samedeal_server.race.standings import Hold

PLACING_MS: Final = 200
"""A move to the tableau or a cell takes at least this long."""
TAPPING_MS: Final = 50
"""A move to a foundation, a draw, an undo or a restart takes at least this long."""
ALLOWANCE_MS: Final = 2000


def judge_speed(record: bytes, score: int, score_ms: int) -> Hold | None:
    """Judges the actions up to the one that first reached `score`, as only they affect a place."""
    least_ms = -ALLOWANCE_MS
    for count, entry in enumerate(unpack_record(record), 1):
        placing = isinstance(entry.action, Move) and not entry.action.target.startswith("f")
        least_ms += PLACING_MS if placing else TAPPING_MS
        if entry.score == score:
            if score_ms >= least_ms:
                break
            return Hold("too_fast", moves=count)
    return None
