"""Standard notation, such as `3a`, `ah` and `83v2`, extended to all the games."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from functools import cache
from typing import Final

from samedeal_engine.actions import Action, Draw, Move
from samedeal_engine.board import Board
from samedeal_engine.moves import spelt_out
from samedeal_engine.notation.errors import NotationError, quoted
from samedeal_engine.notation.scanning import plain
from samedeal_engine.rules import FOUNDATIONS, Rules
from samedeal_engine.solitaire import not_taken_back

_MOVE: Final = re.compile(r"(\w)[-> ]*(\w)(?: ?V([1-9A-D]|1[0-3]))?")
_PER_LINE: Final = 10
_MAX_TYPED: Final = 100


def write_moves(rules: Rules, board: Board, actions: Iterable[Action]) -> str:
    """Writes the line that stood after the actions, with auto-play as moves of its own."""
    return "".join(written_moves(rules, board, actions))


def written_moves(rules: Rules, board: Board, actions: Iterable[Action]) -> Iterator[str]:
    """Yields the text of `write_moves` a move at a time, for a caller who must not block."""
    separator = ""
    for number, word in enumerate(_words(rules, board, actions), start=1):
        yield separator + word
        separator = " " if number % _PER_LINE else "\n"
    if separator:
        yield "\n"


def _words(rules: Rules, board: Board, actions: Iterable[Action]) -> Iterator[str]:
    signs = {pile: sign.lower() for sign, pile in _piles_by_sign(rules).items()}
    signs |= dict.fromkeys(FOUNDATIONS, "h")
    for action in not_taken_back(actions):
        for step, after in spelt_out(rules, board, action):
            if isinstance(step, Draw):
                yield "s"
            else:
                counted = step.count != 1 and not board.piles[step.target]
                count = f"v{step.count:x}" if counted else ""
                yield signs[step.source] + signs[step.target] + count
            board = after


def read_move(
    rules: Rules, view: Mapping[str, Sized], text: str, auto: bool = False
) -> Move | Draw:
    """Reads one move against the piles that a player sees. It may still be an illegal one."""
    word, piles = plain(text[:_MAX_TYPED]).strip(), _piles_by_sign(rules)
    if rules.draw and word in ("S", "D"):
        return Draw(auto)
    if not (found := _MOVE.fullmatch(word)):
        raise NotationError(f"{quoted(word.lower())} is not a move. {_signs_in_words(rules)}")
    for sign in found[1], found[2]:
        if sign not in piles:
            raise NotationError(f"there is no pile {sign.lower()!r}. {_signs_in_words(rules)}")
    source, target, count = piles[found[1]], piles[found[2]], None
    if source == "f":
        raise NotationError("no card leaves a foundation")
    if found[3]:
        count = int(found[3], 16 if len(found[3]) == 1 else 10)
    elif rules.empty_pile == "any" and target in rules.tableau_piles and not view[target]:
        count = 1
    return Move(source, target, count, auto)


@cache
def _piles_by_sign(rules: Rules) -> dict[str, str]:
    piles = dict(zip("1234567890", rules.tableau_piles, strict=False))
    piles |= zip("ABCDEF", rules.cell_piles, strict=False)
    piles |= {name[0].upper(): name for name in ("waste", "reserve") if name in rules.piles}
    return piles | {"H": "f"}


def _signs_in_words(rules: Rules) -> str:
    count = len(rules.tableau)
    parts = [
        f"1 to {count} are the piles" if count < 10 else "1 to 9 and 0 are the piles",
        f"a to {'abcdef'[rules.cells - 1]} the cells" if rules.cells else "w the waste, s a draw",
        *(["r the reserve"] if rules.reserve else []),
    ]
    return f"In {rules.name}, {', '.join(parts)} and h is home, as in 3h"
