"""A player's timed actions, packed at seven bytes each. This is a stored format.

An entry is, little-endian: race milliseconds (4 bytes), the action (2), and the cards on the
foundations after it (1). An action is, from its high bits: source (5), target (5), count (4, 0 for
none given) and auto (1). Source 0 marks a draw, undo or restart, which the target tells apart.
"""

import struct
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Final

from msgspec import Struct

from samedeal_engine.actions import Action, Draw, Move, Restart, Undo

_ENTRY: Final = struct.Struct("<IHB")
_ACTION: Final = struct.Struct("<H")
ENTRY_SIZE: Final = _ENTRY.size

# Positions are stored: add names at the end only.
_PILES: Final = (
    *("", "f", "c", "waste", "reserve", "fc", "fd", "fh", "fs"),
    *(f"c{n}" for n in range(1, 7)),
    *(f"t{n}" for n in range(1, 11)),
    *("c7", "c8", "c9"),
)
_INDEX: Final = {name: index for index, name in enumerate(_PILES)}
_DRAW, _UNDO, _RESTART = 1, 2, 3


class TimedAction(Struct, frozen=True, gc=False):
    at_ms: int
    score: int
    """Counts the cards on the foundations after the action."""
    action: Action


def pack_entry(at_ms: int, action: Action, cards_home: int) -> bytes:
    return _ENTRY.pack(at_ms, _to_bits(action), cards_home)


def unpack_record(record: bytes | bytearray | memoryview) -> Iterator[TimedAction]:
    for at_ms, bits, cards_home in _ENTRY.iter_unpack(record):
        yield TimedAction(at_ms, cards_home, _from_bits(bits))


def actions_of(record: bytes | bytearray) -> list[Action]:
    """Returns the actions to replay. One that sent no card home loses `auto`, to spare a search."""
    actions, home_before = [], None
    for _, bits, cards_home in _ENTRY.iter_unpack(record):
        actions.append(_from_bits(bits & ~1 if cards_home == home_before else bits))
        home_before = cards_home
    return actions


def best_score(record: bytes | bytearray, dealt_home: int) -> tuple[int, int]:
    """Returns the most cards that were on the foundations, and when that was first so."""
    scores = record[ENTRY_SIZE - 1 :: ENTRY_SIZE]
    best = max(scores, default=0)
    if best <= dealt_home:
        return dealt_home, 0
    return best, _ENTRY.unpack_from(record, scores.index(best) * ENTRY_SIZE)[0]


def first_entries(record: bytes | memoryview, until_ms: float) -> bytes:
    starts = range(0, len(record), ENTRY_SIZE)
    count = bisect_right(starts, until_ms, key=lambda start: _ENTRY.unpack_from(record, start)[0])
    return bytes(record[: count * ENTRY_SIZE])


def pack_line(line: Iterable[Action]) -> bytes:
    """Packs actions that have no times, as in a solver's line."""
    return b"".join(_ACTION.pack(_to_bits(action)) for action in line)


def unpack_line(packed: bytes) -> list[Action]:
    return [_from_bits(bits) for (bits,) in _ACTION.iter_unpack(packed)]


def _to_bits(action: Action) -> int:
    if isinstance(action, Move):
        piles = _INDEX[action.source] << 10 | _INDEX[action.target] << 5
        return piles | (action.count or 0) << 1 | action.auto
    if isinstance(action, Draw):
        return _DRAW << 5 | action.auto
    return (_UNDO if isinstance(action, Undo) else _RESTART) << 5


@cache
def _from_bits(bits: int) -> Action:
    source, target, count, auto = bits >> 10, bits >> 5 & 31, bits >> 1 & 15, bool(bits & 1)
    if source:
        return Move(_PILES[source], _PILES[target], count or None, auto)
    if target == _DRAW:
        return Draw(auto)
    return Undo() if target == _UNDO else Restart()
