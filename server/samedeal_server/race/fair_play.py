"""Judges a result's speed against two lines.

The floor is what a person's hands can do with the actions that were sent. The par line is what is
extraordinary for a person on that deal, and a player's track record lowers it.

Only the total counts, not the gaps, so a burst that is resent after a reconnect passes. Auto-play
adds no action, and a run of cards to the foundations is cheap, as a one-tap finish sends one.
"""

from collections.abc import Iterable
from typing import Final

from samedeal_engine.actions import Move
from samedeal_engine.rules import Rules
from samedeal_server.race.points import par_ms
from samedeal_server.race.record import best_score, unpack_line, unpack_record
from samedeal_server.race.standings import TRACK_RECORD_DAYS, Hold

PLACING_MS: Final = 200
"""A move to the tableau or a cell takes at least this long."""
TAPPING_MS: Final = 50
"""A move to a foundation, a draw, an undo or a restart takes at least this long."""
ALLOWANCE_MS: Final = 2000

_SHARE_OF_PAR: Final = 1 / 3
_LOWEST_LINE_MS: Final = 40_000
_HIGHEST_LINE_MS: Final = 120_000
"""These bound the par line for each deck, since a solver's win may be unusually short or long."""
_NEARLY: Final = 0.75
"""A track record supports a result that takes this share of its time."""
_LEAST_SHARE_JUDGED: Final = 0.5
"""A lucky opening sends cards home at once, so less progress than this says nothing of speed."""


def judge(
    rules: Rules, dealt_home: int, packed_win: bytes, record: bytes, track_record: float | None
) -> Hold | None:
    """Judges a ranked game. One that was not won is held to its share of the par line."""
    score, score_ms = best_score(record, dealt_home)
    share = (score - dealt_home) / (rules.cards - dealt_home)
    if share and (too_fast := judge_speed(record, score, score_ms)):
        return too_fast
    if share < _LEAST_SHARE_JUDGED:
        return None
    is_supported = score_ms >= par_line_ms(rules, packed_win) * least_pace(track_record) * share
    return None if is_supported else Hold("unconfirmed")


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


def par_line_ms(rules: Rules, packed_win: bytes) -> int:
    """Returns the time below which a newcomer's win is unconfirmed, given the solver's win."""
    line_ms = round(par_ms(unpack_line(packed_win)) * _SHARE_OF_PAR)
    return min(max(line_ms, _LOWEST_LINE_MS * rules.decks), _HIGHEST_LINE_MS * rules.decks)


def least_pace(track_record: float | None) -> float:
    """Returns the share of the par line that a player with this track record is held to."""
    return 1.0 if track_record is None else min(1.0, _NEARLY * track_record)


def slowest_supporting_ms(rules: Rules) -> int:
    """Returns the time beyond which no win lowers the par line."""
    return round(_HIGHEST_LINE_MS * rules.decks / _NEARLY)


def track_record(best_paces: Iterable[float]) -> float | None:
    """Returns the pace that a player has reached on enough days, given their best of each day.

    A pace is a win's time as a share of its deal's par line.
    """
    paces = sorted(best_paces)
    return paces[TRACK_RECORD_DAYS - 1] if len(paces) >= TRACK_RECORD_DAYS else None
