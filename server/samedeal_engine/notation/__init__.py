"""Layouts and moves as text, in the notation of FreeCell players, and moves in words."""

from samedeal_engine.notation.errors import AmbiguousLayout, IllegalSolution, NotationError, Reading
from samedeal_engine.notation.layouts import MAX_LAYOUT, read_layout, write_layout
from samedeal_engine.notation.likeness import matches_deal
from samedeal_engine.notation.solutions import MAX_SOLUTION, read_solution
from samedeal_engine.notation.standard import read_move, write_moves, written_moves
from samedeal_engine.notation.words import Description, describe_actions, purpose

__all__ = [
    "MAX_LAYOUT",
    "MAX_SOLUTION",
    "AmbiguousLayout",
    "Description",
    "IllegalSolution",
    "NotationError",
    "Reading",
    "describe_actions",
    "matches_deal",
    "purpose",
    "read_layout",
    "read_move",
    "read_solution",
    "write_layout",
    "write_moves",
    "written_moves",
]
