"""Measures how closely a game follows known solvers' wins. It runs in the solver's process."""

import shutil
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Final

from samedeal_engine.actions import Action, Move
from samedeal_engine.auto_play import safe_source
from samedeal_engine.board import Board
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.notation import NotationError, read_solution, write_layout
from samedeal_engine.rules import BAKERS_GAME, FREECELL, Rules
from samedeal_engine.solitaire import Solitaire

OWN_SOLVER: Final = "Samedeal's solver"
FC_SOLVE: Final = "fc-solve"
FC_SOLVE_RULES: Final = {
    FREECELL: ["--game", "freecell"],
    BAKERS_GAME: ["--game", "bakers_game", "--empty-stacks-filled-by", "kings"],
}
FC_SOLVE_STATES: Final = 200_000
_FC_SOLVE_SECONDS: Final = 30
_MIN_POSITIONS: Final = 20
"""People find a shorter win by themselves."""


def likeness(
    rules: Rules, deal: Deal, actions: Sequence[Action], own_win: Sequence[Action]
) -> dict[str, float]:
    """Returns, for each solver, the share of its win's positions that the game reached.

    Positions are compared rather than moves, so detours, auto-play and another choice among empty
    cells or piles hide nothing.
    """
    dealt = lay_out(rules, deal)
    reached = _positions(rules, dealt, actions)
    return {
        solver: len(positions & reached) / len(positions)
        for solver, win in ((OWN_SOLVER, own_win), (FC_SOLVE, fc_solve_win(rules, deal)))
        if len(positions := _positions(rules, dealt, win)) >= _MIN_POSITIONS
    }


@lru_cache(maxsize=32)
def fc_solve_win(rules: Rules, deal: Deal, *options: str) -> Sequence[Action]:
    """Returns no actions if the host has not installed the program, or it finds no win."""
    if rules in FC_SOLVE_RULES and (program := shutil.which(FC_SOLVE)):
        dealt = lay_out(rules, deal)
        limit = "--max-iters", str(FC_SOLVE_STATES)
        with suppress(NotationError, subprocess.TimeoutExpired):
            output = subprocess.run(
                [program, *FC_SOLVE_RULES[rules], *options, *limit, "-m", "-snx"],
                input=write_layout(rules, dealt),
                capture_output=True,
                text=True,
                timeout=_FC_SOLVE_SECONDS,
                check=False,
            )
            return read_solution(rules, dealt, output.stdout)
    return ()


def _positions(rules: Rules, dealt: Board, actions: Iterable[Action]) -> set[tuple[bytes, ...]]:
    game, positions = Solitaire(rules, dealt), set()
    for action in actions:
        game.apply(action)
        board = game.board
        if source := safe_source(rules, board.piles):
            board = play(rules, board, Move(source, "f", auto=True))
        tableau = sorted(board.piles[name] for name in rules.tableau_piles)
        positions.add((*tableau, board.piles.get("stock", b""), board.piles.get("waste", b"")))
    return positions
