"""The moves of simulated players."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import Final, TypeAlias

from msgspec.structs import replace

from samedeal_engine.actions import Action, Draw, Move, Restart, Undo
from samedeal_engine.board import Board, is_won
from samedeal_engine.moves import legal_moves, play, spelt_out
from samedeal_engine.rules import Rules
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver import blind_player
from samedeal_engine.solver.solver import Solver

Line: TypeAlias = list[Move | Draw]

_STATES: Final = 3000
_MOVES_OF_A_WHIM: Final = 3
_TRIES_FOR_A_WHIM: Final = 6
_MAX_TRIES: Final = 100


def own_win(rules: Rules, dealt: Board, proven: Line, chance: Random, whims: int) -> Line:
    """Returns a win that a person might find, with auto-play on.

    With a stock, it is the blind player's. Without, the solver stands in for a person's judgement,
    and `whims` times a few moves are made at random, from which it has to find a new way.
    """
    for _ in range(_MAX_TRIES if rules.draw else 0):
        tried = blind_player.try_to_win(rules, dealt, chance)
        if is_won(rules, tried.board):
            return list(tried.actions)
    line, done = proven, 0
    for _ in range(whims):
        for _ in range(_TRIES_FOR_A_WHIM):
            at = min(done + chance.randrange(len(proven) // (2 * whims) + 1), len(line) - 1)
            kept = list(line[:at])
            board = play(rules, dealt, *kept)
            for _ in range(_MOVES_OF_A_WHIM):
                if moves := list(legal_moves(rules, board)):
                    kept.append(replace(chance.choice(moves), auto=True))
                    board = play(rules, board, kept[-1])
            if rest := _win_in_another_order(rules, board, chance):
                line, done = [*kept, *rest], len(kept)
                break
    return line


def _win_in_another_order(rules: Rules, board: Board, chance: Random) -> Line:
    """Solves the board with its piles shuffled, so that the solver breaks ties in another way."""
    piles = rules.tableau_piles
    real = dict(zip(piles, chance.sample(piles, len(piles)), strict=True))
    shuffled = {name: board.piles[real.get(name, name)] for name in board.piles}
    outcome = Solver(rules).look_for_win(Board(shuffled, board.redeals_used), _STATES * rules.decks)
    win: Line = []
    for step in by_hand(rules, Board(shuffled, board.redeals_used), outcome.line):
        if isinstance(step, Move):
            step = Move(
                real.get(step.source, step.source), real.get(step.target, step.target), step.count
            )
        win.append(step)
    return with_auto_play(rules, board, win)


def with_auto_play(rules: Rules, board: Board, steps: Line) -> Line:
    """Lets auto-play make each run of steps that it would make just so."""
    line: Line = []
    while steps:
        automatic = replace(steps[0], auto=True)
        count = len(list(spelt_out(rules, board, automatic)))
        after = play(rules, board, automatic)
        if after != play(rules, board, *steps[:count]):
            automatic, count, after = steps[0], 1, play(rules, board, steps[0])
        line.append(automatic)
        board, steps = after, steps[count:]
    return line


def by_hand(rules: Rules, board: Board, line: Line) -> Line:
    """Returns the line as someone without auto-play sends it."""
    steps: Line = []
    for action in line:
        for step, after in spelt_out(rules, board, action):
            steps.append(step)
            board = after
    return steps


def with_mistakes(
    rules: Rules, dealt: Board, line: Iterable[Action], chance: Random, rate: float
) -> list[Action]:
    """Before this share of the moves, tries up to three others and takes them back."""
    game, played = Solitaire(rules, dealt), list[Action]()
    for action in line:
        board, wrong = game.board, []
        for _ in range(chance.randint(1, 3) if chance.random() < rate else 0):
            with suppress(IndexError):
                move = chance.choice(list(legal_moves(rules, board)))
                if not is_won(rules, after := play(rules, board, move)):
                    board = after
                    wrong.append(move)
        played += [*wrong, *[Undo()] * len(wrong), action]
        game.apply(action)
    return played


def after_false_start(line: Sequence[Action], chance: Random) -> list[Action]:
    return [*line[: chance.randint(1, len(line) // 2)], Restart(), *line]
