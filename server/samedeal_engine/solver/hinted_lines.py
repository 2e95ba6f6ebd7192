"""Remembers the winning lines that a game's hints have started on.

Searches from two neighbouring boards may each begin by moving to the other. Keeping to a line once
found is what makes hints reach the win, and every hint after the first then costs no search.
"""

from hashlib import blake2b
from typing import Final, TypeAlias

from msgspec.structs import replace

from samedeal_engine.actions import Draw, Move
from samedeal_engine.auto_play import safe_source
from samedeal_engine.board import Board, is_won
from samedeal_engine.moves import play
from samedeal_engine.rules import Rules

MAX_LINES: Final = 4

IndexedLine: TypeAlias = dict[int, Move | Draw]
"""Holds a line's actions, each under a digest of the board that it is played on."""


class HintedLines:
    def __init__(self) -> None:
        self._latest_first: tuple[IndexedLine, ...] = ()

    def __len__(self) -> int:
        return len(self._latest_first)

    def add(self, line: IndexedLine) -> None:
        self._latest_first = (line, *self._latest_first)[:MAX_LINES]

    def next_action(self, rules: Rules, board: Board) -> Move | Draw | None:
        """Returns None if the board is on none of the lines."""
        settled = after_auto_play(rules, board)
        key = _digest(rules, settled)
        action = next((line[key] for line in self._latest_first if key in line), None)
        # Lines assume auto-play. For a player without it, hints first make its moves one by one.
        if (action or is_won(rules, settled)) and (source := safe_source(rules, board.piles)):
            return Move(source, "f", 1)
        return action


def indexed(rules: Rules, board: Board, line: list[Move | Draw]) -> IndexedLine:
    next_actions: IndexedLine = {}
    for action in line:
        next_actions[_digest(rules, board)] = replace(action, auto=False)
        board = play(rules, board, action)
    return next_actions


def after_auto_play(rules: Rules, board: Board) -> Board:
    source = safe_source(rules, board.piles)
    return play(rules, board, Move(source, "f", auto=True)) if source else board


def _digest(rules: Rules, board: Board) -> int:
    redeals = 0 if rules.redeals is None else board.redeals_used
    piles = b"\xff".join([bytes([redeals]), *board.piles.values()])
    return int.from_bytes(blake2b(piles, digest_size=8).digest(), signed=True)
