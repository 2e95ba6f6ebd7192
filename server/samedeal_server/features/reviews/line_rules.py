"""Plays a game or a solution through, a move at a time, so that a caller can pause in between."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from samedeal_engine.actions import Action, Draw, Move
from samedeal_engine.board import Board
from samedeal_engine.moves import play
from samedeal_engine.notation import describe_actions
from samedeal_engine.rules import Rules
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.view import Change, diff


class LineStep(Struct, frozen=True):
    number: int
    text: str
    cards: list[str]
    score: int
    action: Move | Draw
    changes: list[Change]


def boards_after(rules: Rules, dealt: Board, actions: Sequence[Action]) -> Iterator[Board]:
    game = Solitaire(rules, dealt)
    for action in actions:
        game.apply(action)
        yield game.board


def position_key(rules: Rules, board: Board) -> int:
    """Redeals count only where they are limited."""
    return hash((*board.piles.values(), rules.redeals and board.redeals_used))


def line_steps(rules: Rules, board: Board, line: Sequence[Move | Draw]) -> Iterator[LineStep]:
    described = zip(line, describe_actions(rules, board, line), strict=True)
    for number, (action, words) in enumerate(described, 1):
        before, board = board, play(rules, board, action)
        cards = words.cards + words.auto_played
        yield LineStep(number, words.text, cards, board.cards_home, action, diff(before, board))
