"""Cards, deals, the rule sets as data, the board and a player's view of it. No I/O.

The names here are the API for bots, which `docs/clients/engine.md` describes.
"""

from samedeal_engine.actions import Draw, IllegalMove, Move, Restart, Undo
from samedeal_engine.kit import Game, deal, legal_moves, preview, solve

__all__ = [
    "Draw",
    "Game",
    "IllegalMove",
    "Move",
    "Restart",
    "Undo",
    "deal",
    "legal_moves",
    "preview",
    "solve",
]
