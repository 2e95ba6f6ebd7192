"""The API for bots. It names games and shows boards as the protocol does."""

import re
from collections.abc import Mapping, Sequence
from typing import Final

from samedeal_engine import moves
from samedeal_engine.actions import Action, Draw, IllegalMove, Move, Undo
from samedeal_engine.board import Board, is_won, redeals_left
from samedeal_engine.cards import FACE_DOWN, NAMES
from samedeal_engine.deals import LAST_NUMBER, Deal, lay_out
from samedeal_engine.notation import write_layout
from samedeal_engine.rules import GAMES, Rules
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver.advice import BUDGET
from samedeal_engine.solver.search import Outcome
from samedeal_engine.solver.solver import Solver
from samedeal_engine.view import View, view

_UNKNOWN: Final = len(NAMES)
"""Stands for a card that the player has not seen. It fits nowhere, and nothing fits on it."""
_CARDS: Final = {name: card for card, name in enumerate(NAMES)} | {"??": _UNKNOWN | FACE_DOWN}
_LABELS: Final = (*NAMES, *["??"] * (2 * FACE_DOWN - len(NAMES)))


class Game:
    """One game in progress, as `deal` returns it."""

    def __init__(self, rules: Rules, start: Board) -> None:
        self._rules = rules
        self._solitaire = Solitaire(rules, start)
        self.moves = 0
        """Counts the accepted actions, as a race does."""

    @property
    def board(self) -> View:
        return view(self._solitaire.board)

    @property
    def redeals_left(self) -> int | None:
        return redeals_left(self._rules, self._solitaire.board)

    @property
    def won(self) -> bool:
        return is_won(self._rules, self._solitaire.board)

    @property
    def layout(self) -> str:
        """Returns the position as text, with its face-down cards."""
        return write_layout(self._rules, self._solitaire.board)

    def legal_moves(self) -> list[Move]:
        return list(moves.legal_moves(self._rules, self._solitaire.board))

    def play(self, action: Action) -> None:
        """Plays the action, or raises `IllegalMove` and changes nothing."""
        if not isinstance(action, Action):
            raise TypeError(f"expected a Move, Draw, Undo or Restart, not {action!r}")
        self._solitaire.apply(action)
        self.moves += 1

    def undo(self) -> None:
        self.play(Undo())

    def solve(self, budget: int = BUDGET) -> Outcome:
        """Searches from here, knowing the face-down cards."""
        return Solver(self._rules).solve(self._solitaire.board, budget)


def deal(
    game: str, number: int | None = None, *, seed: str | None = None, layout: str | None = None
) -> Game:
    """Starts a game from a deal's number, its seed or a layout."""
    if number is not None and not 1 <= number <= LAST_NUMBER:
        raise ValueError(f"a deal's number is from 1 to {LAST_NUMBER}")
    if seed is not None and not re.fullmatch("[0-9a-f]{32}", seed := seed.strip().lower()):
        raise ValueError("a seed has 32 hexadecimal digits")
    rules = _rules(game)
    return Game(rules, lay_out(rules, Deal(number, seed, layout)))


def legal_moves(game: str, board: Mapping[str, Sequence[str]]) -> list[Move]:
    """Returns every legal move on a board that a player sees, draws aside."""
    rules = _rules(game)
    return list(moves.legal_moves(rules, _board(rules, board)))


def preview(game: str, board: Mapping[str, Sequence[str]], action: Move | Draw) -> View:
    """Returns the board after the action. A card that it would turn up stays `??`."""
    rules = _rules(game)
    before = _board(rules, board)
    if isinstance(action, Move) and any(
        pile[-1] & FACE_DOWN
        for name in (action.source, action.target)
        if name != "stock" and (pile := before.piles.get(name))
    ):
        raise IllegalMove("the card on top of that pile is not known yet")
    after = moves.play(rules, before, action)
    return {name: [_LABELS[card] for card in pile] for name, pile in after.piles.items()}


def solve(game: str, board: Mapping[str, Sequence[str]], budget: int = BUDGET) -> Outcome:
    """Searches from a board that a player sees, on which every card must show."""
    rules = _rules(game)
    if any("??" in pile for pile in board.values()) or (rules.redeals and board.get("waste")):
        raise ValueError("this board does not show all that the solver needs: use Game.solve()")
    return Solver(rules).solve(_board(rules, board), budget)


def _rules(game: str) -> Rules:
    if game not in GAMES:
        raise ValueError(f"there is no game {game!r}; the games are {', '.join(GAMES)}")
    return GAMES[game]


def _board(rules: Rules, board: Mapping[str, Sequence[str]]) -> Board:
    try:
        return Board({name: bytes(map(_CARDS.__getitem__, board[name])) for name in rules.piles})
    except KeyError as error:
        fault = "it has no pile" if error.args[0] in rules.piles else "there is no card"
        raise ValueError(f"this is not a board of {rules.name}: {fault} {error}") from None
