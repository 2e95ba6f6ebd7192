"""The signs that a result came from a program or followed a look at the deal.

Honest players show each of them now and then. So a sign has a weight, and only enough weight
together puts a result before a moderator.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean, median, pstdev
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from samedeal_engine.actions import Move, Restart, Undo
from samedeal_engine.rules import Rules
from samedeal_server.race.record import actions_of, unpack_record

SignCode: TypeAlias = Literal[
    "steady_timing", "flat_timing", "no_pauses", "no_mistakes", "solver_line", "earlier_attempt"
]

STRONG: Final = 3
"""Signs that weigh this much together flag a result."""
MAX_OTHER_RESULTS: Final = 5
"""A guest with more results than this has done more than scout."""

_MAX_TIMED: Final = 500
_MIN_TIMED: Final = 15
_MIN_OF_A_KIND: Final = 5
_BURST_MS: Final = 80
"""Actions this close together were sent at once, by Finish or after a reconnect."""
_STEADY_SPREAD: Final = 0.25
_LEAST_EFFECT: Final = 1.4
_LEAST_PAUSE: Final = 3.5
_CLOSE_TO_A_SOLVER: Final = 0.8
_SAME_AS_A_SOLVER: Final = 0.95
_CROWD: Final = 5


class Sign(Struct, frozen=True):
    code: SignCode
    weight: int
    text: str
    """Names no card or move, so it can be shown while the deal is sealed."""


class EarlierAttempt(Struct, frozen=True):
    """An attempt at the same deal, from the same browser or network, by a little-used guest."""

    code: str
    player_id: str
    same_browser: bool
    won: bool


class _Gap(Struct, frozen=True):
    ms: int
    is_routine: bool
    """The action after it needed little thought: a draw, a card sent home, or more of one pile."""


def least_score_examined(rules: Rules) -> int:
    return rules.cards // 2


def is_strong(signs: Iterable[Sign]) -> bool:
    return sum(sign.weight for sign in signs) >= STRONG


def signs_of_play(record: bytes, likeness: Mapping[str, float], *, could_undo: bool) -> list[Sign]:
    """`likeness` gives, for each solver, the share of its win's positions that the game reached."""
    signs = list(_signs_of_timing(list(islice(_gaps(record), _MAX_TIMED))))
    if could_undo and not any(isinstance(each, Undo | Restart) for each in actions_of(record)):
        signs.append(Sign("no_mistakes", 1, "no move was taken back"))
    solver, share = max(likeness.items(), key=lambda item: item[1], default=("", 0.0))
    if share >= _CLOSE_TO_A_SOLVER:
        text = f"the game reached {share:.0%} of the positions in the win that {solver} finds"
        # On a deal with few wins, a person's comes close to a solver's.
        signs.append(Sign("solver_line", STRONG if share >= _SAME_AS_A_SOLVER else 1, text))
    return signs


def sign_of_scouting(
    earlier: Sequence[EarlierAttempt], neighbours: int
) -> tuple[Sign, EarlierAttempt] | None:
    """Weighs the likeliest scout. `neighbours` others entered from the same browser or network."""

    def weight(attempt: EarlierAttempt) -> int:
        # A scout needs only to look, and in a classroom a shared address means little.
        in_crowd = neighbours >= _CROWD
        return max(0, 1 + attempt.same_browser + (not attempt.won) - 2 * in_crowd)

    if (attempt := max(earlier, key=weight, default=None)) is None:
        return None
    verb = "won" if attempt.won else "began but did not win"
    text = (
        f"a guest who has done little else ({attempt.player_id}) {verb} this deal earlier, "
        f"in {attempt.code}, from the same {'browser' if attempt.same_browser else 'network'}"
    )
    if neighbours > 1:
        text += f"; {neighbours} other players entered from there"
    return Sign("earlier_attempt", weight(attempt), text), attempt


def without_names(scouting: Sign) -> Sign:
    """Returns a sign of scouting as it is kept once either player has deleted their account."""
    text = (
        "a guest began this deal earlier, from the same browser or network; "
        "one of the two accounts has since been deleted"
    )
    return Sign(scouting.code, scouting.weight, text)


def _gaps(record: bytes) -> Iterator[_Gap]:
    last_ms, last_source = 0, None
    for entry in unpack_record(record):
        move = entry.action if isinstance(entry.action, Move) else None
        is_routine = move is None or move.target.startswith("f") or move.source == last_source
        yield _Gap(entry.at_ms - last_ms, is_routine)
        last_ms, last_source = entry.at_ms, move and move.source


def _signs_of_timing(gaps: Sequence[_Gap]) -> Iterator[Sign]:
    # The first gap is the look at the deal, which is a pause but says nothing of rhythm.
    timed = [gap for gap in gaps[1:] if gap.ms >= _BURST_MS]
    decisions = [gap for gap in gaps[1:] if not gap.is_routine]
    at_once = sum(gap.ms < _BURST_MS for gap in decisions)
    if len(decisions) >= _MIN_OF_A_KIND and at_once >= 0.9 * len(decisions):
        text = (
            f"{at_once} of {len(decisions)} moves that needed a decision came with no time between"
        )
        yield Sign("steady_timing", STRONG, text)
    if len(timed) < _MIN_TIMED:
        return
    usual_ms = median(gap.ms for gap in timed)
    if pstdev(math.log(gap.ms) for gap in timed) < _STEADY_SPREAD:
        yield Sign("steady_timing", STRONG, f"nearly every move took about {usual_ms / 1000:.1f} s")
    elif _effect_of_position(timed) < _LEAST_EFFECT:
        text = "decisions took about as long as routine moves, and the opening as long as the end"
        yield Sign("flat_timing", 1, text)
    if (longest_ms := max(gap.ms for gap in gaps)) < _LEAST_PAUSE * usual_ms:
        text = (
            f"the longest pause was only {longest_ms / usual_ms:.1f} times as long as a usual move"
        )
        yield Sign("no_pauses", 1, text)


def _effect_of_position(gaps: Sequence[_Gap]) -> float:
    """Returns how many times longer the harder positions took, by the clearer of two splits."""
    third = len(gaps) // 3
    splits = (
        ([gap for gap in gaps if not gap.is_routine], [gap for gap in gaps if gap.is_routine]),
        (gaps[:third], gaps[-third:]),
    )
    return max(
        math.exp(_mean_log(hard) - _mean_log(easy))
        for hard, easy in splits
        if min(len(hard), len(easy)) >= _MIN_OF_A_KIND
    )


def _mean_log(gaps: Sequence[_Gap]) -> float:
    return fmean(math.log(gap.ms) for gap in gaps)
